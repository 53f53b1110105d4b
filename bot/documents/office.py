"""Word and PowerPoint files, and the checks that Excel's share with them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from bot.documents.section import (
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    Paragraph,
    Section,
    Sections,
    UnreadableFile,
    check_size,
    join_paragraphs,
    one_line,
    under_headings,
)

# Office keeps a file with a password in its older container, which is not a zip.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_MARKUP_PARTS = (".xml", ".rels")
_HEADING_STYLE = re.compile(r"heading|title|标题", re.IGNORECASE)
# Text that was deleted or moved under Track Changes, and a text box's second copy.
_SHOWN = "[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"


@contextmanager
def office_file(name: str, data: bytes) -> Iterator[BytesIO]:
    """Refuses a file that unpacks to too much, and names one that its reader fails on."""
    if data.startswith(_OLD_CONTAINER) and _ENCRYPTED in data:
        raise UnreadableFile(name, "encrypted")
    try:
        check_size(name, _unpacked_size(data), MAX_FILE_BYTES)
        check_size(name, _unpacked_size(data, _MARKUP_PARTS), MAX_TEXT_BYTES)
        yield BytesIO(data)
    except UnreadableFile:
        raise
    except Exception:
        # These readers have no error of their own: damage comes out as KeyError, zlib.error...
        raise UnreadableFile(name, "damaged") from None


def _unpacked_size(data: bytes, suffixes: tuple[str, ...] = ("",)) -> int:
    parts = ZipFile(BytesIO(data)).infolist()
    return sum(part.file_size for part in parts if part.filename.endswith(suffixes))


def markup_size(name: str, data: bytes) -> int:
    with office_file(name, data):
        return _unpacked_size(data, _MARKUP_PARTS)


def read_word(name: str, data: bytes) -> Sections:
    import docx

    with office_file(name, data) as file:
        document = docx.Document(file)
        headings = {s.style_id for s in document.styles if _HEADING_STYLE.match(s.name or "")}
        blocks = document.element.xpath(
            f"//*[self::w:p or self::w:tr][not(ancestor::w:tr)]{_SHOWN}"
        )
        yield from under_headings(_word_paragraph(block, headings) for block in blocks)


def _word_paragraph(block: Any, heading_styles: set[str]) -> Paragraph:
    if block.tag.endswith("}tr"):
        cells = (" ".join(map(_word_text, cell.xpath(".//w:p"))) for cell in block.tc_lst)
        return Paragraph(_table_row(cells))
    outlined = block.xpath("w:pPr/w:outlineLvl[@w:val < 9]")
    return Paragraph(_word_text(block), block.style in heading_styles or bool(outlined))


def _word_text(paragraph: Any) -> str:
    """python-docx's own `text` leaves out tracked insertions, form fields and equations."""
    depth = len(paragraph.xpath("ancestor-or-self::w:p"))
    runs = paragraph.xpath(f".//*[self::w:r or self::m:t][count(ancestor::w:p) = {depth}]{_SHOWN}")
    return "".join(f"^{run.text}" if _is_raised(run) else run.text or "" for run in runs)


def _is_raised(run: Any) -> bool:
    raised = run.find("{*}rPr/{*}vertAlign")
    return raised is not None and "superscript" in raised.values() and not run.text.isalpha()


def read_slides(name: str, data: bytes) -> Sections:
    """Hidden slides and speaker's notes are left out: teachers keep answers there."""
    import pptx

    with office_file(name, data) as file:
        for number, slide in enumerate(pptx.Presentation(file).slides, start=1):
            if slide.element.get("show") not in {"0", "false"}:
                yield Section(f"slide {number}", join_paragraphs(_shape_texts(slide.shapes)))


def _shape_texts(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if shape.has_text_frame:
            yield from (one_line(paragraph.text) for paragraph in shape.text_frame.paragraphs)
        elif getattr(shape, "has_table", False):
            yield from (_table_row(cell.text for cell in row.cells) for row in shape.table.rows)
        else:
            yield from _shape_texts(getattr(shape, "shapes", ()))


def _table_row(cells: Iterable[str]) -> str:
    return " | ".join(filter(None, map(one_line, cells)))
