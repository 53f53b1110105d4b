"""Word and PowerPoint files, and the checks that Excel's share with them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from bot.documents.notation import equation_text, join_runs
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
# Teachers hide a worksheet's answers this way.
_NOT_HIDDEN = "[not(w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false')])]"
_RUNS = f".//*[self::w:r or self::m:oMath][not(ancestor::m:oMath)]{_SHOWN}{_NOT_HIDDEN}"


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
    runs = paragraph.xpath(f"{_RUNS}[count(ancestor::w:p) = {depth}]")
    return join_runs(map(_word_run, runs))


def _word_run(run: Any) -> tuple[str, bool]:
    if run.tag.endswith("}oMath"):
        return equation_text(run), False
    placing = run.find("{*}rPr/{*}vertAlign")
    return run.text, placing is not None and "superscript" in placing.values()


def read_slides(name: str, data: bytes) -> Sections:
    """Hidden slides and speaker's notes are left out: teachers keep answers there."""
    import pptx

    with office_file(name, data) as file:
        for number, slide in enumerate(pptx.Presentation(file).slides, start=1):
            if slide.element.get("show") not in {"0", "false"}:
                texts = _slide_texts(slide.element, slide.part)
                yield Section(f"slide {number}", join_paragraphs(texts))


def _slide_texts(element: Any, slide_part: Any) -> Iterator[str]:
    """python-pptx's own shapes leave out SmartArt, and every text box that holds an equation."""
    from pptx.oxml import parse_xml

    for child in element.iterchildren("{*}*"):
        match child.tag.partition("}")[2]:
            case "p":
                yield one_line(join_runs(map(_slide_run, child.iterchildren("{*}*"))))
            case "tr":
                yield _table_row(" ".join(_slide_texts(cell, slide_part)) for cell in child)
            case "relIds":
                (link,) = (value for key, value in child.items() if key.endswith("}dm"))
                diagram = parse_xml(slide_part.related_part(link).blob)
                yield from _slide_texts(diagram, slide_part)
            case kind if kind != "Fallback":
                yield from _slide_texts(child, slide_part)


def _slide_run(run: Any) -> tuple[str, bool]:
    if run.tag.endswith("}m"):
        return equation_text(run), False
    style = run.find("{*}rPr")
    is_raised = style is not None and float(style.get("baseline", "0").rstrip("%")) > 0
    return " " if run.tag.endswith("}br") else run.findtext("{*}t", ""), is_raised


def _table_row(cells: Iterable[str]) -> str:
    return " | ".join(filter(None, map(one_line, cells)))
