"""What the Socratic skill and the leak guard both know of a lesson."""
