"""The one change that would bring her working to the key, which shows where it went astray.

A change can reach the key by chance, so it chooses a question and never proves a step wrong.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import Literal

from agents.maths.expressions import OPERATIONS, Tree, evaluate
from agents.maths.problem import Problem
from agents.maths.reading import Chain

Change = Literal["drop", "operation", "go_on", "scale", "insert", "swap"]

_MOST_STEPS = 10
_MOST_NUMBERS = 8
_MISTAKEN_FOR = {"+": "-*", "-": "+", "*": "/+", "/": "*"}
_POWERS_OF_TEN = frozenset(map(Fraction, (10, 100, 1000)))


@dataclass(frozen=True)
class Repair:
    change: Change
    # The step to change, where it is one that she wrote.
    chain: Chain | None = None
    # The number to drop, put in or swap for another, and the operation that she did with it.
    number: Fraction | None = None
    sign: str = ""


@dataclass(frozen=True)
class _Step:
    chain: Chain | None
    # An earlier step's result appears in it by that step's name.
    tree: Tree


# A repair, the name of the step that it changes, and what that step becomes.
_Trial = tuple[Repair, str, Tree]


def find_repair(
    chains: Sequence[Chain], answer: Fraction, key: Fraction, problem: Problem
) -> Repair | None:
    written = {number for chain in chains for side in chain.sides for number in side.numbers}
    working = _Working(_steps_to(answer, chains, problem), problem, frozenset(written))
    for repair, name, tree in working.trials():
        if _values(working.steps | {name: _Step(None, tree)}).get(working.last) == key:
            return repair
    return None


@dataclass(frozen=True)
class _Working:
    steps: dict[str, _Step]
    problem: Problem
    written: frozenset[Fraction]

    def trials(self) -> Iterator[_Trial]:
        """Those least likely to reach the key by chance come first."""
        yield from self._drops()
        yield from self._other_operations()
        yield from self._further_steps()
        yield from self._swaps()
        yield from self._insertions()

    @property
    def last(self) -> str:
        return next(reversed(self.steps))

    @cached_property
    def values(self) -> dict[str, Fraction]:
        return _values(self.steps)

    @cached_property
    def parts(self) -> list[tuple[str, _Step, tuple[int, ...], Tree]]:
        """Latest first: of two equal changes, the later leaves more of her working standing."""
        steps = reversed(self.steps.items())
        return [(name, step, *part) for name, step in steps for part in _parts(step.tree)]

    @cached_property
    def unused(self) -> list[Fraction]:
        used = {part for *_, part in self.parts}
        # A half is used by dividing by 2, and 20% as 80%.
        return [
            given
            for given in _quantities(self.problem)
            if given not in used
            and (given > 1 or self.written.isdisjoint({1 / given, 1 - given, 1 + given}))
        ]

    def _drops(self) -> Iterator[_Trial]:
        for name, step, path, part in self.parts:
            if isinstance(part, tuple) and step.chain and part[0] in OPERATIONS:
                sign, left, right = part
                for kept, dropped in [(left, right), (right, left)][: 1 + (sign in "+*")]:
                    repair = Repair("drop", step.chain, evaluate(dropped, self.values), sign)
                    yield repair, name, _replaced(step.tree, path, kept)

    def _other_operations(self) -> Iterator[_Trial]:
        for name, step, path, part in self.parts:
            if isinstance(part, tuple):
                sign, left, right = part
                repair = Repair("operation", step.chain, evaluate(right, self.values), sign)
                for other in _MISTAKEN_FOR.get(sign, ""):
                    yield repair, name, _replaced(step.tree, path, (other, left, right))

    def _further_steps(self) -> Iterator[_Trial]:
        end = self.steps[self.last].tree
        for number in self.unused:
            for tree in _joined(end, number):
                yield Repair("go_on", number=number), self.last, tree
        if isinstance(end, tuple) and end[0] in "+-":
            # Once more, as when one of two tickets is paid for.
            yield Repair("go_on"), self.last, (end[0], end, end[2])
        for size in sorted((_POWERS_OF_TEN | self.problem.unit_sizes) - self.problem.givens):
            for sign in "*/":
                yield Repair("scale"), self.last, (sign, end, size)

    def _swaps(self) -> Iterator[_Trial]:
        for name, step, path, part in self.parts:
            if step.chain and not isinstance(part, tuple):
                repair = Repair("swap", step.chain, evaluate(part, self.values))
                for other in self._confused_with(part, name):
                    yield repair, name, _replaced(step.tree, path, other)

    def _confused_with(self, leaf: Fraction | str, within: str) -> Iterator[Tree]:
        """What she left out, the same amount before or after a step, or a count that is one out."""
        step = self.steps[within]
        yield from self.unused
        if leaf in self.steps:
            yield from _leaves(self.steps[str(leaf)].tree)
        # A share may be taken of the whole when it should be of what is left.
        if any(isinstance(part, Fraction) and 0 < part < 1 for part in _leaves(step.tree)):
            earlier = list(self.steps)[: list(self.steps).index(within)]
            yield from (name for name in earlier if leaf in _leaves(self.steps[name].tree))
        if isinstance(leaf, Fraction) and leaf not in _quantities(self.problem):
            yield from (leaf + 1, leaf - 1, *_quantities(self.problem))

    def _insertions(self) -> Iterator[_Trial]:
        for name, step, path, part in self.parts:
            for number in self.unused:
                for tree in _joined(part, number):
                    yield Repair("insert", number=number), name, _replaced(step.tree, path, tree)


def _steps_to(answer: Fraction, chains: Sequence[Chain], problem: Problem) -> dict[str, _Step]:
    """The steps that her answer rests on, in order."""
    steps: dict[str, _Step] = {}
    names: dict[Fraction, str] = {}
    last = None
    for at, chain in enumerate(chains):
        sums = [side for side in chain.sides if len(side.numbers) > 1 and not side.unknowns]
        if chain.partial or not sums or (sums[0].is_plain and len(chain.sides) == 1):
            continue
        if (value := sums[0].value) is None or len(sums[0].numbers) > _MOST_NUMBERS:
            continue
        steps[str(at)] = _Step(chain, _linked(sums[0].tree, names, problem))
        last = str(at) if value == answer else last
        if value not in problem.givens:
            names[value] = str(at)
    needed = {last}
    for name in reversed(steps):
        if name in needed:
            needed.update(leaf for leaf in _leaves(steps[name].tree) if isinstance(leaf, str))
    if last is None or len(needed) > _MOST_STEPS:
        return {"answer": _Step(None, _done_in_her_head(answer, problem))}
    return {name: step for name, step in steps.items() if name in needed}


def _done_in_her_head(answer: Fraction, problem: Problem) -> Tree:
    pairs = permutations(_quantities(problem), 2)
    sums: Iterator[Tree] = ((sign, a, b) for a, b in pairs for sign in OPERATIONS)
    return next((tree for tree in sums if evaluate(tree, {}) == answer), answer)


def _linked(tree: Tree, names: dict[Fraction, str], problem: Problem) -> Tree:
    if not isinstance(tree, tuple):
        return names.get(tree, tree) if isinstance(tree, Fraction) else tree
    value = evaluate(tree, {})
    # 20% and 3/4 are single quantities.
    if tree[0] == "/" and value is not None and value < 1 and value in problem.usable:
        return value
    return tree[0], _linked(tree[1], names, problem), _linked(tree[2], names, problem)


def _values(steps: dict[str, _Step]) -> dict[str, Fraction]:
    values: dict[str, Fraction] = {}
    for name, step in steps.items():
        if (value := evaluate(step.tree, values)) is not None:
            values[name] = value
    return values


def _quantities(problem: Problem) -> list[Fraction]:
    stated = (found.value for found in problem.expressions if found.is_plain)
    return list(dict.fromkeys(value for value in stated if value and value != 1))[:_MOST_NUMBERS]


def _joined(tree: Tree, number: Fraction) -> Iterator[Tree]:
    yield from ((sign, tree, number) for sign in OPERATIONS)
    yield from ((sign, number, tree) for sign in "-/")


def _parts(tree: Tree, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Tree]]:
    yield path, tree
    if isinstance(tree, tuple):
        yield from _parts(tree[1], (*path, 1))
        yield from _parts(tree[2], (*path, 2))


def _leaves(tree: Tree) -> list[Fraction | str]:
    return [part for _, part in _parts(tree) if not isinstance(part, tuple)]


def _replaced(tree: Tree, path: Sequence[int], new: Tree) -> Tree:
    if not path or not isinstance(tree, tuple):
        return new
    sign, left, right = tree
    if path[0] == 1:
        return sign, _replaced(left, path[1:], new), right
    return sign, left, _replaced(right, path[1:], new)
