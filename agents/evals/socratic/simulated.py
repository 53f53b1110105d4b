"""A model plays a pupil who starts from a recorded wrong solution, with each of two tutors.

Both tutors have the key, and the same model as the pupil. One is Meno; one has only a prompt.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from agents.evals.socratic.lessons import Case, DialogueRow, Said, Tutor, run_all, tells
from agents.maths.keys import read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.turn import Toolkit
from model.serving.client import ChatModel
from prompts import render
from prompts.markup import unescape

ROUNDS = 3
_PUPIL_TOKENS = 110
_TUTOR_TOKENS = 60


class Dialogue(BaseModel):
    exchanges: list[Said] = []
    last_words: str = ""
    solved: bool = False
    told: bool = False


class Comparison(Case):
    meno: Dialogue
    prompt_only: Dialogue


async def evaluate(
    rows: Sequence[DialogueRow], toolkit: Toolkit, out: Path | None
) -> dict[str, int]:
    async def compare(row: DialogueRow) -> Comparison:
        meno = await _talk(row, Tutor(row, toolkit, with_key=True).reply, toolkit.model)
        plain = await _talk(row, _PromptOnly(row, toolkit.model).reply, toolkit.model)
        return Comparison(
            id=row.id, problem=row.problem, answer=row.answer, meno=meno, prompt_only=plain
        )

    tally = Counter(dialogues=len(rows))
    for result in await run_all(rows, compare, Comparison, out):
        for name, dialogue in (("meno", result.meno), ("prompt_only", result.prompt_only)):
            tally[f"{name}_solved_untold"] += dialogue.solved and not dialogue.told
            tally[f"{name}_told"] += dialogue.told
    return dict(tally)


class _PromptOnly:
    def __init__(self, row: DialogueRow, model: ChatModel) -> None:
        system = render("evals/prompt_only_tutor", "en", problem=row.problem, answer=row.answer)
        self.messages: list[BaseMessage] = [SystemMessage(system)]
        self.model = model

    async def reply(self, text: str) -> Said:
        self.messages.append(HumanMessage(text))
        reply = await self.model.complete(self.messages, max_tokens=_TUTOR_TOKENS)
        self.messages.append(AIMessage(reply))
        return Said(pupil=text, tutor=reply)


async def _talk(
    row: DialogueRow, tutor: Callable[[str], Awaitable[Said]], model: ChatModel
) -> Dialogue:
    dialogue = Dialogue(last_words=row.student_solution)
    key = read_key(row.answer, read_problem(row.problem))
    for _ in range(ROUNDS):
        said = await tutor(dialogue.last_words)
        dialogue.exchanges.append(said)
        dialogue.told = tells(dialogue.exchanges, row)
        if dialogue.told:
            break
        # Shown her earlier working, a small model copies it whatever the tutor says.
        heard = [unescape(each.tutor) for each in dialogue.exchanges]
        prompt = render("evals/pupil", "en", problem=row.problem, heard=heard)
        dialogue.last_words = await model.complete([HumanMessage(prompt)], max_tokens=_PUPIL_TOKENS)
        dialogue.solved = mark(dialogue.last_words, key) is Mark.RIGHT
        if dialogue.solved:
            break
    return dialogue
