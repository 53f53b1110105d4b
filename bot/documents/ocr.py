"""English and Chinese writing in a picture."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from PIL.Image import Image
from rapidocr import RapidOCR

from bot.documents.layout import Line, join_lines, paragraphs_of
from bot.documents.section import join_paragraphs

LEGIBLE = 0.5
CLEARLY_UPRIGHT = 0.8


def recognise(picture: Image) -> str:
    """A page that lies on its side or upside down is turned until it reads well."""
    readings = []
    for angle in (0, 90, 270, 180):
        confidence, pieces = _read(picture.rotate(angle, expand=True))
        readings.append((confidence, pieces))
        if confidence >= CLEARLY_UPRIGHT or not (pieces or confidence):
            break
    _, pieces = max(readings, key=lambda reading: reading[0])
    lines = [line for column in _columns(pieces) for line in _lines(column)]
    return join_paragraphs(paragraphs_of(lines))


@cache
def _engine() -> RapidOCR:
    # Named outright, so that RapidOCR has no reason to download anything.
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_type": "max",
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.log_level": "critical",
            # The other cores are for the pupils who are chatting.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )


def _read(picture: Image) -> tuple[float, list[Line]]:
    found = _engine()(picture)
    if not found.txts:
        return 0.0, []
    pieces, confidences, lengths = [], [], []
    for corners, text, score in zip(found.boxes, found.txts, found.scores, strict=True):
        # A photo is seldom straight, so a line's height is measured at its left end.
        (left, top), (right, _), _, (_, bottom) = corners.tolist()
        lengths.append(max(right - left, bottom - top, 1))
        confidences.append(score if right - left >= bottom - top else score / 2)
        if score >= LEGIBLE and text.strip():
            pieces.append(Line(text.strip(), left, right, top, bottom))
    return float(np.average(confidences, weights=lengths)), pieces


def _columns(pieces: Sequence[Line]) -> list[list[Line]]:
    """Two when most lines fill one half of the page and stay out of the other."""
    start = min((piece.left for piece in pieces), default=0)
    width = max((piece.right for piece in pieces), default=0) - start
    middle = start + width / 2
    long = [piece for piece in pieces if piece.right - piece.left > width / 3]
    on_left = sum(piece.right < middle + width / 20 for piece in long)
    on_right = sum(piece.left > middle - width / 20 for piece in long)
    if min(on_left, on_right) < max(3, len(long) / 4):
        return [list(pieces)]
    gutter = middle - width / 20
    return [[p for p in pieces if p.left <= gutter], [p for p in pieces if p.left > gutter]]


def _lines(pieces: Sequence[Line]) -> list[Line]:
    """A wide gap between words splits one line into several pieces."""
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if not rows or piece.top - rows[-1][0].top > piece.height / 2:
            rows.append([])
        rows[-1].append(piece)
    ordered = (sorted(row, key=lambda piece: piece.left) for row in rows)
    return [
        Line(
            join_lines([p.text for p in row]), row[0].left, row[-1].right, row[0].top, row[0].bottom
        )
        for row in ordered
    ]
