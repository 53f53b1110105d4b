"""`meno bench`: a school made for the purpose, timed from the outside."""
