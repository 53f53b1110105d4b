"""Personal details in English and Chinese, and how they are taken out of training data."""

from model.data.personal.scrubber import Scrubber, unaddressed

__all__ = ["Scrubber", "unaddressed"]
