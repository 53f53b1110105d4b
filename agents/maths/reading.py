"""Finds the numbers, expressions and equations in prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from agents.maths.expressions import PI, Expression, Tree
from agents.maths.notation import plain, without_list_marks
from agents.maths.tokens import EDGE, Token, tokenize
from agents.maths.units import unit_named
from agents.text import split_sentences

_SHORT = 600
_DEEPEST = 10
_MOST_TOKENS = 150
# In "30 / 12 = 2.5 dozen" the word is a unit, though it was read as a factor.
_COUNTING_WORDS = re.compile(
    r"\d (?:dozen|quarter)|= ?\$?[\d.]{1,15} ?(?:[mb]illion|thousand|[万亿])"
)
_SAYS_EQUALS = frozenset(["is", "makes", "gives", "was", "是", "得", "就是", "为"])


@dataclass(frozen=True)
class Chain:
    """Expressions joined by equals signs; most often one alone."""

    sides: tuple[Expression, ...]
    # Its words matter, as in "the cost + 5 = 12", so its numbers alone cannot be checked.
    partial: bool = False

    @property
    def is_calculation(self) -> bool:
        first = self.sides[0]
        worked = not first.is_plain or "/" in first.text
        return len(self.sides) > 1 and worked and not self.unknowns and not self.partial

    @property
    def unknowns(self) -> frozenset[str]:
        return frozenset().union(*(side.unknowns for side in self.sides))

    @property
    def shown(self) -> str:
        return " = ".join(side.shown for side in self.sides)


@dataclass(frozen=True)
class Sentence:
    written: str
    # In plain notation; the positions of expressions refer to this.
    text: str
    chains: tuple[Chain, ...]

    @property
    def expressions(self) -> Iterator[Expression]:
        return (side for chain in self.chains for side in chain.sides)

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("\"'”) ").endswith("?")


def read(text: str, unknowns: frozenset[str] = frozenset()) -> tuple[Sentence, ...]:
    return (_read_short if len(text) <= _SHORT else _read_long)(text, unknowns)


def _read(text: str, unknowns: frozenset[str]) -> tuple[Sentence, ...]:
    sentences = []
    for written in split_sentences(without_list_marks(text)):
        reduced = plain(written).strip()
        chains = _Parser(tokenize(reduced, unknowns)).chains()
        if _COUNTING_WORDS.search(written):
            chains = (replace(chain, partial=True) for chain in chains)
        sentences.append(Sentence(written.strip(), reduced, tuple(chains)))
    return tuple(sentences)


# One turn reads the same texts many times. A long one's reading is large, so few are kept.
_read_short = lru_cache(maxsize=1024)(_read)
_read_long = lru_cache(maxsize=8)(_read)


def expressions_in(text: str, unknowns: frozenset[str] = frozenset()) -> list[Expression]:
    return [found for sentence in read(text, unknowns) for found in sentence.expressions]


@lru_cache(maxsize=128)
def numbers_in(text: str) -> frozenset[Fraction]:
    """Each as written, and the value of each fraction and percentage too."""
    expressions = expressions_in(text)
    values = {found.value for found in expressions if found.is_plain and found.value is not None}
    return frozenset(values).union(*(found.numbers for found in expressions))


class _Parser:
    """Recursive descent. A rule that fails returns None and leaves the position where it was."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = self.begun = 0

    def chains(self) -> Iterator[Chain]:
        while self.at < len(self.tokens):
            partial = self._peek(-1).is_operator and self._peek(-1).text != "=" and self.at > 1
            begins = self.at
            if (first := self._expression()) is None:
                self.at += 1
                continue
            sides = [first]
            while self._peek().text == "=" or (
                self._peek().text in _SAYS_EQUALS and len(sides) == 1 and _is_worked(first)
            ):
                self.at += 1
                if (side := self._expression()) is None:
                    break
                sides.append(side)
            trails = self._peek().text in ("+", "*", "^") and self._peek(-1).ends_value
            yield Chain(
                tuple(sides), partial or trails or _mixes_units(self.tokens[begins : self.at])
            )

    def _expression(self) -> Expression | None:
        self.begun = self.at
        if (tree := self._sum(0)) is None:
            return None
        used = self.tokens[self.begun : self.at]
        numbers = tuple(Fraction(token.text) for token in used if token.kind == "number")
        text = "".join(
            (" " if 0 <= before.end < token.start else "") + token.text
            for before, token in zip([EDGE, *used], used, strict=False)
        )
        unit = used[-1].label or (self._peek().text if self._peek().kind == "word" else "")
        return Expression(tree, text, used[0].start, used[-1].end, numbers, unit)

    def _sum(self, depth: int) -> Tree | None:
        tree = self._product(depth)
        while tree is not None and (sign := self._peek().text) in ("+", "-"):
            self.at += 1
            if (right := self._product(depth)) is None:
                self.at -= 1
                break
            tree = (sign, tree, right)
        return tree

    def _product(self, depth: int) -> Tree | None:
        tree = self._signed(depth)
        while tree is not None:
            token, start = self._peek(), self.at
            if token.text in ("*", "/"):
                self.at += 1
            elif not self._multiplies_silently():
                break
            if (right := self._signed(depth)) is None:
                self.at = start
                break
            tree = ("/" if token.text == "/" else "*", tree, right)
        return tree

    def _multiplies_silently(self) -> bool:
        """As in 2x and (x + 1)(x + 2), but not in "27 (3 * 9)"."""
        before, token = self._peek(-1), self._peek()
        if not token.starts_value or token.kind == "number":
            return False
        return (
            before.end == token.start or token.text == PI or (before.text, token.text) == (")", "(")
        )

    def _signed(self, depth: int) -> Tree | None:
        if self._peek().text != "-":
            return self._power(depth)
        before, dash, after = self._peek(-1), self._peek(), self._peek(1)
        hyphen = before.end == dash.start and before.kind == "word" and before.text.isascii()
        if hyphen or (dash.end < after.start and not before.is_operator):
            return None
        self.at += 1
        if (tree := self._power(depth)) is None:
            self.at -= 1
            return None
        return ("-", Fraction(0), tree)

    def _power(self, depth: int) -> Tree | None:
        if (tree := self._atom(depth)) is None:
            return None
        if self._peek().text == "%":
            self.at += 1
            return ("/", tree, Fraction(100))
        if self._peek().text == "^":
            self.at += 1
            if (exponent := self._signed(depth + 1)) is not None:
                return ("^", tree, exponent)
            self.at -= 1
        return tree

    def _atom(self, depth: int) -> Tree | None:
        token, start = self._peek(), self.at
        if not token.starts_value or depth > _DEEPEST or start - self.begun > _MOST_TOKENS:
            return None
        self.at += 1
        if token.kind == "number":
            return Fraction(token.text)
        if token.kind == "unknown" or token.text == PI:
            return token.text
        if token.text == "√" and (radicand := self._atom(depth + 1)) is not None:
            return ("^", radicand, Fraction(1, 2))
        if (
            token.text == "("
            and (inner := self._sum(depth + 1)) is not None
            and self._peek().text == ")"
        ):
            self.at += 1
            return inner
        self.at = start
        return None

    def _peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else EDGE


def _is_worked(expression: Expression) -> bool:
    return not expression.is_plain and not expression.unknowns


def _mixes_units(tokens: list[Token]) -> bool:
    """As "2 hours + 30 minutes" does, whose numbers cannot simply be added."""
    units = set(filter(None, (unit_named(token.label) for token in tokens)))
    return len({unit.measures for unit in units}) < len(units)
