"""The text of the files that people send. Reading blocks: do it off the event loop."""

from bot.documents.formats import (
    is_document,
    is_image,
    read_sections,
    read_text,
    read_text_in_background,
)
from bot.documents.section import MAX_FILE_BYTES, Section, UnreadableFile, read_bytes
from bot.documents.tables import Row, is_table, read_table

__all__ = [
    "MAX_FILE_BYTES",
    "Row",
    "Section",
    "UnreadableFile",
    "is_document",
    "is_image",
    "is_table",
    "read_bytes",
    "read_sections",
    "read_table",
    "read_text",
    "read_text_in_background",
]
