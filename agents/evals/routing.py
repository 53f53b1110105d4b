"""How often a first message reaches the right skill."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from agents.routing import opening_skills
from agents.routing.reading import read
from model.serving.encoders import Embedder


class Case(BaseModel):
    text: str
    skill: Literal["qa", "socratic", "essay", "support", "quiz", "summary", "small_talk"]


class Report(BaseModel):
    cases: int
    right: int
    accuracy: float
    # For each skill that was expected, how often each was chosen.
    chosen: dict[str, dict[str, int]]


def evaluate(cases: Iterable[Case], embedder: Embedder) -> Report:
    chosen: dict[str, Counter[str]] = {}
    for case in cases:
        chosen.setdefault(case.skill, Counter())[opening_skills(read(case.text, embedder))[0]] += 1
    total = sum(counts.total() for counts in chosen.values())
    right = sum(counts[skill] for skill, counts in chosen.items())
    return Report(
        cases=total,
        right=right,
        accuracy=right / total if total else 0.0,
        chosen={skill: dict(counts.most_common()) for skill, counts in chosen.items()},
    )
