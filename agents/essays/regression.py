"""A Gaussian process that starts from the prior and moves as far as a teacher's marks can show.

Twenty marks settle her level, her spread, and whether she leans to content or to accuracy.
Hundreds also settle single measures, how they interact, and the wording that she rewards.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from agents.essays.prior import Prior, Vector

# How far each part may move a score, in standard deviations of her marks.
_LEVEL = 3.0
_TRUST = 0.12
_LEANING = 0.25
_ASPECT = 0.1
_ASPECT_WITHOUT_PRIOR = 0.4
_MEASURE = 0.03
_INTERACTION = 0.5
_NOISE = 0.62
# How closely the prior alone is expected to follow a teacher.
_CORRELATION = 0.8
# Content against grammar and conventions, in the order of ASPECTS.
_LEAN = np.array([1, 0, 0, 0, -1, -0.5])
# The standard deviation of the prior's score within a class.
PRIOR_SPREAD = 0.6
_REACH = 2.5
# Rounding to her scale, and stopping at its ends, takes back a little of the spread.
_OVERSHOOT = 1.05
_FARTHEST = 4.0


@dataclass(frozen=True)
class Regression:
    """From an essay's measures and its likeness to the marked essays, to points of her scale."""

    # The measures of the marked essays, and the prior's weight for each measure.
    marked: Vector
    direction: Vector
    pull: Vector
    # The offset and the factor that give scores the mean and the spread of her marks.
    calibration: Vector
    # The negative log likelihood of the marks, to choose between kernels by.
    surprise: Vector

    @classmethod
    def fit(
        cls, prior: Prior, emphasis: Vector, measures: Vector, likeness: Vector, marks: Vector
    ) -> Self:
        """`likeness` is the part of the kernel that comes from meaning and wording.

        An `emphasis` of zeros starts from no prior, for a teacher whose marks contradict it.
        """
        count = len(marks)
        centred = _centred(measures, measures)
        direction = emphasis @ prior.aspects
        variance = (count * np.var(centred @ direction) + 5 * PRIOR_SPREAD**2) / (count + 5)
        direction *= _CORRELATION / np.sqrt(variance)

        spread = marks.std(ddof=1)
        targets = (marks - marks.mean()) / (spread or 1)
        kernel = _kernel(centred, centred, prior, direction) + likeness
        precision = np.linalg.inv(kernel + _NOISE**2 * np.eye(count))
        pull = precision @ (targets - centred @ direction)
        # A regression hedges towards the mean and a teacher does not, so scores are stretched
        # to her spread. What each marked essay would score unseen shows by how much.
        unseen = targets - pull / np.diag(precision)
        stretch = _OVERSHOOT * spread / max(unseen.std(), 0.4)
        calibration = np.array([marks.mean() - stretch * unseen.mean(), stretch])
        misfit = max(pull @ (targets - centred @ direction), 1e-9)
        surprise = (count * np.log(misfit) - np.linalg.slogdet(precision).logabsdet) / 2
        return cls(measures, direction, pull, calibration, np.asarray(surprise))

    def predict(self, prior: Prior, measures: Vector, pull_of_text: Vector) -> Vector:
        """`pull_of_text` is each essay's likeness to the marked ones, times `pull`."""
        centred, marked = _centred(measures, self.marked), _centred(self.marked, self.marked)
        pulled = _kernel(centred, marked, prior, self.direction) @ self.pull + pull_of_text
        offset, stretch = self.calibration
        return np.asarray(offset + stretch * (centred @ self.direction + pulled))


def _centred(measures: Vector, marked: Vector) -> Vector:
    return np.asarray(np.clip(measures - marked.mean(axis=0), -_FARTHEST, _FARTHEST))


def _kernel(first: Vector, second: Vector, prior: Prior, direction: Vector) -> Vector:
    def straight(measures: Vector) -> Vector:
        aspects = measures @ prior.aspects.T
        leanings = _TRUST * measures @ direction, _LEANING * aspects @ _LEAN
        freedom = _ASPECT if direction.any() else _ASPECT_WITHOUT_PRIOR
        return np.column_stack([*leanings, freedom * aspects, _MEASURE * measures])

    def place(measures: Vector) -> Vector:
        return np.column_stack([measures @ prior.aspects.T, 0.2 * measures]) / _REACH

    here, there = place(first), place(second)
    distances = (here**2).sum(axis=1)[:, None] + (there**2).sum(axis=1) - 2 * here @ there.T
    curved = _INTERACTION**2 * np.exp(-distances / 2)
    return np.asarray(_LEVEL**2 + straight(first) @ straight(second).T + curved)
