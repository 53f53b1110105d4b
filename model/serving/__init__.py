"""The chat model and the encoders, as the tutor calls them."""
