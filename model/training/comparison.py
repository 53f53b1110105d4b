"""The candidate beside the model in service, question by question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

import numpy as np

# A fall within this many standard errors may be chance. With a dozen measures, a stricter test
# would refuse most candidates that are just as good.
_ERRORS = 2
_NEGLIGIBLE = 0.01
# A fall this large is refused however few questions show it.
_GRAVE = 0.2


@dataclass(frozen=True)
class Measure:
    """Between 0 and 1, and the higher the better."""

    name: str
    questions: int
    served: float
    candidate: float
    # The standard error of the difference.
    error: float
    is_promise: bool = False

    @property
    def is_worse(self) -> bool:
        allowed = 0 if self.is_promise else min(max(_ERRORS * self.error, _NEGLIGIBLE), _GRAVE)
        return self.served - self.candidate > allowed + 1e-9


def paired(
    name: str, served: Sequence[float], candidate: Sequence[float], *, is_promise: bool = False
) -> Measure:
    moves = [after - before for before, after in zip(served, candidate, strict=True)]
    return Measure(name, len(moves), fmean(served), fmean(candidate), _error(moves), is_promise)


def win_rate(name: str, margins: Sequence[float], length_ratios: Sequence[float]) -> Measure:
    """How often the judge would prefer the candidate's reply, were the two equally long.

    Longer replies win, so the wins are fitted to the log of the ratio of lengths by a logistic
    curve, which is read where the ratio is 1.
    """
    wins = (np.sign(margins) + 1) / 2
    design = np.column_stack([np.ones(len(wins)), np.log(length_ratios)])
    # A weak prior keeps the fit finite when one side always wins.
    prior, weights = np.diag([0.25, 0.1]), np.zeros(2)
    for _ in range(50):
        chances = 1 / (1 + np.exp(-design @ weights))
        curvature = design.T * (chances * (1 - chances)) @ design + prior
        weights += 0.5 * np.linalg.solve(curvature, design.T @ (wins - chances) - prior @ weights)
    rate = 1 / (1 + math.exp(-weights[0]))
    error = rate * (1 - rate) * math.sqrt(np.linalg.inv(curvature)[0, 0])
    return Measure(name, len(wins), 1 - rate, rate, 2 * error)


def table(measures: Sequence[Measure]) -> str:
    lines = [f"{'':44}{'rows':>6}{'served':>9}{'candidate':>11}{'error':>8}"]
    lines += [
        f"{each.name.replace('_', ' '):44}{each.questions:6}{each.served:9.3f}"
        f"{each.candidate:11.3f}{each.error:8.3f}{'  worse' if each.is_worse else ''}"
        for each in measures
    ]
    return "\n".join(lines)


def _error(values: Sequence[float]) -> float:
    return stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0.0
