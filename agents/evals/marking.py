"""Marking against a known key: each answer, and near misses of it, typed in ordinary ways."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import cycle, islice

from pydantic import BaseModel, ConfigDict, Field

from agents.maths.keys import read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from prompts import detect_language

_FRAMES = {
    "en": [
        "{}", "{}.", "${}", "x = {}", "**{}**", r"\(\boxed{{{}}}\)", "{} {unit}", "is it {}?",
        "I think it's {} {unit}", "The answer is {}!", "ok so i got {}", "Answer: {}",
        "{} because I worked through the {given} first", "It's {}, not {other}.",
    ],
    "zh": [
        "{}", "{}。", "x={}", "{}{unit}", "答：{}{unit}。", "是{}吗？", "我觉得是{}{unit}",
        "答案是{}", "我算出来等于{}", "应该是{}吧", "不是{other}，是{}",
    ],
}  # fmt: skip
_UNIT = re.compile(r"how many (?:more )?([a-z]+)|多少([\u4e00-\u9fff]{1,4})\W*$", re.IGNORECASE)
_CALCULATOR_NOTE = re.compile(r"<<[^>]*>>")


class MarkingRow(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str
    answer: str = Field(pattern=r"^-?\d[\d,]*(\.\d+|/[1-9]\d*)?%?$")
    solution: str = ""


def evaluate(rows: Iterable[MarkingRow]) -> dict[str, int]:
    tally: Counter[str] = Counter()
    for row in rows:
        key = read_key(row.answer, read_problem(row.question))
        for kind, text in typed_answers(row):
            verdict = mark(text, key)
            called = verdict.value if verdict in (Mark.RIGHT, Mark.WRONG) else "neither"
            tally[kind] += 1
            tally[f"{kind}_called_{called}"] += 1
    return {"right_called_wrong": 0, "wrong_called_right": 0, **dict(sorted(tally.items()))}


def typed_answers(row: MarkingRow) -> Iterator[tuple[str, str]]:
    """Pairs of "right", "wrong" or "working" and a message."""
    figure = row.answer.replace(",", "")
    sign = "%" * figure.endswith("%")
    value = Fraction(figure.removesuffix("%"))
    unit = "".join(_UNIT.findall(row.question)[-1]) if _UNIT.search(row.question) else ""
    given = next(iter(re.findall(r"\d+", row.question)), "numbers")
    misses = {value + 1, value - 1, value * 10, value / 10, -value} - {value}
    for kind, number in [("right", value), *(("wrong", miss) for miss in sorted(misses))]:
        # Each frame gets one spelling, and another one in the next problem.
        spellings = islice(cycle(sorted(_spellings(number))), len(row.question), None)
        for frame, spelling in zip(_FRAMES[detect_language(row.question)], spellings, strict=False):
            yield kind, frame.format(spelling + sign, unit=unit, given=given, other=int(value) + 7)
    if row.solution:
        yield "working", _CALCULATOR_NOTE.sub("", row.solution)


def _spellings(value: Fraction) -> set[str]:
    if 10**6 % value.denominator:
        return {str(value), rf"\frac{{{value.numerator}}}{{{value.denominator}}}"}
    decimal = Decimal(value.numerator) / value.denominator
    wide = str(decimal).translate({ord(digit): ord(digit) + 0xFEE0 for digit in "0123456789"})
    return {str(value), f"{decimal:f}", f"{decimal:,f}", f"{decimal:.6f}", wide}
