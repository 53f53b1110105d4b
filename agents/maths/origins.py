"""Whether a number can have come from the problem's, or only from a guess at its answer."""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction

from agents.maths.expressions import Expression, Tree
from agents.maths.problem import Problem
from agents.maths.reading import Chain
from agents.maths.steps import follows_from

# What a pupil may multiply or divide by, though the problem does not give it.
_CONSTANTS = "16 24 30 52 60 100 365 1000 3600 10000 0.01 0.1 0.25 0.5 3.14 3.6 9.8 9.81"
_FACTORS = frozenset(map(Fraction, range(13))).union(map(Fraction, _CONSTANTS.split()))
_ANGLES = frozenset(map(Fraction, (90, 180, 360)))


def is_made_to_fit(answer: Fraction, chains: Sequence[Chain], problem: Problem) -> bool:
    """As 3 + 25 = 28 and 28 x 3 = 84, 84 / 3 = 28 are, which would let her try any number."""
    # 20% is used as 0.8 and 1.2 too, and as 80% and 120%.
    shares = {share for part in problem.usable if part < 1 for share in (1 - part, 1 + part)}
    known = {*problem.usable, *_ANGLES, *shares, *(100 * share for share in shares)}
    sound: dict[Fraction, bool] = {}
    for step in _sums(chains):
        if step.value is None:
            continue
        is_circular = answer in step.numbers and answer not in known
        sound[step.value] = not is_circular and _is_accounted_for(step, known, problem)
        if sound[step.value]:
            known.add(step.value)
    # The last step may have been done in her head.
    return bool(sound) and not sound.get(answer, sound[next(reversed(sound))])


def is_later_step(numbers: Set[Fraction], problem: Problem) -> bool:
    """Each is at most a step from the givens; or one is two steps away, and another is given."""
    givens = problem.givens
    far = [n for n in numbers - problem.usable if not follows_from(n, givens, problem)]
    if len(far) != 1 or len(givens) < 3 or numbers.isdisjoint(problem.usable - {1}):
        return not far
    (value,) = far
    before = (n for g in givens if g for n in (value + g, abs(value - g), value * g, value / g))
    return any(follows_from(number, givens, problem) for number in before)


def _sums(chains: Sequence[Chain]) -> Iterator[Expression]:
    for chain in chains:
        for side in chain.sides:
            # 24/4 is a sum where a result follows it.
            is_worked = not side.is_plain or side is not chain.sides[-1]
            if len(side.numbers) > 1 and is_worked:
                yield side


def _is_accounted_for(step: Expression, known: Set[Fraction], problem: Problem) -> bool:
    strange = {n for n in set(step.numbers) - known if not follows_from(n, problem.givens, problem)}
    return strange != set(step.numbers) and strange <= _FACTORS.difference(_added(step.tree))


def _added(tree: Tree) -> Iterator[Tree]:
    if isinstance(tree, tuple):
        for side in tree[1:]:
            if isinstance(side, tuple):
                yield from _added(side)
            elif tree[0] in "+-":
                yield side
