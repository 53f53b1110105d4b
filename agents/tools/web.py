class WebSearch:
    """Web search for the whole process."""
