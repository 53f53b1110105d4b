"""A teacher's scale, in numbers or letters. Letters count as 0, 1, 2... from the lowest."""

import re
import unicodedata
from collections.abc import Collection
from typing import Self

from pydantic import BaseModel

from agents.essays.problem import MarkingProblem

_LETTERS = [letter + sign for letter in "GFEDCBA" for sign in ("-", "", "+")] + ["A*"]
# Lowest first.
_LADDERS = (
    _LETTERS,
    ["差", "不及格", "不合格", "及格", "合格", "中", "中等", "良", "良好", "优", "优秀"],
    ["丁", "丙", "乙", "甲"],
)
_NUMBER = r"-?\d{1,4}(?:[.,]\d+)?"
_MARK = re.compile(rf"({_NUMBER})(?:/({_NUMBER})|%|分|POINTS?|PTS|MARKS?)?")
_RANGE = re.compile(rf"({_NUMBER})(?::|-|–|~|TO)({_NUMBER})(?::({_NUMBER}))?")
_STEPS = (1, 0.5, 0.25, 0.1)


class Scale(BaseModel, frozen=True):
    lowest: float
    highest: float
    step: float = 1
    letters: tuple[str, ...] = ()

    @classmethod
    def stated(cls, text: str, marks: Collection[str] = ()) -> Self:
        """From "1:6", "0:10:0.5", "F:A" or "fail,pass,merit". Her marks settle what is open."""
        if match := _RANGE.fullmatch(_plain(text)):
            lowest, highest = _number(match[1]), _number(match[2])
            step = _number(match[3]) if match[3] else _step([lowest, highest, *_numbers(marks)])
            if 0 < step <= highest - lowest:
                return cls(lowest=lowest, highest=highest, step=step)
        elif len(ends := _plain(text).split(":")) == 2:
            if letters := _ladder_between(ends, used=[*ends, *map(_plain, marks)]):
                return cls._of(letters)
        else:
            named = [name.strip() for name in re.split("[,，、]", text)]
            if 1 < len(named) == len(set(map(_plain, named)) - {""}) and not _numbers(named):
                ladder = _ladder_of(list(map(_plain, named)))
                return cls._of(sorted(map(_plain, named), key=ladder.index) if ladder else named)
        raise MarkingProblem("bad_scale", scale=text[:40])

    @classmethod
    def implied_by(cls, marks: Collection[str]) -> Self | None:
        """The span of her marks, or None if they span nothing."""
        numbers = _numbers(marks)
        if 2 * len(numbers) < len(marks):
            used = [mark for mark in map(_plain, marks) if _ladder_of([mark])]
            letters = _ladder_between(used, used)
            return cls._of(letters) if letters else None
        matches = [_MARK.fullmatch(_plain(mark)) for mark in marks]
        out_of = [_number(match[2]) for match in matches if match and match[2]]
        if out_of and out_of[0] > 0:
            return cls(lowest=0, highest=out_of[0], step=_step(numbers))
        if len(set(numbers)) < 2:
            return None
        return cls(lowest=min(numbers), highest=max(numbers), step=_step(numbers))

    @classmethod
    def _of(cls, letters: list[str]) -> Self:
        return cls(lowest=0, highest=len(letters) - 1, letters=tuple(letters))

    @property
    def span(self) -> float:
        return self.highest - self.lowest

    def value_of(self, mark: str) -> float | None:
        """None if the mark is not on this scale."""
        if self.letters:
            letters = list(map(_plain, self.letters))
            return letters.index(_plain(mark)) if _plain(mark) in letters else None
        match = _MARK.fullmatch(_plain(mark))
        if match is None or (match[2] and _number(match[2]) != self.highest):
            return None
        return value if self.lowest <= (value := _number(match[1])) <= self.highest else None

    def nearest(self, value: float) -> float:
        steps = round((value - self.lowest) / self.step)
        return round(min(self.highest, self.lowest + max(0, steps) * self.step), 6)

    def show(self, value: float) -> str:
        return self.letters[round(value)] if self.letters else f"{value:.15g}"

    def __str__(self) -> str:
        return f"{self.show(self.lowest)}–{self.show(self.highest)}"


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).upper().replace("−", "-").split())


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _numbers(marks: Collection[str]) -> list[float]:
    return [_number(match[1]) for mark in marks if (match := _MARK.fullmatch(_plain(mark)))]


def _step(values: Collection[float]) -> float:
    fitting = (step for step in _STEPS if all((value / step).is_integer() for value in values))
    return next(fitting, _STEPS[-1])


def _ladder_of(grades: Collection[str]) -> list[str] | None:
    return next((ladder for ladder in _LADDERS if set(grades) <= set(ladder)), None)


def _ladder_between(ends: Collection[str], used: Collection[str]) -> list[str] | None:
    ladder = _ladder_of(ends)
    if ladder is None or len(set(ends)) < 2:
        return None
    places = sorted(map(ladder.index, ends))
    between = ladder[places[0] : places[-1] + 1]
    if ladder is not _LETTERS:
        return [grade for grade in between if grade in used]
    # Many schools have no E, and no plus or minus.
    signed = any(grade[1:] in ("+", "-") for grade in used)
    return [
        grade
        for grade in between
        if grade in used or grade in "ABCDF" or (signed and grade[0] in "ABCD")
    ]
