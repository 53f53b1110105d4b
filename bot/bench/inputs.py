"""What the bench's pupils say, and what their school holds, at one size or ten times it."""

import random
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from agents.evals.questions import BUILT_IN, QuestionSet, evenly
from agents.outcome import Source
from agents.quizzes.question import Question
from agents.text import split_sentences
from model.data.jsonl import read_rows

T = TypeVar("T")

COURSE = "course.md"
SIZES = {"small": 1, "large": 10}
# At the small size. Ten times the problems is as many as a class may have.
PASSAGES, LOCKED, UNLOCKED, CORRECTIONS, QUIZ_QUESTIONS, PUPILS = 10, 20, 10, 10, 5, 30
QUERIES, ESSAYS, ROWS = 2, 6, 30
# One for rehearsal, and one for each interface, so that no turn finds its work in a cache.
VARIANTS = 6
# Twenty of them must fit in a message.
_PARAGRAPH_CHARACTERS = 950


class Problem(BaseModel):
    problem: str
    student_solution: str


@cache
def written(name: str) -> list[str]:
    lists = tomllib.loads(Path(__file__).with_name("inputs.toml").read_text("utf-8"))
    return list(lists[name])


def run_of(items: Sequence[T], start: int, count: int) -> list[T]:
    return list(islice(cycle(items), start, start + count))


@dataclass(frozen=True)
class Inputs:
    source: QuestionSet
    scale: int

    @cached_property
    def answered(self) -> list[tuple[str, str]]:
        """Questions, each with the passage that answers it."""
        passages = {str(passage.id): passage.text for passage in self.source.passages}
        pairs = []
        for row in evenly(self.source.rows, VARIANTS):
            own = [part if isinstance(part, str) else part[0] for part in row.positive]
            pairs.append((row.question, passages.get(str(row.passage_id), "".join(own[:1]))))
        return run_of(pairs, 0, VARIANTS)

    @cached_property
    def library(self) -> list[str]:
        known = [text for _, text in self.answered] + [each.text for each in self.source.passages]
        count = PASSAGES * self.scale
        return [*filter(None, dict.fromkeys(known)), *self.remixed(count, 6)][:count]

    @cached_property
    def problems(self) -> list[Problem]:
        return list(read_rows(BUILT_IN.with_name("problems.jsonl"), Problem))

    def remixed(self, count: int, sentences: int) -> list[str]:
        """As many different texts as are needed, from the sentences of a few."""
        pool = [each.strip() for essay in written("essays") for each in split_sentences(essay)]
        chance = random.Random(0)
        return [" ".join(chance.sample(pool, sentences)) for _ in range(count)]

    def essay(self, variant: int) -> str:
        return self._prose([*written("essays"), *self.library], variant, 1)

    def article(self, variant: int) -> str:
        return self._prose(self.library, variant, 2)

    def working(self, variant: int) -> str:
        steps = [f"I also tried {number} + 7 = {number + 7}." for number in range(1, self.scale)]
        return "\n".join([*steps, self.problems[variant].student_solution])

    def worry(self, variant: int) -> str:
        return " ".join(run_of(written("worries"), variant, self.scale))

    def queries(self) -> list[str]:
        own = [row.question for row in self.source.rows]
        return [*own, *written("unsourced"), *dict(self.corrections())][: QUERIES * self.scale]

    def set_problems(self) -> list[str]:
        count = (UNLOCKED + LOCKED) * self.scale
        wordings = run_of(written("set_problems"), 0, count)
        return [
            f"{wording.format(101 + place, 23)}\nAnswer: {(101 + place) * 23}"
            for place, wording in enumerate(wordings)
        ]

    def corrections(self) -> list[tuple[str, str]]:
        asked = [(q, club) for q in written("club_questions") for club in written("clubs")]
        return [
            (question.format(club), f"See the {club} club's notice in the hall.")
            for question, club in asked[: CORRECTIONS * self.scale]
        ]

    def quiz(self) -> list[Question]:
        return [
            Question(
                f"How many legs do {count} spiders have?",
                tuple(str(count * legs) for legs in (6, 8, 10, 12)),
                1,
                "A spider has eight legs.",
                Source("spiders", "", "A spider has eight legs."),
            )
            for count in range(211, 211 + QUIZ_QUESTIONS * self.scale)
        ]

    def _prose(self, paragraphs: Sequence[str], variant: int, usual: int) -> str:
        chosen = run_of(paragraphs, variant, usual * self.scale)
        return "\n\n".join(each[:_PARAGRAPH_CHARACTERS] for each in chosen)
