"""Each channel translates between one platform and neutral messages."""
