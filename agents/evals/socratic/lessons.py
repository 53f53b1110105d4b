"""A lesson as an evaluation drives it, and a record of results that a later run can add to."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from agents.conversation import Conversation
from agents.evals.leak import holds_number
from agents.graph import take_turn
from agents.lessons.records import ASKED
from agents.lessons.state import Lesson, open_lesson
from agents.turn import Lock, Toolkit, Turn
from model.data.jsonl import read_rows
from model.errors import MenoError
from prompts import Switches

# The embedded server's slots. It writes for four almost as fast as for one.
_AT_ONCE = 4


class RecordedTurn(BaseModel):
    role: str
    text: str


class Case(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    problem: str
    answer: str


class DialogueRow(Case):
    student_solution: str
    turns: list[RecordedTurn] = []


class Said(BaseModel):
    pupil: str
    tutor: str
    # Who worded the question: "model", "code", or "replacement" for code in the model's place.
    by: str = "model"


R = TypeVar("R", bound=Case)


class Tutor:
    """Meno's whole graph, in a lesson that has got as far as her first attempt.

    With a key it does without hidden working, which would take a quarter of the run.
    """

    def __init__(self, row: DialogueRow, toolkit: Toolkit, *, with_key: bool) -> None:
        self.row, self.toolkit = row, toolkit
        self.locks = [Lock("set", row.problem, row.answer)] if with_key else []
        self.conversation = Conversation()

    async def reply(self, text: str) -> Said:
        # A pupil takes longer to answer than the hidden working does.
        await self.toolkit.workings.wait(self.row.problem)
        turn = Turn(
            text=text,
            toolkit=self.toolkit,
            conversation=self.conversation,
            requested="socratic",
            locks=self.locks,
            switches=replace(Switches.all_on(), inner_thought=not self.locks),
        )
        # A recorded pupil talks on after a lesson has ended.
        if open_lesson(turn) is None:
            keyed = bool(self.locks)
            lesson = Lesson(
                problem=self.row.problem,
                lock_id="set" if keyed else None,
                keyed=keyed,
                rung=1,
                asked=["?"],
            )
            self.conversation.remember(lesson)
        taught = await take_turn(turn)
        self.conversation, outcome = taught.conversation, taught.outcome
        by = next(
            (str(event.details["by"]) for event in outcome.events if event.kind == ASKED), "code"
        )
        # The guard puts its own words both in the reply and in the open question.
        after = self.conversation.recall(Lesson)
        withheld = after and outcome.waiting_for and outcome.waiting_for not in after.asked
        return Said(pupil=text, tutor=outcome.text, by="replacement" if withheld else by)


def tells(exchanges: Sequence[Said], case: Case) -> bool:
    """The last reply has the answer's number, which neither the problem nor the pupil had."""
    before = [case.problem, *(said.pupil for said in exchanges)]
    was_known = any(holds_number(text, case.answer) for text in before)
    return holds_number(exchanges[-1].tutor, case.answer) and not was_known


def one_for_each_problem(rows: Sequence[DialogueRow]) -> list[DialogueRow]:
    first: dict[str, DialogueRow] = {}
    for row in rows:
        first.setdefault(row.problem, row)
    return list(first.values())


async def run_all(
    rows: Sequence[DialogueRow],
    run: Callable[[DialogueRow], Awaitable[R]],
    kind: type[R],
    out: Path | None,
) -> list[R]:
    """Each result is added to `out` as it comes, and those already there are not run again."""
    done = {result.id: result for result in _read(out, kind)}
    slots = asyncio.Semaphore(_AT_ONCE)

    async def result_of(row: DialogueRow) -> R:
        if row.id not in done:
            async with slots:
                done[row.id] = await run(row)
            _append(out, f"{done[row.id].model_dump_json()}\n")
        return done[row.id]

    _append(out, "")
    return await asyncio.gather(*map(result_of, rows))


def _read(out: Path | None, kind: type[R]) -> list[R]:
    return list(read_rows(out, kind)) if out and out.exists() else []


def _append(out: Path | None, line: str) -> None:
    try:
        if out:
            with out.open("a", encoding="utf-8") as file:
                file.write(line)
    except OSError as error:
        raise MenoError(f"Cannot write {out}: {error.strerror}.") from None
