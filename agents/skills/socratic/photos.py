"""Her corrections to what was read from her photo."""

import re

from agents.maths.problem import Problem, read_problem
from agents.maths.steps import calculations_in

_WRONG = r"(?P<wrong>\d{1,12}(?:[./]\d{1,6})?)"
_RIGHT = _WRONG.replace("wrong", "right")
_SWAPS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\bnot|不是) ?{_WRONG}\D{{1,20}}{_RIGHT}",
        rf"{_RIGHT}\D{{0,20}}(?:\bnot|instead of|不是) ?{_WRONG}",
        rf"{_WRONG}\D{{0,12}}(?:should be|should say|应该?[是为]|改[成为]) ?{_RIGHT}",
    )
]
_MISREAD = re.compile(
    r"\W*(?:no|nope|wrong|that's wrong|not right|不对|错了|不是)\W*$|.{0,30}(?:misread|[读认看]错)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:no\b|不对)?[ ,.，]*(?:it (?:should (?:say|be)|says|is)|correction|应该是|题目是)?"
    r"[ :：,，]*",
    re.IGNORECASE,
)
_LONGEST_SWAP = 80


def says_misread(text: str) -> bool:
    return bool(_MISREAD.match(text))


def corrected(text: str, old: Problem) -> str | None:
    """The problem after "it's 9, not 8", or as she has typed it again."""
    for pattern in _SWAPS if len(text) < _LONGEST_SWAP else ():
        if swap := pattern.search(text):
            figure = rf"(?<![\d.]){re.escape(swap['wrong'])}(?!\.?\d)"
            mended, count = re.subn(figure, swap["right"], old.text, count=1)
            return mended if count else None
    new = read_problem(_LEAD_IN.sub("", text, count=1))
    alike = len(new.words & old.words) > len(old.words) / 2
    # An equation with no "it should be" before it is her first step.
    announced = new.text != text and new.is_numerical and new.unknowns == old.unknowns
    retyped = new.asks and (alike or announced) and not calculations_in(text)
    return new.text if retyped else None
