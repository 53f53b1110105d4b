"""Tables for assignments."""
