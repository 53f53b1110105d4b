"""Cutting a long reply into parts that each fit a platform's limit."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from bot.channels.markup.spans import Span, Style, text_of

# Best first: after a paragraph, a line, a sentence, a clause in Chinese, a word.
_BREAKS = (r"\n\n", r"\n", r"[.!?][\"'”’)]?\s|[。！？][”’）」]?", r"[，；、：]", r"\s")
_SHOWN = re.compile(r"\S")
_JOINER = "\u200d"


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def utf8_length(text: str) -> int:
    return len(text.encode())


def split(spans: Sequence[Span], fits: Callable[[Sequence[Span]], bool]) -> list[list[Span]]:
    """Only white space at a cut is dropped, and a style that is cut goes on in the next part.

    `fits` judges a part as the platform will, so it may count escapes and formatting too.
    """
    text = text_of(spans)
    starts = [0, *accumulate(len(span.text) for span in spans)]

    def between(start: int, end: int) -> list[Span]:
        inside = range(bisect_right(starts, start) - 1, bisect_left(starts, end))
        return [
            Span(spans[n].text[max(0, start - starts[n]) : end - starts[n]], spans[n].style)
            for n in inside
        ]

    def overflows(start: int, end: int) -> bool:
        return not fits(between(start, end))

    parts, done = [], 0
    while shown := _SHOWN.search(text, done):
        start = shown.start()
        line = max(done, text.rfind("\n", done, start) + 1)
        is_code = Style.BLOCK in between(start, start + 1)[0].style
        if is_code and not overflows(line, start + 1):
            start = line
        done = _furthest(shown.end(), len(text), partial(overflows, start))
        if done < len(text):
            done = _best_cut(text, shown.start(), done)
        parts.append(between(start, start + len(text[start:done].rstrip())))
    return parts


def split_text(text: str, limit: int, length: Callable[[str], int] = len) -> list[str]:
    parts = split([Span(text)], lambda part: length(text_of(part)) <= limit)
    return [text_of(part) for part in parts]


def _furthest(least: int, most: int, overflows: Callable[[int], bool]) -> int:
    """The last end that fits. Doubling first keeps the cost to that of one part."""
    reach = 256
    while not overflows(end := min(least + reach, most)):
        if end == most:
            return most
        reach *= 2
    return least + bisect_left(range(least + 1, end), True, key=overflows)


def _best_cut(text: str, start: int, end: int) -> int:
    halfway = (start + end + 1) // 2
    for pattern in _BREAKS:
        if cuts := [found.end() for found in re.finditer(pattern, text[halfway:end])]:
            return halfway + cuts[-1]
    for cut in range(end, halfway, -1):
        joined = _JOINER in text[cut - 1 : cut + 1]
        if not joined and unicodedata.category(text[cut]) not in ("Mn", "Sk"):
            return cut
    return end
