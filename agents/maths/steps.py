"""Checks working line by line, and finds where it first goes wrong."""

import math
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product

from agents.maths.expressions import (
    Expression,
    Tree,
    bracketed,
    evaluate,
    partial_values,
    same,
    written,
)
from agents.maths.keys import Key
from agents.maths.problem import Problem
from agents.maths.reading import Chain, numbers_in, read
from agents.maths.units import unit_named

_OPERATION = re.compile(
    r"\b(?:add|sum|subtract|multipl|divid|times|plus|minus|took|take|shar|split|groups? of|lots of)"
    r"|[加减乘除]",
    re.IGNORECASE,
)
_MOST_NUMBERS = 8
_UNIT_RATIOS = (3, 7, 10, 12, 24, 60, 100, 1000, 3600)


@dataclass(frozen=True)
class Fault:
    step: int
    chain: Chain


def chains_in(text: str, unknowns: frozenset[str] = frozenset()) -> list[Chain]:
    return [chain for sentence in read(text, unknowns) for chain in sentence.chains]


def calculations_in(text: str) -> list[Chain]:
    return [chain for chain in chains_in(text) if chain.is_calculation]


def results_in(text: str) -> set[Fraction]:
    return {
        value for chain in calculations_in(text) if (value := chain.sides[-1].value) is not None
    }


def holds(chain: Chain) -> bool | None:
    """Whether its arithmetic is true; None where it has none, or can be read in several ways."""
    sides = [side for side in chain.sides if not side.unknowns]
    if chain.partial or len(sides) < 2:
        return None
    links = [_link_holds(left, right) for left, right in pairwise(sides)]
    return False if False in links else None if None in links else True


def first_slip(steps: Sequence[str], problem: Problem, key: Key | None = None) -> Fault | None:
    """The first step that is proved false."""
    for at, chain in _numbered(steps, problem):
        if holds(chain) is False or (key and _breaks_algebra(chain, key)):
            return Fault(at, chain)
    return None


def first_fault(steps: Sequence[str], problem: Problem, solution: str = "") -> Fault | None:
    """The first step worth a question. One that only leaves `solution` may yet be sound."""
    chains = _numbered(steps, problem)
    faults = [first_slip(steps, problem), *_changes_of_root(chains)]
    faults += _departures(chains, problem, solution) if solution else ()
    return min(filter(None, faults), key=lambda fault: fault.step, default=None)


def shows_working(text: str, problem: Problem, earlier: str = "") -> bool:
    """Whether it does something with the problem's numbers, as "27, I just know" does not."""
    known = (problem.usable | results_in(earlier)) - {1}
    for chain in chains_in(text, problem.unknowns):
        first = chain.sides[0]
        if chain.unknowns and len(chain.sides) > 1 and not all(map(_is_bare, chain.sides)):
            copied = any(first.compact == given.compact for given in problem.expressions)
            if not copied or len(chain.sides) > 2:
                return True
        for side in chain.sides:
            # Her first steps may have been done in her head.
            rooted = (n in known or follows_from(n, problem.givens, problem) for n in side.numbers)
            if (
                len(side.numbers) > 1
                and (chain.is_calculation or not side.is_plain)
                and any(rooted)
            ):
                return True
    uses_givens = len(numbers_in(text) & problem.givens) >= min(2, len(problem.givens))
    return uses_givens and bool(_OPERATION.search(text))


def follows_from(value: Fraction, start: Set[Fraction], problem: Problem) -> bool:
    """Whether one operation with a given, or a short sum, leads from one of `start` to it."""
    ours = sorted(start)[:_MOST_NUMBERS]
    return value in _reachable(tuple(ours), tuple(sorted(problem.givens)[:_MOST_NUMBERS]))


def recomputed(working: str) -> tuple[list[str], dict[Fraction, Fraction]]:
    """Each calculation done again by code, slips mended and carried on; and what was mended.

    A calculation that has no value gives an empty line.
    """
    lines: list[str] = []
    mended: dict[Fraction, Fraction] = {}
    for chain in calculations_in(working):
        line, value = replay(chain.sides[0], mended)
        claimed = chain.sides[-1].value
        if value is None or claimed is None:
            lines.append("")
            continue
        if holds(chain) is None and line == chain.sides[0].text:
            value = claimed
        if not same(value, claimed):
            mended[claimed] = value
        lines.append(f"{line} = {written(value)}")
    return lines, mended


def replay(
    expression: Expression, changes: dict[Fraction, Fraction]
) -> tuple[str, Fraction | None]:
    """The same calculation on other numbers."""

    def changed(number: re.Match[str]) -> str:
        new = changes.get(Fraction(number[0]))
        return number[0] if new is None else bracketed(written(new))

    line = re.sub(r"\d+(?:\.\d+)?", changed, expression.text)
    return line, chains_in(line)[0].sides[0].value


@lru_cache(maxsize=64)
def _reachable(start: tuple[Fraction, ...], givens: tuple[Fraction, ...]) -> set[Fraction]:
    reached: set[Fraction] = set()
    for a, b in product(start, {*start, *givens}):
        if a and b and a != b:
            reached |= {a + b, abs(a - b), a * b, a * b / 100, a / b, b / a}
            reached.update(*((a + b + c, a - b - c) for c in givens if c not in (a, b)))
    return reached


