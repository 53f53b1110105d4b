"""From an accepted message to a sent reply: read, screen, answer, send."""
