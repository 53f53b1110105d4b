"""Each pupil's mistakes, when they come back, and what she has mastered."""
