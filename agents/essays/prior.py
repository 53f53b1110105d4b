"""What Meno expects of an essay before any teacher has shown it her marks."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from prompts import Language

Aspect = Literal["content", "paragraphs", "vocabulary", "sentences", "grammar", "conventions"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
Vector = NDArray[np.float64]

# One freak measure must not decide a score.
_FARTHEST = 5.0


@dataclass(frozen=True)
class Prior:
    names: list[str]
    typical: Vector
    spread: Vector
    # A row for each aspect, which averages its measures.
    aspects: Vector

    def standardise(self, measures: dict[str, float]) -> Vector:
        """Each measure in usual distances from the typical. No words at all is the worst case."""
        if not measures:
            return np.asarray(-_FARTHEST * np.sign(self.aspects.sum(axis=0)))
        values = np.array([measures[name] for name in self.names])
        return np.asarray(np.clip((values - self.typical) / self.spread, -_FARTHEST, _FARTHEST))


@cache
def prior(language: Language) -> Prior:
    table = tomllib.loads((files(__package__) / "prior.toml").read_text("utf-8"))
    rows = [
        (aspect, name, row)
        for aspect in ASPECTS
        for name, row in table[aspect].items()
        if language in row
    ]
    typical, spread = np.array([row[language] for _, _, row in rows], float).T
    weights = np.array(
        [[row["weight"] * (of == aspect) for of, _, row in rows] for aspect in ASPECTS]
    )
    aspects = weights / np.abs(weights).sum(axis=1, keepdims=True)
    return Prior([name for _, name, _ in rows], typical, spread, aspects)
