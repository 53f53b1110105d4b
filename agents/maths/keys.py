"""An answer key, read as numbers, expressions, a choice or words."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from agents.maths.expressions import Expression, same
from agents.maths.numerals import SCALES
from agents.maths.problem import Problem, words_in
from agents.maths.reading import Chain, Sentence, read
from agents.maths.units import Unit, unit_asked, unit_named

_CHOICE = re.compile(r"\(?([A-Fa-f])\)?[.。]?|\(?([A-F])[).、]\s*\S.*", re.DOTALL)
_OPENS_WITH_NUMBER = re.compile(r"(?:about |approximately |[大]?约|[a-z] ?= ?)?[-(√π\d]", re.I)
_ASKS_PERCENTAGE = re.compile(r"percent|\brate\b|%|百分|率", re.IGNORECASE)
_SCALE = re.compile(r"万|亿|thousand|million|billion", re.IGNORECASE)
_IN_ANY_ORDER = re.compile(r"\bor\b|\band\b|[或和]|^[^(:]*,")
_MOST_UNIT_WORDS = 3


@dataclass(frozen=True)
class Part:
    """One value of an answer, with the unknown that it belongs to, if that is said."""

    expression: Expression
    name: str = ""


@dataclass(frozen=True)
class Key:
    text: str
    problem: Problem
    parts: tuple[Part, ...] = ()
    # Other ways to give an answer that is no number: the teacher's own, parted by "|" or ";".
    wordings: tuple[str, ...] = ()
    choice: str = ""
    has_working: bool = False

    @cached_property
    def unknowns(self) -> frozenset[str]:
        return self.problem.unknowns.union(*(part.expression.unknowns for part in self.parts))

    @property
    def ordered(self) -> bool:
        """As a ratio, a time or a point is, and the roots of an equation are not."""
        return not _IN_ANY_ORDER.search(self.text)

    def unit(self, part: Part) -> Unit | None:
        stated = part.expression.unit
        return unit_named(stated) if stated else self._unit_asked

    @cached_property
    def _unit_asked(self) -> Unit | None:
        question = self.problem.question
        return unit_asked(
            next((s.text for s in self.problem.sentences if question in s.written), "")
        )

    @cached_property
    def _scale(self) -> int | None:
        scale = _SCALE.search(self.problem.question) or _SCALE.search(self.problem.text)
        return SCALES[scale[0].lower()] if scale else None

    def matches(self, part: Part, said: Expression) -> bool:
        if said.value is None or part.expression.value is None:
            return said.equals(part.expression)
        value, ours, theirs = said.value, self.unit(part), unit_named(said.unit)
        if ours and theirs and ours.measures == theirs.measures:
            value *= theirs.size / ours.size
        elif ours and theirs and part.expression.unit:
            return False
        return any(same(value, accepted) for accepted in self._accepted(part.expression, said))

    def _accepted(self, key: Expression, said: Expression) -> list[Fraction]:
        assert key.value is not None
        accepted = [key.value]
        if key.is_percentage and not said.is_percentage:
            accepted.append(key.value * 100)
        if said.is_percentage and not key.is_percentage and key.value >= 1:
            accepted += [key.value / 100] if _ASKS_PERCENTAGE.search(self.problem.text) else []
        # Where the problem counts in millions, 4 and "4 million" are the same answer.
        if size := self._scale:
            accepted.append(key.value * size if key.value < size else key.value / size)
        if (
            "." in said.text
            and self.unit(Part(key)) == unit_named("cent")
            and not unit_named(said.unit)
        ):
            accepted.append(key.value / 100)
        return accepted


@lru_cache(maxsize=512)
def read_key(text: str, problem: Problem) -> Key:
    text = text.strip()
    if (choice := _CHOICE.fullmatch(text)) and (option := _option(choice[1] or choice[2], problem)):
        spelled = read_key(option, problem) if len(option) > 1 or option.isdigit() else None
        parts, wordings = (spelled.parts, spelled.wordings) if spelled else ((), ())
        return Key(text, problem, parts, wordings, (choice[1] or choice[2]).upper())
    sentences = read(text, problem.unknowns)
    chains = [chain for sentence in sentences for chain in sentence.chains]
    if any(chain.is_calculation for chain in chains):
        return Key(text, problem, (part_of(chains[-1]),), has_working=True)
    if chains and _is_mathematics(sentences, problem):
        return Key(text, problem, tuple(joined(list(map(part_of, chains)))))
    wordings = tuple(filter(None, map(str.strip, re.split(r"[|;；]", text))))
    return Key(text, problem, wordings=wordings)


def part_of(chain: Chain) -> Part:
    """The result of a chain: 4 in "x = 8/2 = 4", and in "4 = x"."""
    plain = [side for side in chain.sides if side.is_plain]
    names = [side.text for side in chain.sides if side.text in side.unknowns]
    result = plain[-1] if plain else chain.sides[-1]
    return Part(result, names[0] if names and len(chain.sides) > 1 else "")


def joined(parts: list[Part]) -> list[Part]:
    """1 hour 30 minutes, or 3元6角, is one amount."""
    whole: list[Part] = []
    for part in parts:
        small = part.expression
        if whole and (amount := _sum_of(whole[-1].expression, small)):
            whole[-1] = Part(amount, whole[-1].name)
        else:
            whole.append(part)
    return whole


def _sum_of(large: Expression, small: Expression) -> Expression | None:
    big, little = unit_named(large.unit), unit_named(small.unit)
    if not big or not little or big.measures != little.measures or big.size <= little.size:
        return None
    gap = small.start - large.end - len(large.unit)
    if large.value is None or small.value is None or not 0 <= gap <= len("  and "):
        return None
    rest = small.value * little.size / big.size
    if rest >= 1:
        return None
    return Expression(large.value + rest, large.text, large.start, small.end, (), large.unit)


def _option(letter: str, problem: Problem) -> str | None:
    """The words of a lettered option; the letter itself where the options were set on paper."""
    listed = rf"(?<![A-Za-z]){letter}[).、．:：]\s*(.+?)\s*(?=\(?(?<![A-Za-z])[A-F][).、．:：]|$)"
    if found := re.search(listed, problem.text, re.IGNORECASE | re.MULTILINE):
        return found[1].rstrip(",;，；")
    return letter if letter.isupper() else None


def _is_mathematics(sentences: tuple[Sentence, ...], problem: Problem) -> bool:
    """True of "27 apples" and "Tom has 27"; not of "World War 2", "H2O" or "2cos(x)"."""
    text = " ".join(sentence.text for sentence in sentences)
    if re.search(r"[A-Z]\d|\d[A-Z]\d|(?<![a-z])(?:sin|cos|tan|ln|log)(?![a-z])", text):
        return False
    words = words_in(text)
    if _OPENS_WITH_NUMBER.match(text):
        return len(words - problem.words) <= _MOST_UNIT_WORDS
    return not words or (problem.is_numerical and len(words - problem.words) <= 1)