def _numbered(steps: Sequence[str], problem: Problem) -> list[tuple[int, Chain]]:
    return [
        (at, chain) for at, step in enumerate(steps) for chain in chains_in(step, problem.unknowns)
    ]


def _is_bare(side: Expression) -> bool:
    return side.is_plain or side.text in side.unknowns


def _link_holds(left: Expression, right: Expression) -> bool | None:
    if left.value is None or right.value is None:
        return None
    if same(left.value, right.value) or right.is_rounding_of(left.value):
        return True
    # Pupils run on: 3 + 4 = 7 * 2 = 14.
    if len(right.numbers) > 1 and right.numbers[:1] == (left.value,):
        return True
    # "3 hours = 180 minutes", and "4/7 = 24" for four sevenths of something.
    stands_for = len(left.numbers) == 1 or (left.is_plain and left.value < 1 < right.value)
    converts = (stands_for and "√" not in left.text) or _changes_unit(left, right)
    whole_part = "/" in left.text and right.value in (math.floor(left.value), math.ceil(left.value))
    per_cent = "%" in left.text + right.text and (
        same(left.value, right.value * 100)
        or same(left.value * 100, right.value)
        or _mixes_percentages(left)
    )
    rounds_pi = "π" in left.text and abs(left.value - right.value) < abs(left.value) / 100
    return None if converts or whole_part or per_cent or rounds_pi else False


def _changes_unit(left: Expression, right: Expression) -> bool:
    """As "15 * 20 cents = $3" does."""
    if unit_named(left.unit) == unit_named(right.unit) or not left.value or not right.value:
        return False
    return max(left.value / right.value, right.value / left.value) in _UNIT_RATIOS


def _mixes_percentages(expression: Expression) -> bool:
    """As in 50 + 10% = 55, which is loose but means something true."""
    return 0 < expression.text.count("%") < len(expression.numbers) and "*" not in expression.text


def _breaks_algebra(chain: Chain, key: Key) -> bool:
    """An equation that no solution satisfies, or a rewriting that changes the value."""
    if chain.partial or not chain.unknowns or not chain.unknowns <= key.problem.unknowns:
        return False
    if any(part.expression.unknowns for part in key.parts):
        rewrites = any(given.equals(key.parts[0].expression) for given in key.problem.expressions)
        return rewrites and any(not left.equals(right) for left, right in pairwise(chain.sides))
    if all(map(_is_bare, chain.sides)) or not (solutions := _solutions(key)):
        return False
    return not any(
        all(
            (one := evaluate(left.tree, solution)) is None
            or same(one, evaluate(right.tree, solution))
            for left, right in pairwise(chain.sides)
        )
        for solution in solutions
    )


def _solutions(key: Key) -> list[dict[str, Fraction]]:
    """The key as values of the unknowns, if it does solve the problem's own equations."""
    unknowns = key.problem.unknowns
    values = [
        (part.name, part.expression.value)
        for part in key.parts
        if part.expression.value is not None
    ]
    if len(unknowns) == 1:
        solutions = [dict.fromkeys(unknowns, value) for _, value in values]
    else:
        solutions = [dict(values)]
    equations = [
        c.sides for c in chains_in(key.problem.text, unknowns) if c.unknowns and len(c.sides) > 1
    ]
    return [
        solution
        for solution in solutions
        if equations
        and all(
            same(evaluate(sides[0].tree, solution), evaluate(sides[1].tree, solution))
            for sides in equations
        )
    ]


def _departures(
    chains: list[tuple[int, Chain]], problem: Problem, solution: str
) -> Iterator[Fault]:
    """The steps that hold a number which is neither in the problem nor on the solution's way."""
    expected = problem.usable.union(
        numbers_in(solution),
        *(partial_values(side.tree) for chain in chains_in(solution) for side in chain.sides),
    )
    for at, chain in chains:
        if any(not expected.issuperset(side.numbers) for side in chain.sides):
            yield Fault(at, chain)


def _changes_of_root(chains: list[tuple[int, Chain]]) -> Iterator[Fault]:
    """Where her own equation stops having the solution that it began with."""
    roots = [(at, chain, root) for at, chain in chains if (root := _root(chain)) is not None]
    for (_, before, was), (at, chain, now) in pairwise(roots):
        rounded = chain.sides[-1].is_rounding_of(was)
        if before.unknowns == chain.unknowns and was != now and not rounded:
            yield Fault(at, chain)


def _root(chain: Chain) -> Fraction | None:
    """Of a linear equation in one unknown."""
    if chain.partial or len(chain.sides) < 2 or len(chain.unknowns) != 1:
        return None
    gap: Tree = ("-", chain.sides[0].tree, chain.sides[1].tree)
    a, b, c = (evaluate(gap, dict.fromkeys(chain.unknowns, Fraction(at))) for at in (1, 2, 3))
    if a is None or b is None or c is None or a == b or b - a != c - b:
        return None
    return 1 - a / (b - a)
