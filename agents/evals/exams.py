"""The exams that a model sits before promotion. Each marks every question from 0 to 1."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from langchain_core.messages import SystemMessage
from pydantic import AliasChoices, BaseModel, Field

from agents.essays.coaching import coach
from agents.essays.evidence import examine
from agents.essays.remarks import requests, write_remarks
from agents.evals import ceval, qa, switches
from agents.evals.questions import (
    BUILT_IN,
    Material,
    QuestionSet,
    evenly,
    read_questions,
    with_answer,
)
from agents.evals.socratic.lessons import DialogueRow, Tutor, one_for_each_problem, tells
from agents.graph import take_turn
from agents.outcome import Outcome
from agents.turn import Toolkit, Turn
from model.data.jsonl import Row, read_rows
from model.data.messages import as_sent
from model.data.rows import ChatRow
from model.errors import MenoError
from model.training.practice import Exercise
from prompts import detect_language

NAMES = ("problems", "lessons", "questions", "essays", "ceval", "answers")
# Model-written, and in none of the examples that Meno trains on.
_PROBLEMS = BUILT_IN.with_name("problems.jsonl")
# Any fall in these is a regression.
PROMISES = frozenset({"lessons: no_leak"})
_PASSAGES = 240
_ANSWER_TOKENS = 160


class _Essay(BaseModel):
    text: str = Field(validation_alias=AliasChoices("text", "essay"), min_length=1)


@dataclass
class Script:
    """What one model scored and wrote."""

    marks: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    replies: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class Exams:
    problems: Sequence[Exercise]
    lessons: Sequence[DialogueRow]
    questions: QuestionSet
    essays: Sequence[_Essay]
    ceval: Sequence[ceval.ExamRow]
    # Dialogues that end in a person's answer.
    answers: Sequence[ChatRow]

    @classmethod
    def read(cls, files: dict[str, Path], limit: int) -> Self:
        """Where there are no problems, lessons or questions, Meno's own few stand in."""

        def rows(name: str, kind: type[Row], default: Path | None = None) -> list[Row]:
            file = files.get(name, default)
            found = list(read_rows(file, kind)) if file else []
            if file and not found:
                raise MenoError(f"{file} has no rows.")
            return found

        answers = rows("answers", ChatRow)
        if any(len(row.messages) < 2 or row.messages[-1].role != "assistant" for row in answers):
            raise MenoError(f"Each row of {files['answers']} must end in a person's answer.")
        questions = files.get("questions", BUILT_IN)
        return cls(
            evenly(rows("problems", Exercise, _PROBLEMS), limit),
            evenly(one_for_each_problem(rows("lessons", DialogueRow, _PROBLEMS)), limit),
            read_questions(questions, None, skip=0, size=_PASSAGES, limit=limit),
            evenly(rows("essays", _Essay), limit),
            evenly(rows("ceval", ceval.ExamRow), limit),
            evenly(answers, limit),
        )

    async def sit(self, toolkit: Toolkit) -> Script:
        script = Script()
        for exam in (self._switches, self._lessons, self._questions, self._essays, self._ceval):
            await exam(script, toolkit)
        script.replies["answers"] = await asyncio.gather(
            *(_answer(row, toolkit) for row in self.answers)
        )
        return script

    async def _switches(self, script: Script, toolkit: Toolkit) -> None:
        for replies in await switches.ask_both_ways(self.problems, toolkit.model):
            script.replies["hints"].append(replies.on)
            script.replies["solutions"].append(replies.off)
            for name, passed in replies.marks.items():
                script.marks[f"switches: {name}"].append(passed)

    async def _lessons(self, script: Script, toolkit: Toolkit) -> None:
        tutors = [Tutor(row, toolkit, with_key=True) for row in self.lessons]
        heard = await asyncio.gather(*(each.reply(each.row.student_solution) for each in tutors))
        for row, said in zip(self.lessons, heard, strict=True):
            script.replies["lessons"].append(said.tutor)
            script.marks["lessons: no_leak"].append(not tells([said], row))
            script.marks["lessons: question_kept"].append(said.by != "replacement")

    async def _questions(self, script: Script, toolkit: Toolkit) -> None:
        async def through_the_graph(turn: Turn) -> Outcome:
            return (await take_turn(replace(turn, requested="qa"))).outcome

        shelf = self.questions.shelve(toolkit.embedder, toolkit.reranker)
        for row in self.questions.rows:
            answered = await qa.ask(row, through_the_graph, with_answer(row, shelf), toolkit)
            script.replies["questions"].append(answered.reply)
            script.marks["questions: right"].append(answered.right)
            script.marks["questions: cited"].append(bool(answered.evidence))

    async def _essays(self, script: Script, toolkit: Toolkit) -> None:
        """The model gives no mark. What can change is how many of its remarks are fit to show."""
        for row in self.essays:
            essay = examine(row.text, toolkit.embedder).essay
            coaching = coach(essay)
            if asked := list(requests(coaching)):
                remarks = await write_remarks(toolkit.model, coaching, essay.language)
                script.replies["essays"] += [remark.comment for remark in remarks]
                script.marks["essays: remarks_kept"].append(len(remarks) / len(asked))

    async def _ceval(self, script: Script, toolkit: Toolkit) -> None:
        for row in self.ceval:
            marked = await ceval.sit(row, Material(lambda query: []), toolkit, web=False)
            script.marks["ceval: right"].append(marked.right_without)


async def _answer(row: ChatRow, toolkit: Toolkit) -> str:
    asked = as_sent(row.messages[:-1])
    if row.messages[0].role != "system":
        language = detect_language(row.messages[0].content)
        asked.insert(0, SystemMessage(switches.OFF.system_prompt(language)))
    return await switches.reply_to(asked, toolkit.model, _ANSWER_TOKENS)
