"""Which of the numbers in a pupil's message is her answer."""

import re
from itertools import pairwise

from agents.maths.keys import Part, joined, part_of
from agents.maths.problem import Problem, words_in
from agents.maths.reading import Chain, Sentence, read

_CUE = re.compile(r"\banswer\b|\bans\b|答案|答:", re.IGNORECASE)
_CONCLUDES = re.compile(
    r"\b(?:so|therefore|thus|hence|then|answer|meant?|wait|actually|sorry|rather|leav\w+)\b"
    r"|所以|因此|答案|答:|不对|应该是",
    re.IGNORECASE,
)
_REASON = re.compile(r"\b(?:because|since|check\w*|cos|cuz)\b|因为|检验|验算", re.IGNORECASE)
_ASIDE = re.compile(r"(?:to )?check|检验|验算|(?:because|since|因为)[^,]*$", re.IGNORECASE)
_DENIED = re.compile(r"(?:\bnot|n't(?: be)?|instead of|rather than|不是|而非) ?$", re.IGNORECASE)
_LISTED = re.compile(
    r"\w{0,12}? ?(?:[,;?、/~]|or|and|maybe|perhaps|或者?|还是|也许|可能|是|[ ])+", re.I
)
_OR = re.compile(r"\bor\b|或|还是", re.IGNORECASE)
_IS = re.compile(
    r"(?:\b(?:is|are|was|be|get|got|it's|total of|left with)|[是为得]) ?$", re.IGNORECASE
)
_HEDGES = "maybe perhaps probably think guess answer try possibly 答案 可能 也许 或者"


def stated_answer(
    text: str, problem: Problem, unknowns: frozenset[str], size: int = 1
) -> list[Part]:
    """Her answer, which should have `size` parts. More than that is a list of guesses."""
    offers = [
        (sentence, parts)
        for sentence in read(text, unknowns)
        if (parts := _offered(sentence, problem, size))
    ]
    if not offers:
        return []
    if size > 1:
        return _last_parts([parts for _, parts in offers], size)
    sentence, parts = max(reversed(offers), key=lambda offer: _weight(offer[0], offer[1], problem))
    if len(offers) > 1 and not _calculates(sentence):
        wording = words_in(sentence.written) | words_in(_HEDGES)
        accounted = _operands(offers) | problem.givens
        parts = parts + [
            part
            for other, guesses in offers
            if not _calculates(other) and words_in(other.written) <= wording
            for part in guesses
            if part.expression.value not in accounted
        ]
    return _distinct(parts)


def _weight(sentence: Sentence, parts: list[Part], problem: Problem) -> tuple[bool, bool, bool]:
    aside = _ASIDE.match(sentence.text) and not _CONCLUDES.search(sentence.text)
    numbers = [found.value for found in sentence.expressions]
    retells = len(numbers) > 1 and problem.usable.issuperset(numbers) and "=" not in sentence.text
    named = any(part.name in problem.unknowns for part in parts)
    return not aside and not retells, bool(_CUE.search(sentence.text)), named


def _offered(sentence: Sentence, problem: Problem, size: int) -> list[Part]:
    text = sentence.text
    chains = [
        chain
        for chain in sentence.chains
        if _has_result(chain) and not _DENIED.search(text[: chain.sides[0].start][-16:])
    ]
    if not chains:
        return []
    # What follows the last "so" is the conclusion, and what follows "because" is not.
    ends = (
        cue.end() for cue in _CONCLUDES.finditer(text) if cue.end() <= chains[-1].sides[0].start
    )
    start = max(ends, default=0)
    chains = [chain for chain in chains if chain.sides[0].start >= start]
    if reason := _REASON.search(text, chains[0].sides[0].end):
        chains = [chain for chain in chains if chain.sides[0].start < reason.start()]
    parts = joined([part_of(chain) for chain in chains])
    if size > 1 or len(parts) == 1:
        return parts
    worked = {side.end for chain in chains if len(chain.sides) > 1 for side in chain.sides}
    results = [
        part for part in parts if part.expression.end in worked or _follows_equals(part, text)
    ]
    alternatives = (
        _OR.fullmatch(text[a.expression.end : b.expression.start].strip(" ,"))
        for a, b in pairwise(parts)
        if b not in results
    )
    if any(alternatives) or (len(results) > 1 and all(part.name for part in parts)):
        return parts
    if results:
        later = [part for part in parts if part.expression.start > results[-1].expression.end]
        return [part for part in later if part.expression.value not in problem.usable] or results[
            -1:
        ]
    if _OR.search(text, start) or _is_list(parts, text):
        return parts
    fresh = [part for part in parts if part.expression.value not in problem.usable]
    claimed = [part for part in fresh or parts if _IS.search(text[: part.expression.start][-12:])]
    return claimed[-1:] or fresh or parts


def _follows_equals(part: Part, text: str) -> bool:
    """True also where the calculation before it is too wordy to read."""
    return text[: part.expression.start][-3:].rstrip().endswith("=")


def _has_result(chain: Chain) -> bool:
    """False of a letter alone, of "2nd", and of an equation that is still to be solved."""
    first, last = chain.sides[0], chain.sides[-1]
    if len(chain.sides) == 1:
        return first.text not in first.unknowns and first.unit not in ("st", "nd", "rd", "th")
    return (
        not chain.unknowns
        or bool(part_of(chain).name)
        or first.equals(last)
        or (bool(last.unknowns) and not any(side.is_plain for side in chain.sides))
    )


def _is_list(parts: list[Part], text: str) -> bool:
    gaps = (
        text[one.expression.end : other.expression.start].strip() or " "
        for one, other in pairwise(parts)
    )
    return all(len(gap) < 30 and _LISTED.fullmatch(gap) for gap in gaps)


def _last_parts(offers: list[list[Part]], size: int) -> list[Part]:
    parts: list[Part] = []
    for offer in reversed(offers):
        if len(parts) >= size and not all(part.name for part in offer):
            break
        parts = _distinct(offer + parts) if parts else offer
    return parts


def _calculates(sentence: Sentence) -> bool:
    return "=" in sentence.text and len(list(sentence.expressions)) > 2


def _operands(offers: list[tuple[Sentence, list[Part]]]) -> set[object]:
    return {
        number
        for sentence, _ in offers
        for chain in sentence.chains
        if chain.is_calculation
        for side in chain.sides
        for number in side.numbers
    }


def _distinct(parts: list[Part]) -> list[Part]:
    several_unknowns = len({part.name for part in parts} - {""}) > 1
    kept: dict[object, Part] = {}
    for part in parts:
        said = part.expression
        value = said.text if said.value is None else said.value
        kept.setdefault((part.name if several_unknowns else "", value), part)
    return list(kept.values())
