"""What a lesson writes in the school's records."""

from enum import StrEnum, auto
from typing import Literal

from pydantic import BaseModel

from prompts import Language, phrase

# Kinds of LearningEvent, whose `about` is the lock's id, or empty if nobody set the problem.
ATTEMPTED = "attempt"
# A lock's progress is counted from these two.
GUESSED = "bare_guess"
FOUND = "found"
SHOWN = "shown_solution"
# Who worded a question: "model", "code", or "replacement" for code in the model's place.
ASKED = "question"

Verdict = Literal["right", "wrong", "unconfirmed"]


class Misconception(StrEnum):
    """Code's best account of a wrong answer. Only the two slips are proved."""

    ARITHMETIC_SLIP = auto()
    ALGEBRA_SLIP = auto()
    WRONG_OPERATION = auto()
    WRONG_QUANTITY = auto()
    UNUSED_QUANTITY = auto()
    STOPPED_EARLY = auto()
    EXTRA_STEP = auto()
    UNIT_OR_SCALE = auto()
    SET_UP = auto()
    NO_WORKING = auto()

    def label(self, language: Language) -> str:
        return phrase(f"misconceptions.{self}", language)


class JudgedAttempt(BaseModel):
    """The details of an ATTEMPTED event. Only a key or algebra makes it right or wrong."""

    problem: str
    verdict: Verdict
    # Her answer as it was read, and her whole message.
    answer: str
    said: str
    # The step of hers that is to blame, if one was found.
    step: str = ""
    misconception: Misconception | None = None
    # How many hints she had had in this lesson before it.
    hints: int = 0
