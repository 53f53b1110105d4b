"""A teacher's rubric, from a table or from a page of text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agents.essays.problem import MarkingProblem
from agents.essays.rubric import Criterion, Rubric, aspects_in
from bot.documents import Row, is_table, read_table, read_text
from bot.messages import MAX_CHARACTERS

_CRITERION = (
    "criteria",
    "trait",
    "name",
    "category",
    "aspect",
    "dimension",
    "维度",
    "项目",
    "评分项",
)
_OPTIONAL = {
    "weight": ("points", "marks", "max", "percent", "权重", "分值", "满分"),
    "level": ("score", "band", "grade", "等级", "分数"),
    "descriptor": ("description", "details", "描述", "标准", "要求"),
}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_WHOLE = re.compile(r"(?i)overall|total|holistic|criteri(?:on|a)|总分|总评|合计")
_LOW = re.compile(r"(?i)poor|weak|begin|emerg|below|limited|needs|差|不及格|不合格")
_SCALE_LINE = re.compile(r"(?im)^\W{0,4}(?:scale|分制|评分范围)\W{1,4}(\w.{1,60})$")
_LINE = re.compile(
    r"\W{0,6}(?:\d\d?[.)、] ?)?(?P<name>[^\W\d][^:：|(（\d*]{0,40}?)[\s*|:：(（–-]*"
    r"(?:(?P<weight>\d{1,3}) ?(?:%|分|points?|pts|marks?)[)）]?|[:：|]|\s[–-]\s|$)"
    r"[\s*|:：–-]*(?P<text>.*)"
)
MOST_CRITERIA = 12


@dataclass
class _Draft:
    weight: float | None = None
    text: str = ""
    # With each level's number, where it has one.
    levels: list[tuple[float | None, str]] = field(default_factory=list)


def read_rubric(name: str, data: bytes) -> tuple[Rubric, str]:
    """The rubric, and the scale that it states, if any."""
    if not is_table(name):
        return rubric_in_text(name, read_text(name, data, MAX_CHARACTERS))
    drafts: dict[str, _Draft] = {}
    criterion = ""
    for row in read_table(name, data, {"criterion": _CRITERION}, _OPTIONAL):
        # A merged cell names only the first of its rows.
        criterion = row.cells["criterion"] or criterion
        draft = drafts.setdefault(criterion, _Draft())
        draft.weight = draft.weight or _number(row.cells["weight"])
        draft.text += " " + row.cells["descriptor"]
        draft.levels += _levels(row)
    numbers = {level for each in drafts.values() for level, _ in each.levels if level is not None}
    scale = f"{min(numbers):g}:{max(numbers):g}" if len(numbers) > 1 else ""
    return _rubric(name, drafts), scale


def rubric_in_text(name: str, text: str) -> tuple[Rubric, str]:
    """A criterion is a line such as "Ideas (40%): clear and well supported"."""
    scale = _SCALE_LINE.search(text)
    drafts = {
        match["name"].strip(): _Draft(_number(match["weight"] or ""), match["text"])
        for line in _SCALE_LINE.sub("", text).splitlines()
        if (match := _LINE.fullmatch(line.strip()[:500]))
        and (match["weight"] or (aspects_in(match["name"]) and len(match["name"].split()) <= 4))
    }
    named = drafts or {aspect: _Draft() for aspect in aspects_in(text)}
    return _rubric(name, named), scale[1].strip(" .。") if scale else ""


def _levels(row: Row) -> Iterator[tuple[float | None, str]]:
    """One a row, or one in each column of a grid, lowest first."""
    cells = row.cells
    if cells["level"] and cells["descriptor"]:
        yield _number(cells["level"]), cells["descriptor"]
        return
    grid = [
        (title, text) for title, text in cells.items() if title not in {"criterion", *_OPTIONAL}
    ]
    best_first = grid and not _LOW.search(grid[0][0])
    for title, text in reversed(grid) if best_first else grid:
        if text and len(grid) > 1:
            yield _number(title), text


def _number(text: str) -> float | None:
    match = _NUMBER.search(text)
    return float(match[0].replace(",", ".")) if match else None


def _rubric(file: str, drafts: dict[str, _Draft]) -> Rubric:
    weights = [draft.weight for draft in drafts.values() if draft.weight]
    usual = sum(weights) / len(weights) if weights else 1
    criteria = [
        Criterion.described(name, draft.weight or usual, _in_order(draft.levels), draft.text)
        for name, draft in drafts.items()
        if name and not _WHOLE.fullmatch(name)
    ]
    if len(criteria) > MOST_CRITERIA or not any(each.aspects for each in criteria):
        raise MarkingProblem("bad_rubric", name=file, most=MOST_CRITERIA)
    return Rubric(criteria=tuple(criteria))


def _in_order(levels: Sequence[tuple[float | None, str]]) -> list[str]:
    return [text for _, text in sorted(levels, key=lambda level: level[0] or 0)]
