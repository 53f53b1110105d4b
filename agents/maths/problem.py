"""What a problem gives and what it asks."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from agents.maths.expressions import Expression
from agents.maths.reading import Sentence, expressions_in, numbers_in, read
from agents.text import split_sentences
from agents.tools.terms import terms

_NAMED_UNKNOWN = re.compile(r"(?:\bfor |\b[Ff]ind |\bvalue of |求)([b-z])(?![A-Za-z])")
_CLAUSE_END = re.compile(
    r"[，；;]|, (?!\d|(?:has|have|had|is|are|was|were|which|who)\b)|(?<=[a-z]) and (?=[a-z]+ [a-z])"
)
_AND = re.compile(r",? (?:and|but) (?=[a-z]+ \S+ \S)")
_ASKS = re.compile(
    r"[?？]|\b(?:how (?:many|much)|solve|find|calculate|compute|evaluate|work out|simplify|expand"
    r"|factori?[sz]?e?|determine|explain|describe|name|prove|compare|why|what|which)\b"
    r"|多少|几|求|解方程|计算|化简|分解|展开|为什么|什么|哪",
    re.IGNORECASE,
)
ASKS_AMOUNT = re.compile(
    r"\bhow (?:many|much|long|far|old|tall|fast)\b|\b(?:calculate|total|percent)|多少|几", re.I
)
_ASKS_WORDS = re.compile(r"\b(?:why|who|explain|describe|caused?)\b|为什么|谁|原因", re.IGNORECASE)
# Numbers that a problem gives in other words, or that a pupil is expected to know.
_IMPLIED = {
    r"twice|doubl|pair|both|couple|两|双": (2,),
    r"thrice|tripl": (3,),
    r"%|percent|百分|折|cent|厘米|cm\b": (100,),
    r"hour|minute|second|小时|分钟": (60,),
    r"\bday|daily|天": (24,),
    r"week|星期|周": (7,),
    r"year|month|annual|年|月": (12, 30, 31, 52, 365),
    r"feet|foot|inch": (12,),
    r"kilo|k[gm]\b|lit(?:re|er)|千[克米]|吨|升": (1000,),
}
_LONGEST_FACT = 110


@dataclass(frozen=True)
class Problem:
    text: str

    @cached_property
    def unknowns(self) -> frozenset[str]:
        named = frozenset(_NAMED_UNKNOWN.findall(self.text))
        return named.union(*(found.unknowns for found in expressions_in(self.text, named)))

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return read(self.text, self.unknowns)

    @cached_property
    def expressions(self) -> list[Expression]:
        return expressions_in(self.text, self.unknowns)

    @cached_property
    def givens(self) -> frozenset[Fraction]:
        """The numbers as written, but for 1: "one day" and 一个 vary with the wording."""
        return frozenset().union(*(found.numbers for found in self.expressions)) - {1}

    @cached_property
    def usable(self) -> frozenset[Fraction]:
        """The numbers that working may start from."""
        return numbers_in(self.text) | self._implied | {Fraction(1)}

    @cached_property
    def unit_sizes(self) -> frozenset[Fraction]:
        """How many of a small unit make a large one, for the units that it speaks of."""
        return self._implied - {2, 3}

    @cached_property
    def _implied(self) -> frozenset[Fraction]:
        implied = (values for cue, values in _IMPLIED.items() if re.search(cue, self.text, re.I))
        return frozenset(map(Fraction, sum(implied, start=())))

    @cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.text)

    @cached_property
    def is_numerical(self) -> bool:
        """Its answer is worked out, not recalled or argued for. Dates alone do not make it so."""
        if ASKS_AMOUNT.search(self.text):
            if self.expressions and (len(self._clauses) > 1 or len(self.givens) > 1):
                return True
        elif _ASKS_WORDS.search(self.question) and not self.unknowns:
            return False
        return len(self.givens) > 1 or any(not found.is_plain for found in self.expressions)

    @property
    def asks(self) -> bool:
        return bool(_ASKS.search(self.text)) or any(not e.is_plain for e in self.expressions)

    @cached_property
    def question(self) -> str:
        asking = [clause for clause in self._clauses if _ASKS.search(clause)]
        return (asking or self._clauses or [""])[-1]

    @cached_property
    def facts(self) -> list[str]:
        """The statements that give a number, each short enough to quote."""
        return [
            clause.rstrip(".。． ").removeprefix("and ")
            for clause in self._clauses
            if clause != self.question
            and not clause.endswith(("?", "？"))
            and len(clause) < 2 * _LONGEST_FACT
            and (numbers_in(clause) - {1} or re.search("twice|doubl|tripl", clause))
        ]

    def fact_with(self, number: Fraction) -> str:
        """The words that give it, if they are short enough to quote."""
        pieces = (piece for clause in self._clauses for piece in _AND.split(clause))
        quotable = (piece for piece in pieces if len(piece) < 2 * _LONGEST_FACT)
        clause = next((clause for clause in quotable if number in numbers_in(clause)), "")
        return " ".join(clause.rstrip(".。．?？ ").removeprefix("and ").split())

    @cached_property
    def _clauses(self) -> list[str]:
        clauses: list[str] = []
        for sentence in map(str.strip, split_sentences(self.text)):
            whole = sentence.isascii() and len(sentence) < _LONGEST_FACT and "?" not in sentence
            clauses += [sentence] if whole else _CLAUSE_END.split(sentence)
        return [clause.strip() for clause in clauses if clause.strip()]


@lru_cache(maxsize=512)
def read_problem(text: str) -> Problem:
    return Problem(text)


@lru_cache(maxsize=1024)
def words_in(text: str) -> frozenset[str]:
    """Content words, however the numbers among them are spelled."""
    reduced = " ".join(sentence.text for sentence in read(text))
    return frozenset(
        term
        for term in terms(reduced)
        if not term[0].isdigit() and not (len(term) == 1 and term.isascii())
    )
