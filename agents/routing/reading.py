"""Which skill a message asks for, taken by itself."""

import re
from dataclasses import dataclass
from pathlib import Path

from agents.classifier import Classifier, Scores
from agents.requests import asks_for_quiz, asks_for_summary
from agents.routing.shape import Shape, describe, shape_of
from model.serving.encoders import Embedder

# Each file of examples is named after a skill, but for this one: "why?", "is it 12?", "go on".
REPLY = "reply"
# Past this many words a text is probably a composition, and past the second number surely.
LONG, VERY_LONG = 50, 200

# They are for the tutor to answer.
_HAS_QUESTIONS = re.compile(r"\bi(?: have|'?ve got| got) (?:\w+ ){0,3}questions?\b", re.IGNORECASE)

KINDS = Classifier(Path(__file__).parent / "examples", describe)


@dataclass(frozen=True)
class Reading:
    shape: Shape
    scores: Scores
    # It names what it wants, as "quiz me" does.
    is_explicit: bool = False

    @property
    def ranked(self) -> list[str]:
        return sorted(self.scores, key=self.scores.__getitem__, reverse=True)

    def is_clearly(self, kind: str, margin: float = 0.25) -> bool:
        first, second, *_ = self.ranked
        return first == kind and self.scores[first] - self.scores[second] >= margin


def read(text: str, embedder: Embedder) -> Reading:
    shape = shape_of(text)
    # "Test me: how many are left if..." is an exercise.
    if asks_for_quiz(text) and not (shape.is_word_problem and shape.words < LONG):
        return Reading(shape, {"quiz": 1.0, "qa": 0.0}, is_explicit=True)
    if asks_for_summary(text):
        return Reading(shape, {"summary": 1.0, "qa": 0.0}, is_explicit=True)
    if shape.words >= VERY_LONG * (1.5 if shape.is_word_problem else 1):
        # The encoder reads only the opening, and a composition may open in any way.
        return Reading(shape, {"essay": 1.0, "qa": 0.0})
    scores = KINDS.scores(text, embedder)
    for request in ("quiz", "summary"):
        # A question that is taken for a request goes unanswered, which is the worse mistake.
        scores[request] -= 0.15
    if _HAS_QUESTIONS.search(text):
        scores["quiz"] = 0.0
    if shape.is_word_problem:
        scores["socratic"] += 0.3
    elif shape.asks and not (shape.asks_amount or shape.has_operation or shape.about_self):
        # A science question sets a scene as a word problem does, but wants no number.
        scores["qa"] += 0.15
    if shape.words >= LONG and not (shape.asks or shape.asks_amount or shape.has_options):
        scores["essay"] += 0.5 * (shape.words - LONG) / (VERY_LONG - LONG)
    return Reading(shape, scores)
