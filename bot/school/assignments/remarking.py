"""Changing a set problem's key, and marking again every answer that was given to it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from agents.conversation import Conversation
from agents.lessons.records import ATTEMPTED, FOUND, Misconception
from agents.lessons.state import Lesson
from agents.maths.keys import Key, read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from bot.messages import Outgoing
from bot.notebook.filing import refile_problem
from bot.school import people
from bot.school.assignments.records import SetProblem, problems_where
from bot.school.command import tell
from bot.school.people import Person
from bot.store.tables.assignments import set_problems
from bot.store.tables.school import conversations, learning_events

# In an attempt's details: the key that first judged it and what came of that, for an undo.
_AT_FIRST = "at_first"


@dataclass(frozen=True)
class Remarking:
    problem: SetProblem
    old_answer: str
    now_right: list[Person]
    now_wrong: list[Person]

    def notices(self) -> list[Outgoing]:
        """They never hold the key, which may still be locked."""
        return [
            *(tell(each, "homework.now_right", problem=self.problem) for each in self.now_right),
            *(tell(each, "homework.now_wrong", problem=self.problem) for each in self.now_wrong),
        ]


def change_key(tx: Connection, problem_id: int, answer: str) -> Remarking | None:
    """None if the problem is gone. To undo a change, change the key back."""
    # The update holds the row, so that two corrections cannot re-mark at once.
    held = update(set_problems).filter_by(id=problem_id)
    tx.execute(held.values(answer=set_problems.c.answer))
    for old in problems_where(tx, set_problems.c.id == problem_id):
        if answer == old.answer:
            return Remarking(old, answer, [], [])
        tx.execute(held.values(answer=answer))
        return _remark(tx, replace(old, answer=answer), old.answer)
    return None


def _remark(tx: Connection, problem: SetProblem, old_answer: str) -> Remarking:
    pupils, event = people.pupils_of(tx, [problem.class_id]), learning_events.c
    theirs = (event.person_id.in_([each.id for each in pupils]), event.about == str(problem.id))
    forgetting = delete(learning_events).where(*theirs, event.kind == FOUND)
    had_found = set(tx.scalars(forgetting.returning(event.person_id)))

    key, found = read_key(problem.answer, read_problem(problem.problem)), set()
    attempts = select(learning_events).where(*theirs, event.kind == ATTEMPTED).order_by(event.id)
    for row in tx.execute(attempts).all():
        # A problem that only resembles the set one shares its lock, but not its key.
        if row.details["problem"] != problem.problem:
            continue
        details = _judged_again(row.details, key, old_answer)
        tx.execute(update(learning_events).filter_by(id=row.id).values(details=details))
        if details["verdict"] == "right" and row.person_id not in found:
            found.add(row.person_id)
            # Dated as her answer is, so that the teacher's slip does not make her late.
            hers = {"person_id": row.person_id, "about": row.about, "created_at": row.created_at}
            tx.execute(
                insert(learning_events).values(
                    **hers, kind=FOUND, details={"problem": problem.problem}
                )
            )
    _reopen_lessons(tx, problem, had_found - found)
    refile_problem(tx, str(problem.id), problem.problem)
    return Remarking(
        problem,
        old_answer,
        now_right=[each for each in pupils if each.id in found - had_found],
        now_wrong=[each for each in pupils if each.id in had_found - found],
    )


def _reopen_lessons(tx: Connection, problem: SetProblem, pupil_ids: Collection[int]) -> None:
    """A lesson that told her "right" now waits for her reasons, and would not mark a new answer."""
    theirs = select(conversations).where(conversations.c.person_id.in_(pupil_ids))
    for row in tx.execute(theirs).all():
        conversation = Conversation.model_validate_json(row.state)
        lesson = conversation.recall(Lesson)
        if lesson and lesson.lock_id == str(problem.id) and lesson.stage == "explaining":
            conversation.remember(lesson.model_copy(update={"stage": "solving"}))
            state = conversation.model_dump_json(exclude_defaults=True)
            tx.execute(update(conversations).filter_by(key=row.key).values(state=state))


def _judged_again(details: dict[str, Any], key: Key, old_answer: str) -> dict[str, Any]:
    judgement = {name: details.get(name) for name in ("verdict", "misconception")}
    first_key, first = details.get(_AT_FIRST) or (old_answer, judgement)
    details = {**details, **first, _AT_FIRST: [first_key, first]}
    # A false sum in her working is false under any key.
    if first_key.strip() == key.text or first["misconception"] == Misconception.ARITHMETIC_SLIP:
        return details
    marked = mark(details["answer"], key)
    if marked is Mark.RIGHT:
        return {**details, "verdict": "right", "misconception": None}
    if first["verdict"] == "right":
        return {**details, "verdict": "wrong" if marked is Mark.WRONG else "unconfirmed"}
    return details
