"""Expressions as small trees, with exact values and bounded cost."""

import math
import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

Tree = Fraction | str | tuple[str, "Tree", "Tree"]

PI = "π"
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_MOST_BITS = 1000
_PLAIN = re.compile(r"-? ?(?:[\d.]+ ?%?|\(?-?\d+ ?/ ?\d+\)?|\(\d+\+\d+/\d+\)|\(-?[\d.]+\))")
# Expressions that agree at these points are taken as equal; no school exercise has roots there.
_SAMPLE_POINTS = (Fraction(137, 61), Fraction(419, 283), Fraction(53, 97))


@dataclass(frozen=True)
class Expression:
    tree: Tree
    text: str
    start: int
    end: int
    # The numbers as written: 20 for 20%.
    numbers: tuple[Fraction, ...]
    # The word that follows it.
    unit: str = ""

    @cached_property
    def unknowns(self) -> frozenset[str]:
        return frozenset(leaf for leaf in _leaves(self.tree) if isinstance(leaf, str)) - {PI}

    @cached_property
    def value(self) -> Fraction | None:
        return evaluate(self.tree, {})

    @cached_property
    def is_plain(self) -> bool:
        """A number, fraction or percentage, with nothing left to work out."""
        return _PLAIN.fullmatch(self.text) is not None

    @cached_property
    def is_percentage(self) -> bool:
        return self.is_plain and self.text.endswith("%")

    @property
    def compact(self) -> str:
        return self.text.replace(" ", "")

    @property
    def shown(self) -> str:
        return re.sub(r" ?\* ?", " × ", self.text).replace(" / ", " ÷ ")

    def equals(self, other: "Expression") -> bool:
        if not self.unknowns and not other.unknowns:
            return same(self.value, other.value)
        return self.unknowns == other.unknowns and all(map(same, self._samples, other._samples))

    def is_rounding_of(self, value: Fraction) -> bool:
        """As 0.33 is of 1/3, or 2.91 or 2.92 of 70/24."""
        places = len(self.text.rstrip(" %").partition(".")[2])
        if not self.is_plain or self.value is None or not places:
            return False
        return abs(self.value - value) < Fraction(1, 10 ** (places + 2 * self.is_percentage))

    @cached_property
    def _samples(self) -> list[Fraction | None]:
        return [
            evaluate(
                self.tree,
                {name: point + Fraction(ord(name) ** 2 % 89, 31) for name in self.unknowns},
            )
            for point in _SAMPLE_POINTS
        ]


def evaluate(tree: Tree, unknowns: Mapping[str, Fraction]) -> Fraction | None:
    """None where there is no value, or it is too large to be schoolwork."""
    if isinstance(tree, Fraction):
        return tree
    if isinstance(tree, str):
        return Fraction(math.pi) if tree == PI else unknowns.get(tree)
    sign, left, right = tree[0], evaluate(tree[1], unknowns), evaluate(tree[2], unknowns)
    if left is None or right is None:
        return None
    try:
        value: Fraction | None = (
            _power(left, right) if sign == "^" else OPERATIONS[sign](left, right)
        )
    except (ZeroDivisionError, OverflowError):
        return None
    return value if value is not None and _bits(value) <= _MOST_BITS else None


def partial_values(tree: Tree) -> set[Fraction]:
    """What is reached on the way: 13 and 9 for 16 - 3 - 4."""
    if not isinstance(tree, tuple):
        return set()
    value = evaluate(tree, {})
    return partial_values(tree[1]) | partial_values(tree[2]) | (set() if value is None else {value})


def same(one: Fraction | None, other: Fraction | None) -> bool:
    """Exact, but for roots and π, which pass through floating point."""
    if one is None or other is None:
        return False
    if one.denominator == other.denominator == 1:
        return one.numerator == other.numerator
    inexact = max(one.denominator, other.denominator) > 10**12
    return one == other or (inexact and abs(one - other) <= (abs(one) + 1) / 10**12)


def written(value: Fraction) -> str:
    """27, 2.5 or 1/3; ten figures for what is no simple fraction."""
    if value.denominator == 1:
        return str(value)
    if 10**6 % value.denominator == 0:
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return str(value) if value.denominator < 10**4 else f"{float(value):.10g}"


def bracketed(figure: str) -> str:
    """Safe to put beside an operator."""
    return f"({figure})" if "/" in figure or "-" in figure else figure


def _power(base: Fraction, exponent: Fraction) -> Fraction | None:
    if _bits(base) * abs(exponent) > _MOST_BITS:
        return None
    result = base**exponent
    return None if isinstance(result, complex) else Fraction(result)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _leaves(tree: Tree) -> Iterator[Fraction | str]:
    if isinstance(tree, tuple):
        yield from _leaves(tree[1])
        yield from _leaves(tree[2])
    else:
        yield tree
