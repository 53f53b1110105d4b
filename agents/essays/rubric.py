"""A rubric's criteria, and which of Meno's measures speak to each."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from agents.essays.prior import ASPECTS, Aspect, Vector
from agents.essays.scale import Scale
from prompts import Language

# How a criterion that covers several aspects divides its weight, in the order of ASPECTS.
_USUAL_EMPHASIS = np.array([34, 8, 18, 12, 18, 10]) / 100


class Criterion(BaseModel, frozen=True):
    name: str
    aspects: tuple[Aspect, ...]
    weight: float = 1
    # What each level asks for, lowest first.
    levels: tuple[str, ...] = ()

    @classmethod
    def described(cls, name: str, weight: float, levels: Sequence[str], text: str = "") -> Self:
        aspects = aspects_in(name) or aspects_in(" ".join([text, *levels]))
        return cls(name=name, aspects=aspects, weight=weight, levels=tuple(levels))

    def shares(self) -> Vector:
        covered = _USUAL_EMPHASIS * [aspect in self.aspects for aspect in ASPECTS]
        return np.asarray(covered / (covered.sum() or 1))

    def next_level(self, score: float, scale: Scale) -> str:
        """What the level above this score asks for; nothing at the top."""
        reached = round((score - scale.lowest) / scale.span * (len(self.levels) - 1))
        return "".join(self.levels[reached + 1 : reached + 2])


class Rubric(BaseModel, frozen=True):
    criteria: tuple[Criterion, ...]

    def emphasis(self) -> Vector:
        """The weight of each aspect. Teachers go partly by the whole, whatever a rubric says."""
        stated = np.sum([each.weight * each.shares() for each in self.criteria], axis=0)
        return np.asarray((stated / stated.sum() + _USUAL_EMPHASIS) / 2)


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "rubrics.toml").read_text("utf-8"))


def built_in(language: Language) -> tuple[Rubric, Scale]:
    table = _file()[language]
    return Rubric(criteria=table["criteria"]), Scale(**table["scale"])


def aspects_in(text: str) -> tuple[Aspect, ...]:
    # "Sentence structure" is not about paragraphs.
    text = re.sub(r"(?i)(?<=sentence )structure|(?<=句子)结构", "", text)
    return tuple(
        aspect
        for aspect in ASPECTS
        if re.search(rf"(?i)(?<![a-z])(?:{'|'.join(_file()['signs'][aspect].split())})", text)
    )
