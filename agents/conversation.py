"""What the tutor remembers between turns. The graph takes one and returns the next."""

from typing import ClassVar, Self, TypeVar

from pydantic import BaseModel, JsonValue

from prompts import Language
from prompts.switches import Mode

# History is cut rarely and by half, since each cut costs the server its prompt cache.
HISTORY_CHARACTERS = 4000
REMEMBERED_CHARACTERS = 800


class Exchange(BaseModel):
    skill: Mode
    pupil: str
    tutor: str


class Waiting(BaseModel):
    """A skill's open question, which holds the conversation until it is answered."""

    skill: Mode
    question: str


class Memory(BaseModel):
    """A skill's own notes. Stored, so a new field needs a default."""

    key: ClassVar[str]
    survives_reset: ClassVar[bool] = False


M = TypeVar("M", bound=Memory)


class Conversation(BaseModel):
    language: Language | None = None
    history: list[Exchange] = []
    waiting: Waiting | None = None
    notes: dict[str, JsonValue] = {}
    lasting_notes: dict[str, JsonValue] = {}

    def recall(self, kind: type[M]) -> M | None:
        stored = self._notes_for(kind).get(kind.key)
        return None if stored is None else kind.model_validate(stored)

    def remember(self, memory: Memory) -> None:
        self._notes_for(type(memory))[memory.key] = memory.model_dump(mode="json")

    def drop(self, kind: type[Memory]) -> None:
        self._notes_for(kind).pop(kind.key, None)

    def add(self, skill: Mode, pupil: str, tutor: str) -> None:
        keep = REMEMBERED_CHARACTERS
        self.history.append(Exchange(skill=skill, pupil=pupil[:keep], tutor=tutor[:keep]))
        if sum(len(past.pupil) + len(past.tutor) for past in self.history) > HISTORY_CHARACTERS:
            del self.history[: len(self.history) // 2]

    def reset(self) -> Self:
        return type(self)(language=self.language, lasting_notes=self.lasting_notes)

    def _notes_for(self, kind: type[Memory]) -> dict[str, JsonValue]:
        return self.lasting_notes if kind.survives_reset else self.notes
