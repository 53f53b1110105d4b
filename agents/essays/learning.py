"""What a teacher's marks teach: enough to score an essay without the essays that she marked."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agents.essays.evidence import Evidence
from agents.essays.prior import Vector, prior
from agents.essays.regression import Regression
from agents.essays.wording import BUCKETS, likenesses, subject_buckets

# How far each may move a score, in standard deviations of her marks.
_MEANING, _WORDING = 0.2, 0.65
# Where a task has right answers, what is said counts for more than how. Her marks choose.
_TRUST_IN_TEXT = (0.3, 1, 3, 9)
# In nats: how much better her marks must fit without the prior before it is dropped.
_FAITH_IN_PRIOR = 3.0
_FOLDS = 10


@dataclass(frozen=True)
class Learned:
    regression: Regression
    meaning: Vector
    wording: NDArray[np.float16]
    # What a subject word is worth, by its bucket.
    ideas: NDArray[np.float16]
    spread: float

    def measures(self, evidence: Evidence) -> Vector:
        return _with_ideas(evidence, self.ideas[subject_buckets(evidence.essay)].sum(dtype=float))

    def points(self, evidence: Evidence) -> float:
        """On her scale, before rounding."""
        buckets, weights = evidence.wording
        pull = self.meaning @ evidence.meaning + self.wording[buckets] @ weights
        basis, measures = prior(evidence.essay.language), self.measures(evidence)
        return float(self.regression.predict(basis, measures[None], np.array([pull]))[0])

    def pack(self) -> str:
        arrays = vars(self.regression) | vars(self)
        del arrays["regression"]
        buffer = BytesIO()
        np.savez_compressed(buffer, **arrays)
        return b64encode(buffer.getvalue()).decode()

    @classmethod
    def unpack(cls, packed: str, like: Evidence) -> Self | None:
        """None if it was learned with other measures or another encoder than `like` has."""
        arrays = dict(np.load(BytesIO(b64decode(packed))))
        meaning, wording, ideas, spread = map(arrays.pop, ("meaning", "wording", "ideas", "spread"))
        if (meaning.shape, arrays["direction"].shape) != (like.meaning.shape, like.measures.shape):
            return None
        return cls(Regression(**arrays), meaning, wording, ideas, float(spread))


def learn(essays: Sequence[Evidence], marks: Vector, emphasis: Vector) -> tuple[Learned, Vector]:
    """Also the points of each essay when its own mark is held out."""
    basis = prior(essays[0].essay.language)
    worths, ideas = _key_ideas(essays)
    measures = np.array(list(map(_with_ideas, essays, worths)))
    meanings = np.array([evidence.meaning for evidence in essays], float)
    likeness = _MEANING**2 * meanings @ meanings.T
    likeness += _WORDING**2 * likenesses([evidence.wording for evidence in essays])

    def fit(rows: NDArray[np.bool_], trust: float, agrees: bool) -> Regression:
        among = trust * likeness[np.ix_(rows, rows)]
        return Regression.fit(basis, emphasis * agrees, measures[rows], among, marks[rows])

    everyone = np.full(len(marks), True)
    fits = {choice: fit(everyone, *choice) for choice in product(_TRUST_IN_TEXT, (True, False))}

    def cost(choice: tuple[float, bool]) -> float:
        trust, agrees = choice
        return float(fits[choice].surprise + abs(np.log(trust)) - _FAITH_IN_PRIOR * agrees)

    trust, agrees = min(fits, key=cost)
    held_out = np.empty(len(marks))
    folds = np.arange(len(marks)) % (_FOLDS if len(marks) > 100 else len(marks))
    for fold in np.unique(folds):
        unseen, without = folds == fold, fit(folds != fold, trust, agrees)
        pull_of_text = trust * likeness[np.ix_(unseen, ~unseen)] @ without.pull
        held_out[unseen] = without.predict(basis, measures[unseen], pull_of_text)

    regression = fits[trust, agrees]
    pulls, wording = trust * regression.pull, np.zeros(BUCKETS)
    for evidence, pull in zip(essays, pulls, strict=True):
        wording[evidence.wording.buckets] += _WORDING**2 * pull * evidence.wording.weights
    meaning, spread = _MEANING**2 * pulls @ meanings, float(marks.std(ddof=1))
    return Learned(regression, meaning, wording.astype(np.float16), ideas, spread), held_out


def _key_ideas(marked: Sequence[Evidence]) -> tuple[Vector, NDArray[np.float16]]:
    """The worth of each marked essay's subject words, and of any subject word.

    A word that the class uses is what the task calls for; an essay's own use of it is not counted.
    """
    subjects = [subject_buckets(evidence.essay) for evidence in marked]
    users = np.bincount(np.concatenate(subjects), minlength=BUCKETS)
    worths = np.array([np.sqrt(users[own] - 1).sum() for own in subjects])
    # So that the average word is worth one, as every word is without marks.
    unit = sum(map(len, subjects)) / (worths.sum() or 1)
    return worths * unit, (np.sqrt(users) * unit).astype(np.float16)


def _with_ideas(evidence: Evidence, worth: float) -> Vector:
    basis, measures = prior(evidence.essay.language), evidence.measures.copy()
    at = basis.names.index("ideas")
    measures[at] = (np.sqrt(worth) - basis.typical[at]) / basis.spread[at]
    return measures
