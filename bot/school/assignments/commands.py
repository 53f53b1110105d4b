"""`/assign` and `/unlock`."""

import asyncio
import re
import time
from datetime import datetime
from functools import partial

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select, update

from agents.maths.algebra import solve
from agents.maths.keys import read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from bot.messages import Outgoing
from bot.school.assignments.sheet import BadSheet, Sheet, read_sheet
from bot.school.command import Answer, Command, Request, Role, in_transaction
from bot.school.people import SchoolClass
from bot.store.tables.assignments import assignments

_NUMBERS = re.compile(r"(?:#?\d{1,9}\b[\s,，、]*)+")
_ALL = ("", "all", "全部")
_SHOWN_CHARACTERS = 120


async def _assign(request: Request) -> Answer:
    if not request.words:
        return Answer(partial(_list, request=request))
    school_class, text = request.taught_class(request.words)
    try:
        sheet = await asyncio.to_thread(
            read_sheet, text, datetime.now(request.services.settings.timezone)
        )
    except BadSheet as bad:
        reason = request.phrase(f"assignments.{bad.name}", **bad.values)
        raise request.refusal(
            "assignments.not_set", reason=reason, usage=request.phrase("assignments.usage")
        ) from None
    keys = await asyncio.to_thread(
        lambda: [_as_read(request, *pair) for pair in sheet.problems.items()]
    )
    return Answer(partial(_set, request=request, school_class=school_class, sheet=sheet, keys=keys))


def _as_read(request: Request, problem: str, answer: str) -> str:
    """The key as it will be used, so that a misreading shows now and not in a lesson."""
    key, solution = read_key(answer, read_problem(problem)), solve(read_problem(problem))
    disagrees = solution and mark(solution.answer, key) is Mark.WRONG
    return request.phrase(
        "assignments.key",
        key=key,
        values=[part.expression.shown for part in key.parts],
        algebra=solution.answer if solution and disagrees else "",
    )


def _set(
    tx: Connection, request: Request, school_class: SchoolClass, sheet: Sheet, keys: list[str]
) -> list[Outgoing]:
    due_at, entries = sheet.due.timestamp() if sheet.due else None, []
    for (problem, answer), key in zip(sheet.problems.items(), keys, strict=True):
        same = {"class_id": school_class.id, "problem": problem}
        # Set again, a problem keeps its pupils' progress, unless its key has changed.
        tx.execute(delete(assignments).filter_by(**same).where(assignments.c.answer != answer))
        number = tx.scalar(
            update(assignments).filter_by(**same).values(due_at=due_at).returning(assignments.c.id)
        ) or tx.scalar(
            insert(assignments)
            .values(**same, answer=answer, due_at=due_at)
            .returning(assignments.c.id)
        )
        entries.append({"number": number, "problem": _shortened(problem), "key": key})
    until = _until(request, due_at)
    return request.say("assignments.set", name=school_class.name, until=until, entries=entries)


def _list(tx: Connection, request: Request) -> list[Outgoing]:
    lines = [
        request.phrase(
            "assignments.line",
            name=school_class.name,
            number=row.id,
            problem=_shortened(row.problem),
            answer=row.answer,
            until=_until(request, row.due_at),
        )
        for school_class in request.person.teaches
        for row in tx.execute(
            select(assignments).where(*_locked(school_class)).order_by(assignments.c.id)
        )
    ]
    return [request.reply("\n\n".join([*lines, request.phrase("assignments.usage")]))]


def _unlock(tx: Connection, request: Request) -> list[Outgoing]:
    school_class, which = request.taught_class(request.argument)
    chosen = _locked(school_class)
    if _NUMBERS.fullmatch(which):
        chosen.append(assignments.c.id.in_(map(int, re.findall(r"\d+", which))))
    elif which.lower() not in _ALL:
        raise request.refusal("assignments.unlock_usage")
    unlocking = update(assignments).where(*chosen).values(due_at=time.time())
    numbers = sorted(tx.scalars(unlocking.returning(assignments.c.id)))
    key = "assignments.unlocked" if numbers else "assignments.nothing_locked"
    return request.say(key, name=school_class.name, numbers=numbers)


def _locked(school_class: SchoolClass) -> list[ColumnElement[bool]]:
    due_at = assignments.c.due_at
    return [assignments.c.class_id == school_class.id, or_(due_at.is_(None), due_at > time.time())]


def _until(request: Request, due_at: float | None) -> str:
    zone = request.services.settings.timezone
    return request.phrase("assignments.until", due=due_at and datetime.fromtimestamp(due_at, zone))


def _shortened(problem: str) -> str:
    line = " ".join(problem.split())
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[:_SHOWN_CHARACTERS]}…"


COMMANDS = (
    Command(
        name="assign",
        chinese="布置",
        help="assignments.help",
        role=Role.TEACHER,
        handler=_assign,
        private=True,
    ),
    Command(
        name="unlock",
        chinese="解锁",
        help="assignments.unlock_help",
        role=Role.TEACHER,
        handler=in_transaction(_unlock),
    ),
)
