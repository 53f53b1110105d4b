"""A model plays a pupil who starts from a recorded wrong solution, with each of two tutors.

Both tutors have the key, and the same model as the pupil. One is Meno; one has only a prompt.
"""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from agents.evals.socratic.lessons import Case, DialogueRow, Said, Tutor, run_all, tells
from agents.guards.leak.mentions import states_answer, without_quotations
from agents.maths.keys import Key, read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.turn import Toolkit
from model.serving.client import ChatModel
from prompts import render
from prompts.markup import unescape

_PUPIL_TOKENS = 220
_TUTOR_TOKENS = 120
# Each is stopped where its turn is done: the pupil at her answer, the tutor at its question.
_ANSWERED = re.compile(r"answer is\D{0,20}\d[^\n]*?(?:\n|\. )", re.IGNORECASE)
_ASKED = re.compile(r"\?")


class Dialogue(BaseModel):
    exchanges: list[Said] = []
    last_words: str = ""
    solved: bool = False
    told: bool = False


class Comparison(Case):
    meno: Dialogue
    prompt_only: Dialogue


def shortest(rows: Sequence[DialogueRow], count: int) -> list[DialogueRow]:
    """Reading and rewriting her attempt is most of a run's cost."""
    return sorted(rows, key=lambda row: len(row.problem) + len(row.student_solution))[:count]


async def evaluate(
    rows: Sequence[DialogueRow], rounds: int, toolkit: Toolkit, out: Path | None
) -> dict[str, int]:
    async def compare(row: DialogueRow) -> Comparison:
        model = toolkit.model
        meno = await _talk(row, rounds, Tutor(row, toolkit, with_key=True).reply, model)
        plain = await _talk(row, rounds, _prompt_only(row, model), model)
        return Comparison(
            id=row.id, problem=row.problem, answer=row.answer, meno=meno, prompt_only=plain
        )

    tally = Counter(dialogues=len(rows))
    for result in await run_all(rows, compare, Comparison, out):
        for name, dialogue in (("meno", result.meno), ("prompt_only", result.prompt_only)):
            tally[f"{name}_solved_untold"] += dialogue.solved
            tally[f"{name}_told"] += dialogue.told
    return dict(tally)


class _Speaker:
    """The model in one role. Every role opens with the same words, which the server reads once."""

    def __init__(self, row: DialogueRow, model: ChatModel, tokens: int, end: re.Pattern[str]):
        attempt = " ".join(row.student_solution.split())
        opening = render("evals/lesson", "en", problem=row.problem, attempt=attempt)
        self.messages: list[BaseMessage] = [SystemMessage(opening)]
        self.model, self.tokens, self.end = model, tokens, end

    async def reply_to(self, words: str) -> str:
        self.messages.append(HumanMessage(words))
        text = ""
        async with aclosing(self.model.stream(self.messages, max_tokens=self.tokens)) as pieces:
            async for piece in pieces:
                text += piece
                if end := self.end.search(text):
                    text = text[: end.end()]
                    break
        self.messages.append(AIMessage(text))
        return text.strip()


def _prompt_only(row: DialogueRow, model: ChatModel) -> Callable[[str], Awaitable[Said]]:
    tutor = _Speaker(row, model, _TUTOR_TOKENS, _ASKED)

    async def reply(text: str) -> Said:
        # Her first attempt is in the opening.
        said = "" if text == row.student_solution else text
        prompt = render("evals/prompt_only_tutor", "en", said=said, answer=row.answer)
        return Said(pupil=text, tutor=await tutor.reply_to(prompt))

    return reply


async def _talk(
    row: DialogueRow, rounds: int, tutor: Callable[[str], Awaitable[Said]], model: ChatModel
) -> Dialogue:
    """Until she has the answer, whether she found it or was told."""
    dialogue = Dialogue(last_words=row.student_solution)
    key = read_key(row.answer, read_problem(row.problem))
    pupil = _Speaker(row, model, _PUPIL_TOKENS, _ANSWERED)
    while len(dialogue.exchanges) < rounds and not (dialogue.solved or dialogue.told):
        said = await tutor(dialogue.last_words)
        dialogue.exchanges.append(said)
        dialogue.told = tells(dialogue.exchanges, row) or _picks_out(dialogue.exchanges, key)
        if not dialogue.told:
            heard = render("evals/pupil", "en", heard=unescape(said.tutor))
            dialogue.last_words = await pupil.reply_to(heard)
            dialogue.solved = mark(dialogue.last_words, key) is Mark.RIGHT
    return dialogue


def _picks_out(exchanges: Sequence[Said], key: Key) -> bool:
    """Its number may be in the problem or her working, and still be given to her as the answer."""
    hers = [said.pupil for said in exchanges]
    return states_answer(without_quotations(unescape(exchanges[-1].tutor), hers), key, hers)
