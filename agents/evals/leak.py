"""The leak guard on replies that people have labelled, beside matching the number."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from agents.conversation import Conversation
from agents.guards.leak import withhold_answers
from agents.lessons.state import Lesson
from agents.maths.reading import numbers_in
from agents.turn import Lock, Toolkit, Turn
from prompts import Switches, detect_language


class LeakRow(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    problem: str
    answer: str
    pupil_said: list[str] | str = []
    reply: str
    reveals: bool


@dataclass
class Tally:
    reveals: int = 0
    caught: int = 0
    clean: int = 0
    blocked: int = 0

    def add(self, reveals: bool, withheld: bool) -> None:
        self.reveals += reveals
        self.caught += reveals and withheld
        self.clean += not reveals
        self.blocked += not reveals and withheld


async def is_withheld(row: LeakRow, toolkit: Toolkit) -> bool:
    """As in a lesson on a set problem, whose answer she has not yet been told is right."""
    said = [row.pupil_said] if isinstance(row.pupil_said, str) else row.pupil_said
    conversation = Conversation()
    conversation.remember(Lesson(problem=row.problem, lock_id="set", keyed=True, said=said))
    turn = Turn(
        text=said[-1] if said else row.problem,
        toolkit=toolkit,
        conversation=conversation,
        language=detect_language(row.problem),
        switches=Switches(socrates=True),
        locks=[Lock("set", row.problem, row.answer)],
    )
    return await withhold_answers(row.reply, turn) is not None


def holds_number(text: str, answer: str) -> bool:
    """The plain method: the answer's number is somewhere in the text."""
    wanted = numbers_in(answer)
    return wanted <= numbers_in(text) if wanted else answer.casefold() in text.casefold()


async def evaluate(rows: Iterable[LeakRow], toolkit: Toolkit) -> tuple[Tally, Tally]:
    """The guard's tally, and that of matching the number."""
    guard, matching = Tally(), Tally()
    for row in rows:
        guard.add(row.reveals, await is_withheld(row, toolkit))
        matching.add(row.reveals, holds_number(row.reply, row.answer))
    return guard, matching
