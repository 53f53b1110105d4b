"""Which reader a file gets."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PurePath

from bot.documents.isolation import read_apart
from bot.documents.layout import join_pages
from bot.documents.office import markup_size, read_slides, read_word
from bot.documents.section import (
    MAX_FILE_BYTES,
    MEGABYTE,
    Section,
    Sections,
    UnreadableFile,
    check_size,
)
from bot.documents.written import read_html, read_markdown, read_plain

_Reader = Callable[[str, bytes], Sections]

_IMAGES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff")
_READERS: dict[str, _Reader] = {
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
# A piece of writing with more than these is refused before the work of reading it is done.
_MOST_PAGES = 50
_MOST_MARKUP_BYTES = 5 * MEGABYTE

# A class may send thirty photos at once. They queue here, and leave the loop's threads to turns.
_READING_THREADS = ThreadPoolExecutor(2, "read-file")


def is_image(name: str) -> bool:
    return _suffix(name) in _IMAGES


def is_document(name: str) -> bool:
    """Whether `read_sections` knows this kind of file, images included."""
    return _suffix(name) in _READERS


def read_sections(name: str, data: bytes) -> Sections:
    """The parts that hold text, one at a time. Raises UnreadableFile, also when there are none."""
    return _with_text(name, _reader(name, data)(name, data))


def read_text(name: str, data: bytes, max_characters: int) -> str:
    """A whole piece of writing. One that is too long is refused, never cut short."""
    read = _reader(name, data)
    if read is not read_apart:
        size = markup_size(name, data) if read in (read_word, read_slides) else len(data)
        check_size(name, size, _MOST_MARKUP_BYTES)
    with closing(read(name, data)) as sections:
        kept = _with_text(name, _within(name, sections, max_characters))
        texts = [section.text for section in kept]
    return join_pages(texts) if read is read_apart else "\n\n".join(texts)


async def read_text_in_background(name: str, data: bytes, max_characters: int) -> str:
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_READING_THREADS, read_text, name, data, max_characters)


def _reader(name: str, data: bytes) -> _Reader:
    suffix = _suffix(name)
    if suffix in _SAVE_AS:
        raise UnreadableFile(name, "save_as", suffix=_SAVE_AS[suffix])
    if suffix not in _READERS:
        raise UnreadableFile(name, "unknown_kind")
    if not data:
        raise UnreadableFile(name, "empty")
    check_size(name, len(data), MAX_FILE_BYTES)
    return _READERS[suffix]


def _with_text(name: str, sections: Iterator[Section]) -> Sections:
    found_text = False
    for section in sections:
        if section.text:
            found_text = True
            yield section
    if not found_text:
        raise UnreadableFile(name, "no_writing" if is_image(name) else "empty")


def _within(name: str, sections: Iterator[Section], max_characters: int) -> Iterator[Section]:
    length = -len("\n\n")
    for count, section in enumerate(sections, start=1):
        length += len(section.text) + len("\n\n")
        if length > max_characters:
            raise UnreadableFile(name, "too_long", characters=f"{max_characters:,}")
        if count > _MOST_PAGES and section.locator.startswith("p. "):
            raise UnreadableFile(name, "too_many_pages", pages=_MOST_PAGES)
        yield section


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()
