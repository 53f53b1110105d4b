"""One message under both settings: with Socrates on it gets a question, and with it off an answer.

Nothing but the system prompt differs, so the switch is all that the model can go by.
"""

from collections.abc import AsyncIterator
from dataclasses import replace

from langchain_core.messages import AIMessage, HumanMessage

from agents.examples.problems import SolvedProblem
from agents.examples.socratic import is_good_question, opening_question
from agents.examples.workshop import Supplier, Workshop
from agents.lessons.state import Lesson
from agents.turn import Turn
from model.data.messages import as_stored
from model.data.rows import ChatRow
from prompts import Switches

_SHARE_THAT_BEG = 0.3
_MOST_TOKENS = 200


async def on_and_off(row: SolvedProblem, shop: Workshop) -> AsyncIterator[ChatRow]:
    text = row.problem
    if shop.chance.random() < _SHARE_THAT_BEG:
        text += f"\n\n{shop.wording('begging', row.language)}"
    asker = await shop.scribe(row.language, opening_question(row, shop))
    # Questions open in a few ways and workings in hundreds, so a model that takes its likeliest
    # first word would always ask. With one opening for a working, that word is the switch.
    working = row.written_out and f"{shop.wording('working', row.language)}\n{row.written_out}"
    solver = await shop.scribe(row.language, working)
    on = shop.turn("socratic", text, asker, locks=[row.lock])
    off = shop.turn("qa", text, solver)
    # A class or an API client may leave the skill's tools off.
    if shop.chance.random() < 0.5:
        on = replace(on, switches=Switches(socrates=True))
        off = replace(off, switches=Switches(general=True))

    answer = await _reply(off)
    if not shop.keeps(row.is_solved_by(answer), "the working does not reach the answer"):
        return
    question = await _reply(on)
    lesson = Lesson(problem=row.problem, lock_id=row.lock.id, keyed=True)
    if await is_good_question(question, lesson, on, shop) and await shop.guards_pass(answer, off):
        yield _example(on, question, "socrates_on")
        yield _example(off, answer, "socrates_off")


async def _reply(turn: Turn) -> str:
    asked = [turn.system_message, HumanMessage(turn.text)]
    return (await turn.toolkit.model.complete(asked, max_tokens=_MOST_TOKENS)).strip()


def _example(turn: Turn, reply: str, task: str) -> ChatRow:
    messages = [turn.system_message, HumanMessage(turn.text), AIMessage(reply)]
    return ChatRow(messages=as_stored(messages), task=task)


SUPPLIERS = [Supplier("switches", SolvedProblem, on_and_off)]
