"""Which reader a file gets."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import PurePath

from bot.documents.isolation import read_apart
from bot.documents.layout import join_pages
from bot.documents.office import read_slides, read_word
from bot.documents.section import MAX_FILE_BYTES, Section, UnreadableFile, check_size
from bot.documents.written import read_html, read_markdown, read_plain

_IMAGES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff")
_READERS: dict[str, Callable[[str, bytes], Iterator[Section]]] = {
    **dict.fromkeys((".pdf", *_IMAGES), read_apart),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".docx": read_word,
    ".pptx": read_slides,
    ".txt": read_plain,
}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".wps"), ".docx"),
    **dict.fromkeys((".ppt", ".odp", ".key"), ".pptx"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".heic", ".heif"), ".jpg"),
}


def is_image(name: str) -> bool:
    return _suffix(name) in _IMAGES


def is_document(name: str) -> bool:
    """Whether `read_sections` knows this kind of file, images included."""
    return _suffix(name) in _READERS


def read_sections(name: str, data: bytes) -> Generator[Section, None, None]:
    """The parts that hold text, one at a time. Raises UnreadableFile, also when there are none."""
    suffix = _suffix(name)
    if suffix in _SAVE_AS:
        raise UnreadableFile(name, "save_as", suffix=_SAVE_AS[suffix])
    if suffix not in _READERS:
        raise UnreadableFile(name, "unknown_kind")
    if not data:
        raise UnreadableFile(name, "empty")
    check_size(name, len(data), MAX_FILE_BYTES)
    found_text = False
    for section in _READERS[suffix](name, data):
        if section.text:
            found_text = True
            yield section
    if not found_text:
        raise UnreadableFile(name, "no_writing" if is_image(name) else "empty")


def read_text(name: str, data: bytes, max_characters: int) -> str:
    """A whole piece of writing. One that is too long is refused, never cut short."""
    sections, length = [], 0
    with closing(read_sections(name, data)) as reading:
        for section in reading:
            length += len(section.text) + (len("\n\n") if sections else 0)
            if length > max_characters:
                raise UnreadableFile(name, "too_long", characters=f"{max_characters:,}")
            sections.append(section.text)
    return join_pages(sections) if _READERS[_suffix(name)] is read_apart else "\n\n".join(sections)


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()
