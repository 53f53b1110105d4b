"""A marking standard: a scale, a rubric, and whatever a teacher's own marks have taught.

A score depends on the essay and the standard alone, never on the other essays of a batch.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from agents.essays.essay import Essay
from agents.essays.evidence import Evidence
from agents.essays.prior import ASPECTS, Aspect, Vector, prior
from agents.essays.regression import MEANING, PRIOR_SPREAD, WORDING, Regression
from agents.essays.rubric import Rubric, built_in
from agents.essays.scale import Scale
from agents.essays.wording import BUCKETS, likenesses, subject_buckets
from prompts import Language

FEWEST_MARKS = 5
ENOUGH_MARKS = 20
_FOLDS = 10
# Where a task has right answers, what is said counts for more than how. Her marks choose.
_TRUST_IN_TEXT = (0.3, 1, 3, 9)
# In standard deviations. Padding that went unseen cannot earn more than what was seen costs.
_PADDING_COST = 1.5
# Many honest essays have a sentence that says nothing.
_ALLOWED = 0.04
# The prior describes this school year, and a year's progress is about this many deviations.
_TYPICAL_GRADE, _A_YEAR = 9, 0.25


class Score(NamedTuple):
    overall: float
    # By criterion. One that Meno cannot measure, such as handwriting, is missing.
    traits: dict[str, float]
    # In standard deviations above the class, or above a middling essay.
    aspects: dict[Aspect, float]


@dataclass(frozen=True)
class Learned:
    regression: Regression
    meaning: Vector
    wording: NDArray[np.float16]
    # What a subject word is worth, by its bucket.
    ideas: NDArray[np.float16]
    spread: float


class _Stored(BaseModel):
    language: Language
    scale: Scale
    rubric: Rubric
    arrays: str | None


@dataclass(frozen=True)
class Standard:
    language: Language
    scale: Scale
    rubric: Rubric
    learned: Learned | None = None

    @classmethod
    def built_in(cls, language: Language) -> Self:
        rubric, scale = built_in(language)
        return cls(language, scale, rubric)

    @property
    def marks_behind(self) -> int:
        return len(self.learned.regression.pull) if self.learned else 0

    @property
    def spread(self) -> float:
        """A standard deviation of marks. On a scale of points, teachers keep to its upper half."""
        if self.learned:
            return self.learned.spread
        return self.scale.span * (0.12 if self.scale.span >= 20 else 0.19)

    def knows(self, evidence: Evidence) -> bool:
        """Whether a teacher's marks stand behind this essay's score."""
        return self.learned is not None and evidence.essay.language == self.language

    def taught_by(self, marked: Sequence[tuple[Evidence, float]]) -> tuple[Self, list[float]]:
        """The standard of these marks, and what each essay scores when its own mark is held out.

        Marks that are too few, or all alike, teach nothing.
        """
        marks = np.array([mark for _, mark in marked], float)
        if len(marks) < FEWEST_MARKS or marks.min() == marks.max():
            return self, []
        essays = [evidence for evidence, _ in marked]
        worths, ideas = _key_ideas([evidence.essay for evidence in essays])
        measures = np.array(list(map(_with_ideas, essays, worths)))
        meanings = np.array([evidence.meaning for evidence in essays], float)
        likeness = MEANING**2 * meanings @ meanings.T
        likeness += WORDING**2 * likenesses([evidence.wording for evidence in essays])
        basis, emphasis = prior(self.language), self.rubric.emphasis()

        def fit(rows: NDArray[np.bool_], trust: float) -> Regression:
            among = trust * likeness[np.ix_(rows, rows)]
            return Regression.fit(basis, emphasis, measures[rows], among, marks[rows])

        fits = {trust: fit(np.full(len(marks), True), trust) for trust in _TRUST_IN_TEXT}
        trust = min(fits, key=lambda trust: float(fits[trust].surprise) + abs(np.log(trust)))
        regression = fits[trust]
        wording = np.zeros(BUCKETS)
        for evidence, pull in zip(essays, trust * regression.pull, strict=True):
            wording[evidence.wording.buckets] += WORDING**2 * pull * evidence.wording.weights
        meaning = MEANING**2 * trust * regression.pull @ meanings
        spread = float(marks.std(ddof=1))
        learned = Learned(regression, meaning, wording.astype(np.float16), ideas, spread)
        taught = replace(self, learned=learned)

        held_out = np.empty(len(marks))
        folds = np.arange(len(marks)) % (_FOLDS if len(marks) > 100 else len(marks))
        for fold in np.unique(folds):
            unseen, without = folds == fold, fit(folds != fold, trust)
            pull_of_text = trust * likeness[np.ix_(unseen, ~unseen)] @ without.pull
            held_out[unseen] = without.predict(basis, measures[unseen], pull_of_text)
        return taught, list(map(taught._settle, essays, held_out))

    def score(
        self, evidence: Evidence, grade: int | None = None, mark: float | None = None
    ) -> Score:
        """Given the teacher's own `mark`, the traits are placed around it."""
        basis = prior(evidence.essay.language)
        if self.learned and self.knows(evidence):
            learned, (buckets, weights) = self.learned, evidence.wording
            pull = learned.meaning @ evidence.meaning + learned.wording[buckets] @ weights
            worth = learned.ideas[subject_buckets(evidence.essay)].sum(dtype=float)
            measures = _with_ideas(evidence, worth)
            points = learned.regression.predict(basis, measures[None], np.array([pull]))[0]
            aspects = basis.aspects @ (measures - learned.regression.marked.mean(axis=0))
        else:
            aspects = np.minimum(basis.aspects @ evidence.measures, 2.0)
            behind = _A_YEAR * (_TYPICAL_GRADE - min(grade or _TYPICAL_GRADE, 12))
            deviations = self.rubric.emphasis() @ aspects / PRIOR_SPREAD + behind
            middle = self.scale.lowest + self.scale.span * (0.7 if self.scale.span >= 20 else 0.55)
            points = middle + self.spread * deviations

        overall = self._settle(evidence, points) if mark is None else mark
        return Score(
            overall,
            self._traits(evidence, overall, aspects),
            dict(zip(ASPECTS, map(float, aspects), strict=True)),
        )

    def _settle(self, evidence: Evidence, points: float) -> float:
        if not evidence.is_readable:
            return self.scale.lowest
        cost = _PADDING_COST * self.spread * max(0, evidence.essay.share_set_aside() - _ALLOWED)
        return self.scale.nearest(min(float(points), self.scale.highest) - cost)

    def _traits(self, evidence: Evidence, overall: float, aspects: Vector) -> dict[str, float]:
        """Each is the overall score, moved by how far that side stands from the rest."""
        whole = self.rubric.emphasis() @ aspects
        reach = 0.8 * self.spread if evidence.is_readable else 0
        return {
            criterion.name: self.scale.nearest(
                overall + reach * float(np.clip(criterion.shares() @ aspects - whole, -1.5, 1.5))
            )
            for criterion in self.rubric.criteria
            if criterion.aspects
        }

    def dumps(self) -> str:
        arrays = None
        if learned := self.learned:
            buffer = BytesIO()
            np.savez_compressed(
                buffer,
                **vars(learned.regression),
                meaning=learned.meaning,
                wording=learned.wording,
                ideas=learned.ideas,
                spread=learned.spread,
            )
            arrays = b64encode(buffer.getvalue()).decode()
        stored = _Stored(
            language=self.language, scale=self.scale, rubric=self.rubric, arrays=arrays
        )
        return stored.model_dump_json()

    @staticmethod
    def has_learned(text: str) -> bool:
        return _Stored.model_validate_json(text).arrays is not None

    @classmethod
    def loads(cls, text: str, like: Evidence) -> Self:
        """What was learned with other measures or another encoder than `like` has is left out."""
        stored = _Stored.model_validate_json(text)
        learned = None
        if stored.arrays:
            arrays = dict(np.load(BytesIO(b64decode(stored.arrays))))
            meaning, wording, ideas, spread = map(
                arrays.pop, ("meaning", "wording", "ideas", "spread")
            )
            if (meaning.shape, arrays["direction"].shape) == (
                like.meaning.shape,
                like.measures.shape,
            ):
                learned = Learned(Regression(**arrays), meaning, wording, ideas, float(spread))
        return cls(stored.language, stored.scale, stored.rubric, learned)


def _key_ideas(marked: Sequence[Essay]) -> tuple[Vector, NDArray[np.float16]]:
    """The worth of each marked essay's subject words, and of any subject word.

    A word that the class uses is what the task calls for; an essay's own use of it is not counted.
    """
    subjects = list(map(subject_buckets, marked))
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
