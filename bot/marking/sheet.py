"""The marked batch as a spreadsheet."""

import csv
from collections.abc import Iterator
from io import StringIO

from agents.essays.coaching import SIDES
from agents.essays.scale import Scale
from bot.channels.markup import parse, plain
from bot.documents.workbooks import FORMULA, workbook
from bot.marking.marking import Marked, Paper

SUFFIXES = (".csv", ".xlsx")
Cell = str | float | None

_LEADING = ("id", "score", "flags")
_TRAILING = ("pupil", "marked_by", "meno_score", "your_mark", "mark_next", "note")
_COMMENTS = (
    "best_sentence",
    "priorities",
    *(f"{side}_comment" for side in SIDES),
    "overall_comment",
    "reader_remarks",
)


def as_csv(marked: Marked, with_comments: bool = True) -> bytes:
    text = StringIO()
    writer = csv.writer(text)
    for row in _table(marked, with_comments):
        writer.writerow(map(_csv_cell, row))
    # Excel needs the mark to read anything beyond ASCII as UTF-8; scripts are better off without.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def as_xlsx(marked: Marked, with_comments: bool = True) -> bytes:
    return workbook({"Marks": _table(marked, with_comments)}, wide=_COMMENTS)


def _csv_cell(value: Cell) -> str:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return "" if value is None else f"{value:.15g}"


def _table(marked: Marked, with_comments: bool) -> Iterator[list[Cell]]:
    standard = marked.batch.standard
    traits = [criterion.name for criterion in standard.rubric.criteria]
    taken = {*_LEADING, *_TRAILING, *_COMMENTS}
    headers = [f"{name} trait" if name.casefold() in taken else name for name in traits]
    yield [*_LEADING, *headers, *_TRAILING, *(_COMMENTS if with_comments else ())]
    for paper in marked.papers:
        scored, id_ = paper.scored, paper.submission.id
        ratings = scored.score.traits if scored else {}
        yield [
            id_,
            _mark(paper.score, standard.scale),
            ";".join(paper.flags),
            *(_mark(ratings.get(name), standard.scale) for name in traits),
            paper.pupil,
            "teacher" if paper.by_teacher else "Meno",
            _mark(scored.proposed if scored else None, standard.scale),
            None,
            "yes" if id_ in marked.batch.suggested else "",
            f"shares its wording with {scored.copy_of}"
            if scored and scored.copy_of
            else paper.submission.problem,
            *(_comments(paper) if with_comments else ()),
        ]


def _mark(value: float | None, scale: Scale) -> Cell:
    return scale.show(value) if value is not None and scale.letters else value


def _comments(paper: Paper) -> list[str]:
    feedback = paper.feedback
    if feedback is None:
        return [""] * len(_COMMENTS)
    comments = [
        "\n".join(feedback.priorities()),
        *map(feedback.comment, SIDES),
        feedback.whole(),
        feedback.remarks(paper.remarks).partition("\n")[2],
    ]
    best = "".join(standout.quote for standout in feedback.coaching.standouts[:1])
    return [best, *(plain(parse(comment)) for comment in comments)]
