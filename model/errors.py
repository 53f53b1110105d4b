"""Failures that a person can mend. Each message names the cause and the fix."""


class MenoError(Exception):
    """Shown as its message alone, with no traceback."""


class ModelError(MenoError):
    """The model refused this request or answered it unusably; the same request would fail again."""


class ModelUnavailable(MenoError):
    """The model cannot be reached now; the same request may succeed later."""
