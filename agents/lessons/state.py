"""How far a lesson has got. A teacher's key is never stored here; it is looked up each turn."""

from typing import ClassVar, Literal

from pydantic import BaseModel, Field

from agents.conversation import Memory
from agents.maths.keys import Key, read_key
from agents.maths.problem import read_problem
from agents.outcome import Source
from agents.turn import Lock, Turn

# Bare guesses that get a verdict.
FREE_GUESSES = 2

_KEPT_MESSAGES = 6
_KEPT_CHARACTERS = 1500
_KEPT_QUESTIONS = 60


class Step(BaseModel):
    calculation: str
    # What the result is, in the model's words.
    meaning: str = ""


class Plan(BaseModel):
    steps: list[Step] = []
    answer: str = ""
    # Algebra's plan is proved. The model's is a belief, which never gives a verdict.
    proved: bool = False

    @property
    def text(self) -> str:
        return "\n".join(step.calculation for step in self.steps)


class Lesson(Memory):
    key: ClassVar[str] = "lesson"

    problem: str
    stage: Literal["solving", "explaining", "over"] = "solving"
    # The set problem that this is, or may be a rewording of. Only the first may use its key.
    lock_id: str | None = None
    keyed: bool = False
    plan: Plan | None = None
    passage: Source | None = None
    # Set until she has replied to what was read from her photo.
    may_be_misread: bool = False
    rung: int = 0
    hints: int = 0
    attempts: int = 0
    bare_guesses: int = 0
    # A guess that waits for its working.
    held_guess: str = ""
    # How many questions had been asked when she was last pointed to her teacher.
    offered_teacher_at: int | None = None
    asked_again_to_explain: bool = False
    said: list[str] = Field(default_factory=list)
    asked: list[str] = Field(default_factory=list)
    # What the model has been told to ask about, so that it is not told so twice.
    probed: list[str] = Field(default_factory=list)

    @property
    def question(self) -> str:
        return self.asked[-1]

    @property
    def set_as(self) -> str:
        """The lock that her work counts for. A problem that is only akin to one has none."""
        return (self.keyed and self.lock_id) or ""

    def lock(self, turn: Turn) -> Lock | None:
        return next((lock for lock in turn.locks if lock.id == self.lock_id), None)

    def proof(self, turn: Turn) -> Key | None:
        """The key that may give a verdict: the teacher's, or algebra's."""
        if self.keyed and (lock := self.lock(turn)):
            return read_key(lock.answer, read_problem(self.problem))
        return self.belief if self.plan and self.plan.proved else None

    @property
    def belief(self) -> Key | None:
        if not self.plan or not self.plan.answer:
            return None
        return read_key(self.plan.answer, read_problem(self.problem))

    def hear(self, text: str) -> None:
        self.said = [*self.said, text[-_KEPT_CHARACTERS:]][-_KEPT_MESSAGES:]

    def ask(self, question: str) -> None:
        self.asked = [*self.asked, question][-_KEPT_QUESTIONS:]


def open_lesson(turn: Turn) -> Lesson | None:
    lesson = turn.conversation.recall(Lesson)
    return lesson if lesson and lesson.stage != "over" else None
