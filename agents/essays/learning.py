"""What a teacher's marks teach: enough to score an essay without the essays that she marked."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from itertools import product, starmap
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from agents.essays.evidence import Evidence
from agents.essays.prior import Vector, prior
from agents.essays.regression import Regression
from agents.essays.style import is_worth_reading
from agents.essays.wording import BUCKETS, likenesses, subject_buckets

# How far each may move a score, in standard deviations of her marks.
_MEANING, _WORDING = 0.2, 0.65
# Where a task has right answers, what is said counts for more than how. Her marks choose.
_TRUST_IN_TEXT = (0.3, 1, 3, 9)
# The same for style, which tells most of a learner's English. The first is tried first.
_TRUST_IN_STYLE = (0.15, 0.04, 0.4)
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
    # Two rows, the usual style and the worth of each departure from it; empty if it is not read.
    style: Vector

    def can_score(self, evidence: Evidence) -> bool:
        """Not without the style that it was learned with."""
        return not self.style.size or self.style[0].shape == evidence.style.shape

    def measures(self, evidence: Evidence) -> Vector:
        return _with_ideas(evidence, self.ideas[subject_buckets(evidence.essay)].sum(dtype=float))

    def points(self, evidence: Evidence) -> float:
        """On her scale, before rounding."""
        buckets, weights = evidence.wording
        pull = self.meaning @ evidence.meaning + self.wording[buckets] @ weights
        if self.style.size:
            usual, worth = self.style
            pull += worth @ (evidence.style - usual)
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
        own = ("meaning", "wording", "ideas", "spread", "style")
        meaning, wording, ideas, spread, style = map(arrays.pop, own)
        if (meaning.shape, arrays["direction"].shape) != (like.meaning.shape, like.measures.shape):
            return None
        return cls(Regression(**arrays), meaning, wording, ideas, float(spread), style)


class _Trust(NamedTuple):
    text: float
    prior: bool
    style: float = _TRUST_IN_STYLE[0]


def learn(essays: Sequence[Evidence], marks: Vector, emphasis: Vector) -> tuple[Learned, Vector]:
    """Also the points of each essay when its own mark is held out."""
    language = essays[0].essay.language
    basis = prior(language)
    worths, ideas = _key_ideas(essays)
    measures = np.array(list(map(_with_ideas, essays, worths)))
    meanings = np.array([evidence.meaning for evidence in essays], float)
    in_text = _MEANING**2 * meanings @ meanings.T
    in_text += _WORDING**2 * likenesses([evidence.wording for evidence in essays])
    with_style = is_worth_reading(language, len(marks))
    styles = np.array([evidence.style if with_style else () for evidence in essays], float)
    departures = styles - styles.mean(axis=0)
    unit = len(marks) / ((departures**2).sum() or 1)
    in_style = unit * departures @ departures.T

    def likeness(trust: _Trust, rows: NDArray[np.bool_], to: NDArray[np.bool_]) -> Vector:
        pairs = np.ix_(rows, to)
        return np.asarray(trust.text * in_text[pairs] + trust.style * in_style[pairs])

    def fit(trust: _Trust, rows: NDArray[np.bool_]) -> Regression:
        among = likeness(trust, rows, rows)
        return Regression.fit(basis, emphasis * trust.prior, measures[rows], among, marks[rows])

    @cache
    def fit_to_all(trust: _Trust) -> Regression:
        return fit(trust, np.full(len(marks), True))

    def cost(trust: _Trust) -> float:
        unlikely = abs(np.log(trust.text)) - _FAITH_IN_PRIOR * trust.prior
        return float(fit_to_all(trust).surprise + unlikely)

    trust = min(starmap(_Trust, product(_TRUST_IN_TEXT, (True, False))), key=cost)
    trust = min([trust._replace(style=style) for style in _TRUST_IN_STYLE], key=cost)
    held_out = np.empty(len(marks))
    folds = np.arange(len(marks)) % (_FOLDS if len(marks) > 100 else len(marks))
    for fold in np.unique(folds):
        unseen, without = folds == fold, fit(trust, folds != fold)
        pull_of_text = likeness(trust, unseen, ~unseen) @ without.pull
        held_out[unseen] = without.predict(basis, measures[unseen], pull_of_text)

    regression = fit_to_all(trust)
    pulls, wording = trust.text * regression.pull, np.zeros(BUCKETS)
    for evidence, pull in zip(essays, pulls, strict=True):
        wording[evidence.wording.buckets] += _WORDING**2 * pull * evidence.wording.weights
    learned = Learned(
        regression,
        meaning=_MEANING**2 * pulls @ meanings,
        wording=wording.astype(np.float16),
        ideas=ideas,
        spread=float(marks.std(ddof=1)),
        style=np.array([styles.mean(axis=0), trust.style * unit * regression.pull @ departures]),
    )
    return learned, held_out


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
