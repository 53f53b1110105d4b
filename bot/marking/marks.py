"""The teacher's own marks, from a table or from lines of a message."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from agents.essays.problem import MarkingProblem
from agents.essays.scale import Scale
from bot.documents import Row, read_table
from bot.marking.columns import ID, NAME, SCORE, Ids, id_key, spill_after

_NO_MARK = {"", "-", "–", "—", "/", "n/a", "na", "absent", "abs", "missing", "缺", "缺考", "未交"}
_LINE = re.compile(r"(.{1,200}?)[\s:：=;]+([^\s:：=;]{1,20})")
_OURS = {"your_mark": (), "meno_score": (), "marked_by": ()}


class Given(NamedTuple):
    id: str
    mark: str
    # Where she wrote it, for messages.
    place: str
    # In a mark book, the id may be no more than a place in the register.
    name: str = ""


def marks_in_table(name: str, data: bytes, headers: Sequence[str] = SCORE) -> list[Given]:
    """In a sheet that Meno wrote, hers are those that she gave before, added or changed."""
    given = []
    for row in read_table(name, data, {"id": ID, "score": headers}, {**_OURS, "name": NAME}):
        cells, place = row.cells, f"{name}, {row.locator}"
        if cells["score"].isdigit() and spill_after("score", name, row).isdigit():
            raise MarkingProblem("split_mark", place=place)
        mark = _typed(row) or ("" if cells["marked_by"] == "Meno" else cells["score"])
        given.append(Given(cells["id"], mark, place, cells["name"]))
    return given


def typed_in_our_sheet(name: str, data: bytes) -> list[str]:
    """What she has typed in each row. Any other table is refused as unreadable."""
    return list(map(_typed, read_table(name, data, {"score": (), **_OURS})))


def _typed(row: Row) -> str:
    cells = row.cells
    changed = cells["marked_by"] == "Meno" and not _same(cells["score"], cells["meno_score"])
    return cells["your_mark"] or (cells["score"] if changed else "")


def mark_in_line(line: str) -> Given | None:
    match = _LINE.fullmatch(line.strip())
    return match and Given(match[1], match[2], line.strip())


def _same(first: str, second: str) -> bool:
    return id_key(first.replace(",", ".")) == id_key(second.replace(",", "."))


def match_marks(given: Iterable[Given], ids: Ids) -> tuple[dict[str, Given], list[MarkingProblem]]:
    """The marks by essay, and a word on any that belong to none."""
    marks: dict[str, Given] = {}
    strays = []
    for each in given:
        if each.mark.casefold() in _NO_MARK:
            continue
        if (id_ := ids.find(each.id) or ids.find(each.name)) is None:
            strays.append(each.id or each.place)
        elif not _same(marks.setdefault(id_, each).mark, each.mark):
            raise MarkingProblem("two_marks", place=each.place, id=id_)
    if strays and not marks:
        raise MarkingProblem("no_mark_matches", ids=strays[:5])
    return marks, [MarkingProblem("stray_marks", ids=strays)] if strays else []


def values_on(scale: Scale, marks: Mapping[str, Given]) -> Iterator[tuple[str, float]]:
    for id_, given in marks.items():
        if (value := scale.value_of(given.mark)) is None:
            raise MarkingProblem("off_scale", place=given.place, mark=given.mark[:20], scale=scale)
        yield id_, value


def scale_for(stated: str, marks: Sequence[str], usual: Scale) -> Scale:
    return Scale.stated(stated, marks) if stated else Scale.implied_by(marks) or usual
