"""Models, served and trained. Nothing here knows of tutoring turns."""
