"""Whether a pupil's answer is the key's."""

import math
import re
from enum import StrEnum, auto

from agents.maths.answers import stated_answer
from agents.maths.expressions import Expression
from agents.maths.keys import Key, Part
from agents.maths.notation import plain
from agents.maths.problem import words_in
from agents.maths.wording import choices_in, holds_wording, yes_or_no


class Mark(StrEnum):
    RIGHT = auto()
    WRONG = auto()
    # Equal to the key or part of it, but rounded, unsimplified or incomplete.
    UNFINISHED = auto()
    # Not the key's words, which does not prove it wrong: there are synonyms.
    OTHER_WORDS = auto()
    SEVERAL = auto()
    NO_ANSWER = auto()


_FACTORISE = re.compile(r"factor|分解", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"\bor\b|[,/、?\n]|或|还是", re.IGNORECASE)
_DENIAL = re.compile(r"\bnot\b|n't\b|不是", re.IGNORECASE)
_FILLER = (
    "answer course think guess maybe sure pretty probably believe final say well oh um "
    "答案 觉得 认为 应该"
)
_TITLES = "sir king queen emperor president general saint mount river lake sea ocean city called"


def mark(text: str, key: Key) -> Mark:
    if key.choice and (chosen := choices_in(text)):
        return Mark.SEVERAL if len(chosen) > 1 else _right_if(chosen == {key.choice})
    if key.wordings:
        return _mark_words(text, key)
    if "many dozen" in key.problem.question:
        text = text.replace(" dozen", "")
    said = stated_answer(text, key.problem, key.unknowns, len(key.parts))
    if not any(part.expression.unknowns for part in key.parts):
        # 5x = 2x + 21 is a step towards a number, not an answer.
        said = [part for part in said if not part.expression.unknowns]
    if not said or not key.parts:
        return Mark.NO_ANSWER
    if len(said) > len(key.parts):
        same_amount = all(key.matches(key.parts[0], part.expression) for part in said)
        return Mark.RIGHT if same_amount and len(key.parts) == 1 else Mark.SEVERAL
    if len(key.parts) > 1:
        return _mark_parts(said, key)
    answer, (wanted,) = said[0].expression, key.parts
    if key.matches(wanted, answer):
        return Mark.RIGHT if _is_finished(answer, wanted.expression, key) else Mark.UNFINISHED
    return Mark.UNFINISHED if is_near(answer, wanted.expression) else Mark.WRONG


def is_near(said: Expression, key: Expression) -> bool:
    """One is the other rounded, and the other has no end in decimals."""
    return any(
        exact.value is not None
        and 10**9 % exact.value.denominator
        and rounded.is_rounding_of(exact.value)
        for rounded, exact in ((said, key), (key, said))
    )


def _right_if(right: bool) -> Mark:
    return Mark.RIGHT if right else Mark.WRONG


def _mark_parts(said: list[Part], key: Key) -> Mark:
    named = all(part.name for part in (*said, *key.parts))
    if key.ordered and not named and len(said) == len(key.parts):
        pairs = zip(key.parts, said, strict=True)
        return _right_if(all(key.matches(ours, hers.expression) for ours, hers in pairs))
    left = list(key.parts)
    for hers in said:
        candidates = (part for part in left if not named or part.name == hers.name)
        match = next((part for part in candidates if key.matches(part, hers.expression)), None)
        if match is None:
            return Mark.WRONG
        left.remove(match)
    return Mark.UNFINISHED if left else Mark.RIGHT


def _is_finished(answer: Expression, wanted: Expression, key: Key) -> bool:
    """Where the task is to rewrite an expression, an equal one is not enough."""
    tasks = [
        given
        for given in key.problem.expressions
        if given.equals(wanted)
        and given.compact != wanted.compact
        and len(given.numbers) + len(given.unknowns) > 1
    ]
    if not tasks or answer.compact == wanted.compact:
        return True
    if any(answer.compact == task.compact for task in tasks):
        return False
    if not wanted.unknowns and wanted.is_plain:
        reducible = "/" in answer.text and math.gcd(*map(int, answer.numbers[-2:])) > 1
        return answer.is_plain and not reducible
    if _FACTORISE.search(key.problem.text):
        is_product = isinstance(answer.tree, tuple) and answer.tree[0] in "*^"
        return is_product and answer.text.count("(") >= wanted.text.count("(")
    return _terms_in(answer) <= _terms_in(wanted) and answer.text.count("(") <= wanted.text.count(
        "("
    )


def _terms_in(expression: Expression) -> int:
    return len(re.findall(r"(?<=.)[-+]", expression.text))


def _mark_words(text: str, key: Key) -> Mark:
    if (wanted := yes_or_no(key.text, alone=True)) is not None:
        said = yes_or_no(text)
        return Mark.NO_ANSWER if said is None else _right_if(said == wanted)
    claim = re.split(r"\b(?:because|since)\b|因为", plain(text), maxsplit=1)[0]
    expected = words_in(f"{key.text} {_FILLER}")
    pieces = [piece for piece in _ALTERNATIVES.split(claim) if words_in(piece) - expected]
    rivals = [
        piece for piece in pieces if len(words_in(piece)) <= 2 and not holds_wording(piece, key)
    ]
    holds = holds_wording(claim, key)
    if len(rivals) + holds > 1:
        return Mark.SEVERAL
    # Names in a heap, with no sentence around them, are a list too.
    strays = len(words_in(claim) - expected - key.problem.words - words_in(_TITLES))
    small_words = len(claim.split()) - len(words_in(claim))
    # One stray may be a first name.
    if holds and len(claim.split()) > 2 and strays > 1 and small_words <= (2 if strays > 2 else 0):
        return Mark.SEVERAL
    denied = _DENIAL.search(claim) and not _DENIAL.search(key.text)
    if holds and not denied:
        return Mark.RIGHT
    return Mark.OTHER_WORDS if words_in(claim) - words_in(_FILLER) else Mark.NO_ANSWER
