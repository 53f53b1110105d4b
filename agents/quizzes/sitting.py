"""A pupil's way through a quiz, and what the school must supply for it."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from pydantic import BaseModel

from agents.conversation import Conversation, Memory
from agents.outcome import Source
from agents.quizzes.question import Question
from prompts import Language

# The kind of LearningEvent whose details are an `Answered`.
ANSWERED = "quiz_answer"
# A question that she has turned from keeps its key for this long.
SECRET_SECONDS = 3600


@dataclass(frozen=True)
class Item:
    """A question as it stands for this pupil now."""

    question: Question
    topic: str
    # Set when a teacher approved it.
    id: int | None = None
    # Its quiz is set and not yet due, so she has one try and is not shown the key.
    locked: bool = False
    # Seconds since 1970; 0 if she never has.
    answered_at: float = 0.0

    @property
    def is_spent(self) -> bool:
        return self.locked and bool(self.answered_at)


@dataclass(frozen=True)
class Quiz:
    number: int
    title: str
    items: tuple[Item, ...]


class QuizBank(Protocol):
    """What this pupil may be asked."""

    @property
    def locked(self) -> Sequence[Question]:
        """The questions whose keys no reply may give her."""

    async def approved(self) -> Sequence[Quiz]:
        """Her classes' quizzes: the one that is due first, then the newest."""

    async def items(self, ids: Collection[int]) -> Mapping[int, Item]:
        """Those of the approved questions that she may still be asked."""

    async def due(self, topic: str) -> Sequence[Item]:
        """The mistakes that it is time to bring back."""

    async def exemplars(self) -> Sequence[Question]:
        """Questions that her teachers approved, for new ones to be modelled on."""

    async def material(self, topic: str) -> Sequence[Source]:
        """Passages on the topic, or on anything if it is empty."""


class Place(BaseModel):
    """One question of a sitting. An approved one is looked up each turn, so its key is current."""

    id: int | None = None
    own: Item | None = None

    @property
    def is_unmade(self) -> bool:
        return self.id is None and self.own is None


class Supply(BaseModel):
    """What new questions are made from: her own text, or else the library's on the topic."""

    topic: str
    pasted: list[Source] = []
    made: list[Question] = []


class Sitting(Memory):
    key: ClassVar[str] = "quiz"

    language: Language
    # The open question comes first.
    left: list[Place]
    total: int
    supply: Supply | None = None
    reviewing: bool = False
    answered: int = 0
    right: int = 0
    # The open question as she sees it, and the name by which its buttons answer it alone.
    shown: Question | None = None
    token: str = ""
    asked_at: float = 0.0
    hinted: bool = False


class Answered(BaseModel):
    question_id: int | None
    # Only for a question that no teacher approved, and that is therefore stored nowhere else.
    question: Question | None
    # Among the options in their stored order.
    chosen: int
    right: bool
    hinted: bool
    only_try: bool


def open_question(conversation: Conversation) -> Question | None:
    """The question that her next message may answer."""
    waiting = conversation.waiting
    sitting = conversation.recall(Sitting) if waiting and waiting.skill == "quiz" else None
    return sitting.shown if sitting else None


def unanswered_question(conversation: Conversation) -> Question | None:
    """The open question, or one that she has just left for something else."""
    sitting = conversation.recall(Sitting)
    is_recent = sitting and time.time() - sitting.asked_at < SECRET_SECONDS
    return sitting.shown if sitting and is_recent else open_question(conversation)
