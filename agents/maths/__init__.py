"""Reading, marking and solving school mathematics. Text is parsed here, never executed."""
