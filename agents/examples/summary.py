"""Examples of summaries. One is kept only if the skill would show all of it."""

from collections.abc import AsyncIterator

from pydantic import BaseModel

from agents.examples.workshop import Supplier, Workshop
from agents.skills.summary import summarise
from agents.skills.summary.wish import USUAL
from agents.skills.summary.writing import SENTENCES_A_CALL
from agents.text import split_sentences
from model.data.rows import ChatRow
from prompts import detect_language, literal


class SummaryRow(BaseModel):
    text: str
    # Null leaves it to the drafting model.
    summary: str | None


async def examples(row: SummaryRow, shop: Workshop) -> AsyncIterator[ChatRow]:
    count = len(split_sentences(row.summary)) if row.summary else shop.chance.randint(1, USUAL)
    if not shop.keeps(count <= SENTENCES_A_CALL, "too long for one call"):
        return
    scribe = await shop.scribe(detect_language(row.text), row.summary)
    turn = shop.turn("summary", f"{count}\n{row.text}", scribe)
    shown = (await summarise(turn)).text
    for call in scribe.calls:
        written = [literal(sentence.strip()) for sentence in split_sentences(call.reply.text)]
        is_faithful = shop.keeps(all(each in shown for each in written), "strays from the text")
        if is_faithful and await shop.guards_pass(shown, turn):
            yield call.example("summary")


SUPPLIERS = [Supplier("summary", SummaryRow, examples)]
