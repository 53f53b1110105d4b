"""The marked batch as one page, with nothing to fetch: each essay annotated, and the class."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined, Template

from agents.essays.feedback import paragraphs
from agents.essays.standard import ENOUGH_MARKS
from bot.channels.markup import Style, parse, text_of
from bot.marking.marking import Marked, Paper
from prompts import Language, phrase

_MOST_BARS = 16


class Piece(NamedTuple):
    """A stretch of an essay: plain, a standout, a slip with its fix, or set aside."""

    text: str
    kind: str = ""
    note: str = ""


class Bar(NamedTuple):
    label: str
    by_teacher: int
    by_meno: int

    @property
    def total(self) -> int:
        return self.by_teacher + self.by_meno


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string((files(__package__) / "report.html").read_text("utf-8"))


def as_html(marked: Marked, language: Language) -> bytes:
    def words(name: str, **values: object) -> str:
        return text_of(parse(phrase(f"report.{name}", language, **values)))

    page = _template().render(
        marked=marked,
        scale=marked.batch.standard.scale,
        language=language,
        words=words,
        trust=parse(trust(marked, language)),
        notes=[text_of(parse(note.say(language))) for note in marked.notes],
        bars=_bars(marked),
        place={paper.submission.id: number for number, paper in enumerate(marked.papers)},
        pieces=_pieces,
        comments=lambda paper: parse(_comments(paper)),
        Style=Style,
    )
    return page.encode()


def trust(marked: Marked, language: Language) -> str:
    """How far she can rely on the scores, in reply markup."""
    agreement = marked.batch.agreement
    if agreement is None:
        return phrase("marking.estimates", language, enough=ENOUGH_MARKS)
    return phrase("marking.agreement", language, agreement=agreement, enough=ENOUGH_MARKS)


def _comments(paper: Paper) -> str:
    feedback = paper.feedback
    if feedback is None:
        return ""
    return paragraphs(
        feedback.advice(), feedback.remarks(paper.remarks), feedback.sides(with_priorities=False)
    )


def _bars(marked: Marked) -> list[Bar]:
    scale = marked.batch.standard.scale
    steps = round(scale.span / scale.step) + 1
    per_bar = next(size for size in (1, 2, 5, 10, steps // 10) if size * _MOST_BARS >= steps)
    width = per_bar * scale.step
    counts = Counter(
        (math.floor(round((paper.score - scale.lowest) / width, 6)), paper.by_teacher)
        for paper in marked.papers
        if paper.score is not None
    )
    bars = []
    for index in range(math.ceil(steps / per_bar)):
        first = scale.nearest(scale.lowest + index * width)
        last = scale.nearest(first + width - scale.step)
        label = "–".join(dict.fromkeys(map(scale.show, (first, last))))
        bars.append(Bar(label, counts[index, True], counts[index, False]))
    return bars


def _pieces(paper: Paper) -> Iterator[Piece]:
    if paper.scored is None:
        return
    essay = paper.scored.evidence.essay
    spans = [(each.start, each.end, "aside", "") for _, each in essay.set_aside]
    if paper.feedback:
        best = [standout.sentence for standout in paper.feedback.coaching.standouts]
        spans += [(each.start, each.end, "standout", "") for each in best]
        spans += [
            (slip.sentence.start + slip.start, slip.sentence.start + slip.end, "slip", slip.fix)
            for slip in essay.slips
        ]
    # A slip inside a standout sentence is painted over it.
    paint: list[tuple[int, int, str, str] | None] = [None] * len(essay.text)
    for span in spans:
        paint[span[0] : span[1]] = [span] * (span[1] - span[0])
    for painted, run in groupby(zip(paint, essay.text, strict=True), key=itemgetter(0)):
        text = "".join(map(itemgetter(1), run))
        yield Piece(text, *painted[2:]) if painted else Piece(text)
