"""Who a person is, what applies to her, and what she may ask for."""
