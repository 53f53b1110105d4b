"""The child process that reads a PDF or an image from standard input, a JSON line for a page."""

import faulthandler
import json
import re
import signal
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import islice
from typing import BinaryIO

import pypdfium2 as pdfium

from bot.documents.layout import SOFT_HYPHEN, Line, paragraphs_of
from bot.documents.notation import join_runs
from bot.documents.section import Section, UnreadableFile, join_paragraphs, one_line

MAX_PAGES = 5000
MAX_PIXELS = 120_000_000
SECONDS_A_PAGE = 300
# Small print is legible at this size, and more pixels only cost time.
SCAN_PIXELS = 1600
# A scanner's stamp or a page number is not the page's text.
FEWEST_CHARACTERS = 50

# PDFium marks a word broken across lines with \x02, and puts no line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_MAY_BE_A_POWER = re.compile(r"(?<=\S)[-−–+\d]")
# Ligatures, and the radicals that many Chinese PDFs hold in place of the characters they look like.
_LOOK_ALIKE = re.compile(r"[\ufb00-\ufb06\u2f00-\u2fdf]")


def read_pdf(file: BinaryIO) -> Iterator[Section]:
    try:
        book = pdfium.PdfDocument(file)
        if len(book) > MAX_PAGES:
            raise UnreadableFile("", "too_many_pages", pages=f"{MAX_PAGES:,}")
        for index in range(len(book)):
            # The label is the number printed on the page, which is what a pupil will look for.
            number = one_line(book.get_page_label(index)) or index + 1
            with closing(book[index]) as page:
                yield Section(f"p. {number}", _page_text(page))
    except pdfium.PdfiumError as error:
        locked = error.err_code in {pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY}
        raise UnreadableFile("", "encrypted" if locked else "damaged") from None


def _page_text(page: pdfium.PdfPage) -> str:
    with closing(page.get_textpage()) as layer:
        text = join_paragraphs(paragraphs_of(list(_typeset_lines(layer))))
    if len(text) < FEWEST_CHARACTERS and _is_mostly_picture(page):
        from bot.documents.ocr import recognise

        picture = page.render(scale=SCAN_PIXELS / max(page.get_size())).to_pil()
        text = max(text, recognise(picture.convert("RGB")), key=len)
    return _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _typeset_lines(layer: pdfium.PdfTextPage) -> Iterator[Line]:
    codes = (pdfium.raw.FPDFText_GetUnicode(layer, index) for index in range(layer.count_chars()))
    characters = "".join(chr(min(code, sys.maxunicode)) for code in codes)
    for start, end in _line_spans(layer, characters):
        left, bottom, _, top = layer.get_charbox(start, loose=True)
        right = layer.get_charbox(end - 1, loose=True)[2]
        text = join_runs(_runs(layer, start, characters[start:end])).replace("\r\n", "")
        # A character beyond the first plane, such as an italic x, comes as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Line(text.replace("\x02", SOFT_HYPHEN), left, right, -top, -bottom)


def _line_spans(layer: pdfium.PdfTextPage, characters: str) -> list[tuple[int, int]]:
    """PDFium breaks a line where its text comes back down from a power; that is undone."""
    spans: list[tuple[int, int]] = []
    for piece in _LINE.finditer(characters):
        start = piece.start()
        if spans and _carries_on(layer, start, spans[-1][1] - 1):
            start, _ = spans.pop()
        spans.append((start, piece.start() + len(piece[0].rstrip())))
    return spans


def _carries_on(layer: pdfium.PdfTextPage, index: int, previous: int) -> bool:
    left, bottom, _, top = layer.get_charbox(index, loose=True)
    last_left, last_bottom, last_right, _ = layer.get_charbox(previous, loose=True)
    return bool(bottom < last_bottom < top and last_left < left < last_right + (top - bottom))


def _runs(layer: pdfium.PdfTextPage, start: int, line: str) -> Iterator[tuple[str, bool]]:
    """The line's text, parted where figures are set small and high."""
    done = 0
    for found in _MAY_BE_A_POWER.finditer(line):
        first = end = found.start()
        while (
            done < first and end < len(line) and _is_raised(layer, start + end, start + first - 1)
        ):
            end += 1
        if end > first:
            yield from ((line[done:first], False), (line[first:end], True))
            done = end
    yield line[done:], False


def _is_raised(layer: pdfium.PdfTextPage, index: int, beside: int) -> bool:
    left, bottom, _, top = layer.get_charbox(index, loose=True)
    base_left, base_bottom, _, base_top = layer.get_charbox(beside, loose=True)
    height = base_top - base_bottom
    is_small = 0 < top - bottom < 0.9 * height
    return bool(is_small and left > base_left and bottom - base_bottom > 0.25 * height)


def _is_mostly_picture(page: pdfium.PdfPage) -> bool:
    pictures = page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    return any(max(picture.get_px_size()) >= SCAN_PIXELS / 4 for picture in pictures)


def read_image(file: BinaryIO) -> Iterator[Section]:
    from PIL import Image, ImageOps, ImageSequence

    from bot.documents.ocr import recognise

    Image.MAX_IMAGE_PIXELS = None
    try:
        image = Image.open(file, formats=["JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF"])
        # A scanner's TIFF has a frame a page; other frames are animation or a phone's previews.
        paged = image.format == "TIFF" and getattr(image, "n_frames", 1) > 1
        frames = islice(ImageSequence.Iterator(image), MAX_PAGES if paged else 1)
        for number, frame in enumerate(frames, start=1):
            if frame.width * frame.height > MAX_PIXELS:
                raise UnreadableFile("", "too_many_pixels", megapixels=MAX_PIXELS // 10**6)
            frame.draft("RGB", (SCAN_PIXELS, SCAN_PIXELS))
            picture = ImageOps.exif_transpose(frame).convert("RGBA")
            picture.thumbnail((SCAN_PIXELS, SCAN_PIXELS))
            paper = Image.new("RGB", picture.size, "white")
            paper.paste(picture, mask=picture)
            yield Section(f"p. {number}" if paged else "", recognise(paper))
    except (OSError, SyntaxError, ValueError, EOFError):
        raise UnreadableFile("", "damaged") from None


def main(kind: str) -> None:
    # Ctrl-C reaches the parent too, which reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    pages = (read_pdf if kind == "pdf" else read_image)(sys.stdin.buffer)
    try:
        while page := _in_time(pages):
            print(json.dumps(asdict(page)), flush=True)
    except UnreadableFile as error:
        print(json.dumps({"cause": error.cause, **error.details}), flush=True)


def _in_time(pages: Iterator[Section]) -> Section | None:
    """Only a watchdog outside the interpreter can end a page that hangs in native code."""
    faulthandler.dump_traceback_later(SECONDS_A_PAGE, exit=True)
    page = next(pages, None)
    faulthandler.cancel_dump_traceback_later()
    return page


if __name__ == "__main__":
    main(sys.argv[1])
