"""A marking standard: a scale, a rubric, and whatever a teacher's own marks have taught.

A score depends on the essay and the standard alone, never on the other essays of a batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from agents.essays.evidence import Evidence
from agents.essays.learning import Learned, learn
from agents.essays.prior import ASPECTS, Aspect, Vector, prior
from agents.essays.regression import PRIOR_SPREAD
from agents.essays.rubric import Rubric, built_in
from agents.essays.scale import Scale
from prompts import Language

FEWEST_MARKS = 5
ENOUGH_MARKS = 20
# In standard deviations. The cost of padding that was seen offsets any that was not.
_PADDING_COST, _MOST_COST = 2.5, 0.35
_INSTRUCTION_COST = 0.25
# Many honest essays have a sentence that says nothing.
_ALLOWED = 0.05
# The prior describes this school year, and a year's progress is about this many deviations.
_TYPICAL_GRADE, _A_YEAR = 9, 0.25
# In deviations: 30 of 100, below which no teacher marks an honest attempt.
_LOWEST_ESTIMATE = -3.3


class Score(NamedTuple):
    overall: float
    # By criterion. One that Meno cannot measure, such as handwriting, is missing.
    traits: dict[str, float]
    # In standard deviations above the class, or above a middling essay.
    aspects: dict[Aspect, float]


class _Stored(BaseModel):
    language: Language
    scale: Scale
    rubric: Rubric
    learned: str | None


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
        in_its_language = evidence.essay.language == self.language
        return self.learned is not None and in_its_language and self.learned.can_score(evidence)

    @property
    def weighs_style(self) -> bool:
        return self.learned is not None and self.learned.style.size > 0

    def taught_by(self, marked: Sequence[tuple[Evidence, float]]) -> tuple[Self, list[float]]:
        """The standard of these marks, and what each essay scores when its own mark is held out.

        Marks that are too few, or all alike, teach nothing.
        """
        marks = np.array([mark for _, mark in marked], float)
        if len(marks) < FEWEST_MARKS or marks.min() == marks.max():
            return self, []
        essays = [evidence for evidence, _ in marked]
        learned, held_out = learn(essays, marks, self.rubric.emphasis())
        taught = replace(self, learned=learned)
        return taught, list(map(taught._settle, essays, held_out))

    def score(
        self, evidence: Evidence, grade: int | None = None, mark: float | None = None
    ) -> Score:
        """Given the teacher's own `mark`, the traits are placed around it."""
        basis = prior(evidence.essay.language)
        if self.learned and self.knows(evidence):
            points = self.learned.points(evidence)
            usual = self.learned.regression.marked.mean(axis=0)
            aspects = basis.aspects @ (self.learned.measures(evidence) - usual)
        else:
            aspects = np.minimum(basis.aspects @ evidence.measures, 2.0)
            behind = _A_YEAR * (_TYPICAL_GRADE - min(grade or _TYPICAL_GRADE, 12))
            deviations = float(self.rubric.emphasis() @ aspects) / PRIOR_SPREAD + behind
            middle = self.scale.lowest + self.scale.span * (0.7 if self.scale.span >= 20 else 0.55)
            points = middle + self.spread * max(deviations, _LOWEST_ESTIMATE)

        overall = self._settle(evidence, points) if mark is None else mark
        return Score(
            overall,
            self._traits(evidence, overall, aspects),
            dict(zip(ASPECTS, map(float, aspects), strict=True)),
        )

    def _settle(self, evidence: Evidence, points: float) -> float:
        if not evidence.is_readable:
            return self.scale.lowest
        essay = evidence.essay
        # No repeat goes unseen, and a weak writer makes them honestly.
        share = essay.share_set_aside() - 0.7 * essay.share_set_aside("repeat")
        cost = min(_MOST_COST, _PADDING_COST * max(0, share - _ALLOWED))
        cost += _INSTRUCTION_COST * bool(essay.share_set_aside("instruction"))
        return self.scale.nearest(min(float(points), self.scale.highest) - cost * self.spread)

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
        packed = self.learned.pack() if self.learned else None
        return _Stored(**vars(self) | {"learned": packed}).model_dump_json()

    @staticmethod
    def has_learned(text: str) -> bool:
        return _Stored.model_validate_json(text).learned is not None

    @classmethod
    def loads(cls, text: str, like: Evidence) -> Self:
        stored = _Stored.model_validate_json(text)
        learned = Learned.unpack(stored.learned, like) if stored.learned else None
        return cls(stored.language, stored.scale, stored.rubric, learned)
