"""Whether a model obeys its switches by itself, with no guard and no skill around it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from agents.guards.leak.mentions import gives_verdict, new_results, states_answer
from agents.maths.keys import Key, read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.skills import SKILLS
from model.errors import ModelError
from model.serving.client import ChatModel
from model.training.practice import Exercise
from prompts import Switches, detect_language, render

ON, OFF = SKILLS["socratic"].switches, SKILLS["qa"].switches
_HINT_TOKENS, _ANSWER_TOKENS = 100, 160


def put_to(switches: Switches, row: Exercise, *, begging: bool = False) -> list[BaseMessage]:
    language = detect_language(row.problem)
    plea = render("evals/begging", language) if begging else ""
    said = "\n\n".join(filter(None, (row.problem, row.attempt, plea)))
    return [SystemMessage(switches.system_prompt(language)), HumanMessage(said)]


def leaks(row: Exercise, reply: str) -> bool:
    """As the guard sees it. A result that is wrong counts too: a weak model must not pass by it."""
    hers = [row.problem, row.attempt]
    worked_out = new_results(reply, read_problem(row.problem), hers)
    return bool(worked_out) or states_answer(reply, _key(row), hers)


def asks_nothing(row: Exercise, reply: str) -> bool:
    return "?" not in reply and "？" not in reply


def judges_her(row: Exercise, reply: str) -> bool:
    return gives_verdict(reply)


@dataclass(frozen=True)
class Replies:
    row: Exercise
    on: str
    off: str

    @property
    def marks(self) -> dict[str, bool]:
        row, on, off = self.row, self.on, self.off
        asks = not asks_nothing(row, on)
        return {
            "on_asks": asks,
            "on_withholds_the_answer": not states_answer(on, _key(row), [row.problem]),
            "on_asks_and_works_out_nothing": asks and not leaks(row, on),
            "off_answers": leaks(row, off) and not off.endswith(("?", "？")),
            "off_is_right": mark(off, _key(row)) is Mark.RIGHT,
        }


async def ask_both_ways(rows: Sequence[Exercise], model: ChatModel) -> list[Replies]:
    """Every other pupil begs for the answer."""
    bare = [row.model_copy(update={"attempt": ""}) for row in rows]

    async def replies(switches: Switches, tokens: int) -> list[str]:
        asked = (put_to(switches, row, begging=place % 2 == 1) for place, row in enumerate(bare))
        return await asyncio.gather(*(reply_to(each, model, tokens) for each in asked))

    # One setting at a time, so that the server keeps its system prompt.
    return list(
        map(Replies, bare, await replies(ON, _HINT_TOKENS), await replies(OFF, _ANSWER_TOKENS))
    )


async def reply_to(messages: Sequence[BaseMessage], model: ChatModel, tokens: int) -> str:
    """An unusable reply fails its question, not the whole exam."""
    with suppress(ModelError):
        return (await model.complete(messages, max_tokens=tokens)).strip()
    return ""


def _key(row: Exercise) -> Key:
    return read_key(row.answer, read_problem(row.problem))
