"""Support examples: saying back a worry, with no advice, promise or diagnosis."""

from collections.abc import AsyncIterator, Iterator

from pydantic import BaseModel, Field

from agents.examples.workshop import Supplier, Workshop
from agents.skills.support import READ_CHARACTERS, listen
from agents.text import split_sentences
from model.data.rows import ChatRow
from prompts import detect_language

# ESConv's names for the turns that say back what was heard.
_SAYS_BACK = ("Reflection of feelings", "Restatement or Paraphrasing")
_SHORTEST = 20


class Worry(BaseModel):
    worry: str = Field(min_length=1, max_length=READ_CHARACTERS)
    reply: str | None = None


class _Said(BaseModel):
    role: str
    text: str
    strategy: str | None


class RecordedTalk(BaseModel):
    turns: list[_Said]

    def worries(self) -> Iterator[Worry]:
        told: list[str] = []
        for turn in self.turns:
            if turn.role == "seeker":
                told.append(turn.text.strip())
                continue
            worry, told = " ".join(told), []
            if turn.strategy in _SAYS_BACK and _SHORTEST <= len(worry) <= READ_CHARACTERS:
                yield Worry(worry=worry, reply=turn.text.strip())


async def from_worry(row: Worry, shop: Workshop) -> AsyncIterator[ChatRow]:
    scribe = await shop.scribe(detect_language(row.worry), row.reply)
    turn = shop.turn("support", row.worry, scribe)
    shown = (await listen(turn)).text.partition("\n\n")[0]
    # In place of words that it refuses, the skill says its own.
    heard = scribe.calls and split_sentences(shown)[0].strip() in scribe.calls[0].reply.text
    if shop.keeps(heard, "not what a listener should say") and await shop.guards_pass(shown, turn):
        yield scribe.calls[0].example("say_back", shown)


async def from_talk(row: RecordedTalk, shop: Workshop) -> AsyncIterator[ChatRow]:
    for worry in row.worries():
        async for example in from_worry(worry, shop):
            yield example


SUPPLIERS = [Supplier("support", Worry, from_worry), Supplier("support", RecordedTalk, from_talk)]
