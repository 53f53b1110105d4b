"""A multiple-choice question, as it is made, stored, edited and printed."""

import random
from dataclasses import dataclass, replace
from typing import Self

from agents.outcome import Source
from prompts import Language, detect_language

# A Telegram quiz poll holds this much, and so does a pupil's attention.
LONGEST_STEM = 300
LONGEST_OPTION = 100
FEWEST_OPTIONS, MOST_OPTIONS = 2, 6
LETTERS = "ABCDEF"
BLANK = "_____"


@dataclass(frozen=True)
class Question:
    """All of it is plain text, not markup. `answer` is the key's index among the options."""

    stem: str
    options: tuple[str, ...]
    answer: int
    rationale: str
    source: Source

    @property
    def key(self) -> str:
        return self.options[self.answer]

    @property
    def distractors(self) -> tuple[str, ...]:
        return self.options[: self.answer] + self.options[self.answer + 1 :]

    @property
    def language(self) -> Language:
        return detect_language(self.stem)

    def shuffled(self, chance: random.Random) -> Self:
        order = chance.sample(range(len(self.options)), len(self.options))
        options = tuple(self.options[place] for place in order)
        return replace(self, options=options, answer=order.index(self.answer))


@dataclass(frozen=True)
class OpenQuestion:
    """One without options. `answers` are those that came with it, if any."""

    stem: str
    answers: tuple[str, ...]
    source: Source

    @property
    def language(self) -> Language:
        return detect_language(self.stem)
