"""Tables for safeguarding."""
