"""Right and wrong answers over time, as a picture. It holds only digits, which need no font."""

import io
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

# Blue and orange are told apart by people who confuse red and green.
_RIGHT, _WRONG, _INK, _RULE = "#2166ac", "#e08214", "#222222", "#bbbbbb"
_WIDTH, _HEIGHT, _MARGIN = 1000, 520, 60


class Bar(NamedTuple):
    first_day: date
    right: int
    wrong: int


def draw(bars: Sequence[Bar]) -> bytes:
    """A PNG, with a pair of columns for each bar."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    pen = ImageDraw.Draw(image)
    floor, step = _HEIGHT - _MARGIN, (_WIDTH - _MARGIN) / len(bars)
    scale = (floor - _MARGIN) / max(1, *(max(bar.right, bar.wrong) for bar in bars))
    column = min(step * 0.42, 70)
    size = min(24, int(step / 4.6))
    for place, bar in enumerate(bars):
        middle = _MARGIN / 2 + (place + 0.5) * step
        for left, count, colour in (
            (middle - column, bar.right, _RIGHT),
            (middle, bar.wrong, _WRONG),
        ):
            if count:
                top = floor - count * scale
                pen.rectangle((left, top, left + column - 2, floor), colour)
                pen.text(
                    (left + column / 2, top - 4), str(count), _INK, anchor="mb", font_size=size
                )
        day = f"{bar.first_day:%m-%d}"
        pen.text((middle, floor + 12), day, _INK, anchor="mt", font_size=size)
    pen.line((_MARGIN / 2, floor, _WIDTH - _MARGIN / 2, floor), _RULE, 2)
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
