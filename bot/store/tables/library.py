"""Tables for library."""
