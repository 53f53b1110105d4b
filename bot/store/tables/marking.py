"""Tables for marking."""
