"""Arithmetic, which the calculator answers and the model never does."""

import re
from collections.abc import Sequence
from fractions import Fraction

from agents.maths.notation import plain
from agents.tools.calculator import (
    MAX_CHARACTERS,
    CalculatorError,
    Number,
    TooLarge,
    Undefined,
    calculate,
    in_figures,
)
from agents.tools.loop import Calculation
from prompts import Language, literal, phrase

_ASKING = re.compile(
    r"\b(?:please|can you|what(?:'s|’s| is| does)|how much is|calculate|compute|work out|evaluate"
    r"|equals?|the(?: value of)?)\b"
    r"|请问?|帮我|计算|算一[下算]|(?:等于|是|得)(?:多少|几)|[?？=:：。]|\.$",
    re.IGNORECASE,
)
# 9/11, 24/7 and 1914-1918 are not sums.
_NAMES_SOMETHING = re.compile(r"what(?:'s|’s| is) (?:\d\d?/\d\d?|[12]\d{3}-[12]\d{3})\??", re.I)
_WORKED = re.compile(r"[\d)].*[-+*/^%!×÷x²³]|[a-z√]")


def answer_sum(text: str, language: Language) -> str | None:
    """The reply to a question that is a sum and nothing else, such as "what is 17 times 23?"."""
    if len(text) > MAX_CHARACTERS or not (asked := _ASKING.sub(" ", text).strip()):
        return None
    if _NAMES_SOMETHING.fullmatch(text.strip()):
        return None
    for expression in (asked, plain(asked).strip()):
        if not re.search(r"\d", expression) or not _WORKED.search(expression):
            continue
        try:
            return _equation(expression, calculate(expression))
        except Undefined:
            return phrase("qa.no_value", language, expression=expression)
        except TooLarge:
            return phrase("qa.too_large", language, expression=expression)
        except CalculatorError:
            continue
    return None


def show_working(calculations: Sequence[Calculation], language: Language) -> str:
    steps = [_equation(step.expression, step.value) for step in calculations]
    return "\n".join([phrase("qa.calculated", language), *dict.fromkeys(steps)])


def _equation(expression: str, value: Number) -> str:
    written = re.sub(r"\s*\*\s*", " × ", expression.replace("**", "^"))
    figures = in_figures(value)
    if Fraction(figures) == value:
        return f"{literal(written)} = **{figures}**"
    if isinstance(value, Fraction) and value.denominator < 1000 and str(value) != written:
        return f"{literal(written)} = **{value}** ≈ {figures}"
    return f"{literal(written)} ≈ **{figures}**"
