"""Every table. Importing this registers them all on `metadata`."""

from bot.store.tables import assignments, channels, delivery, library, marking, safeguarding, school
from bot.store.tables.columns import metadata

__all__ = [
    "assignments",
    "channels",
    "delivery",
    "library",
    "marking",
    "metadata",
    "safeguarding",
    "school",
]
