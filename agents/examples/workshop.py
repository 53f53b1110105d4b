"""What a skill is given to make its examples with, and how it offers them."""

from collections import Counter
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple, TypeVar

from langchain_core.messages import AIMessage
from pydantic import BaseModel

from agents.examples.scribe import Scribe, Script
from agents.guards import objection
from agents.skills import SKILLS
from agents.tools.working import Workings
from agents.turn import Toolkit, Turn
from model.data.rows import ChatRow
from model.serving.client import ChatModel
from prompts import Language, detect_language, phrase
from prompts.markup import unescape

Reply = TypeVar("Reply")


@dataclass(frozen=True)
class Workshop:
    """One for each row of material."""

    toolkit: Toolkit
    # The served model, if it may write the replies that the material lacks.
    drafter: ChatModel | None
    # Seeded by the row, so that the same material always gives the same examples.
    chance: Random
    refused: Counter[str] = field(default_factory=Counter)

    async def scribe(self, language: Language, script: Script | str | None = None) -> Scribe:
        """A string is the reply to the first call alone."""
        replies: Script = script if callable(script) else in_turn(script)
        return Scribe(replies, self.drafter if await self.can_draft(language) else None)

    def turn(self, skill: str, text: str, scribe: Scribe, **more: Any) -> Turn:
        """A turn as the graph hands it to the skill of that name."""
        return Turn(
            text=text,
            toolkit=replace(self.toolkit, model=scribe, workings=Workings()),
            **{"language": detect_language(text), "switches": SKILLS[skill].switches, **more},
        )

    def wording(self, name: str, language: Language, /, **values: object) -> str:
        """One line of that phrase of `examples.toml`, as plain text."""
        flat = {key: " ".join(str(value).split()) for key, value in values.items()}
        lines = phrase(f"examples.{name}", language, **flat).splitlines()
        return unescape(self.chance.choice(lines))

    async def can_draft(self, language: Language) -> bool:
        return self.drafter is not None and await self.drafter.writes(language)

    async def unless_drafted(self, language: Language, reply: Reply) -> Reply | None:
        """For a reply that code made up, which a drafting model would word better."""
        return None if await self.can_draft(language) else reply

    def keeps(self, passed: object, otherwise: str) -> bool:
        """Counts a failure under its reason, for the report."""
        if not passed:
            self.refused[otherwise] += 1
        return bool(passed)

    async def guards_pass(self, reply: str, turn: Turn) -> bool:
        return self.keeps(await objection(reply, turn) is None, "stopped by a guard")


class Supplier(NamedTuple):
    """Makes examples for one part of the mix from each row of material that it `takes`."""

    skill: str
    takes: type[BaseModel]
    make: Callable[[Any, Workshop], AsyncIterator[ChatRow]]


def in_turn(*replies: str | AIMessage | None) -> Script:
    """A script of one reply for each call."""
    waiting = iter(replies)
    return lambda _: next(waiting, None)
