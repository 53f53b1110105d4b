"""What every reader yields or raises."""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path

from model.errors import MenoError
from prompts import Language, phrase
from prompts.markup import unescape

MEGABYTE = 2**20
MAX_FILE_BYTES = 300 * MEGABYTE
MAX_TEXT_BYTES = 50 * MEGABYTE
LONGEST_HEADING = 100

# Colour codes, controls, soft hyphens, zero-width marks and half surrogates: no store wants them.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]"
)
_ODD_SPACE = re.compile(r"[\v\f\xa0\u2028\u2029\u202f]")


@dataclass(frozen=True)
class Section:
    """A page ("p. 12"), a slide ("slide 3") or what a heading covers.

    A blank line parts its paragraphs. The locator is empty where the file has no such parts.
    """

    locator: str
    text: str


# A generator, since closing it ends the child process that may be reading ahead.
Sections = Generator[Section, None, None]


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_heading: bool = False


class UnreadableFile(MenoError):
    """`cause` is a key of `prompts/phrases/documents.toml`."""

    def __init__(self, name: str, cause: str, **details: str | int) -> None:
        self.name, self.cause, self.details = name, cause, details
        super().__init__(unescape(self.say("en")))

    def say(self, language: Language) -> str:
        """The message as reply markup."""
        return phrase(f"documents.{self.cause}", language, name=self.name, **self.details)


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path.name, path.stat().st_size, MAX_FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableFile(str(path), "cannot_open", reason=error.strerror or "") from None


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableFile(name, "too_large", megabytes=limit // MEGABYTE)


def decode(name: str, data: bytes) -> str:
    """UTF-8 or nothing: guessing an encoding now and then garbles a name or a minus sign."""
    check_size(name, len(data), MAX_TEXT_BYTES)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UnreadableFile(name, "not_text") from None
    if "\0" in text:
        raise UnreadableFile(name, "not_text")
    return text


def visible(text: str) -> str:
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)).strip()


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(visible, paragraphs)))


def under_headings(paragraphs: Iterable[Paragraph]) -> Sections:
    """A heading with nothing under it stays with the section that follows."""
    heading, has_body = "", False
    gathered: list[str] = []
    for paragraph in paragraphs:
        if not visible(paragraph.text):
            continue
        if paragraph.is_heading:
            if has_body:
                yield Section(heading, join_paragraphs(gathered))
                gathered = []
            heading = one_line(paragraph.text)[:LONGEST_HEADING]
        has_body = not paragraph.is_heading
        gathered.append(paragraph.text)
    if gathered:
        yield Section(heading, join_paragraphs(gathered))
