"""Paragraphs from lines that were wrapped: on a page, in a photo or in a text file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

# The hyphen that a typesetter put in, as opposed to the one in "well-known".
SOFT_HYPHEN = "\xad"
# No editor wraps lines wider than this; longer ones are whole paragraphs.
WIDEST_WRAP = 130
NARROWEST_WRAP = 30

_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"[.!?:。！？：…][\"'”’)）」』]*$")
_LIST_ITEM = re.compile(r"[•●▪■◦*-]\s|\(?\d{1,2}[.)]\s|[\d一二三四五六七八九十]{1,2}、")
_FIRST_WORD = re.compile(r"[^\s\u2e80-\u9fff]*")


@dataclass(frozen=True)
class Line:
    """Positions grow rightwards and downwards, in any one unit."""

    text: str
    left: float
    right: float
    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def letter_width(self) -> float:
        return (self.right - self.left) / len(self.text)


def paragraphs_of(lines: Sequence[Line]) -> list[str]:
    """`lines` are in reading order."""
    steps = [below.top - above.top for above, below in pairwise(lines) if below.top > above.top]
    usual_step = median_low(steps) if steps else 0
    groups: list[list[str]] = []
    for index, line in enumerate(lines):
        if not index or _starts_paragraph(
            lines[index - 1], line, usual_step, _margin(lines, index - 1)
        ):
            groups.append([])
        groups[-1].append(line.text)
    return [join_lines(group) for group in groups]


def _margin(lines: Sequence[Line], index: int) -> float:
    """The right margin at a line, from those near it in its own column."""
    line, nearby = lines[index], lines[max(0, index - 3) : index + 4]
    return max((near.right for near in nearby if near.left < line.right), default=line.right)


def _starts_paragraph(above: Line, line: Line, usual_step: float, margin: float) -> bool:
    if _LIST_ITEM.match(line.text):
        return True
    ended = _ends_sentence(above.text)
    step = line.top - above.top
    if line.text[0].islower() and not ended:
        return step > 2.5 * usual_step
    first_word = _FIRST_WORD.match(line.text)
    room_needed = ((first_word.end() if first_word else 0) + 3) * line.letter_width
    # Handwriting has a ragged margin, so a line that stops mid-sentence must stop well short.
    least_room = 0 if ended else (margin - above.left) / 3
    stopped_short = margin - above.right > max(room_needed, least_room)
    spaced = step > min(1.4 * usual_step, 3 * above.height)
    indented = line.left - above.left > 1.5 * line.letter_width
    return stopped_short or spaced or (indented and ended)


def unwrap(text: str) -> Iterator[str]:
    """The paragraphs of plain text, whether each is one long line or several wrapped ones."""
    for block in re.split(r"\n[^\S\n]*\n", "\n".join(text.splitlines())):
        lines = [
            Line(line.strip(), _width(line) - _width(line.lstrip()), _width(line), row, row + 1)
            for row, line in enumerate(map(str.rstrip, block.splitlines()))
            if line
        ]
        yield from paragraphs_of(lines) if _is_wrapped(lines) else (line.text for line in lines)


def _is_wrapped(lines: Sequence[Line]) -> bool:
    margin = max((line.right for line in lines), default=0)
    full = [line for line in lines[:-1] if line.right > 0.75 * margin]
    broken = sum(not _ends_sentence(line.text) for line in full)
    return NARROWEST_WRAP <= margin <= WIDEST_WRAP and broken >= len(full) / 2 > 0


def join_lines(lines: Sequence[str]) -> str:
    pieces = [lines[0]]
    for above, line in pairwise(lines):
        hyphenated = above[-1] in f"-{SOFT_HYPHEN}" and above[-2:-1].isalpha()
        no_space = hyphenated or _WIDE.search(above[-1] + line[0])
        pieces.append(line if no_space else f" {line}")
    return "".join(pieces)


def join_pages(pages: Sequence[str]) -> str:
    """A sentence that runs over a page's end keeps its paragraph whole."""
    runs = [[pages[0]]]
    for above, page in pairwise(pages):
        if _ends_sentence(above) or not (page[0].islower() or _WIDE.match(above[-1])):
            runs.append([])
        runs[-1].append(page)
    return "\n\n".join(map(join_lines, runs))


def _ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-4:]) is not None


def _width(text: str) -> int:
    return len(text.expandtabs(4)) + len(_WIDE.findall(text))
