"""Setting work, and telling the class of it."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial

from sqlalchemy import Connection, insert, update

from agents.maths.algebra import solve
from agents.maths.keys import read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.outcome import Button
from bot.messages import Outgoing
from bot.quizzes import catalogue
from bot.school import people
from bot.school.assignments import notices
from bot.school.assignments.chasing import reminder_time
from bot.school.assignments.due import BadSheet, read_due
from bot.school.assignments.locks import MOST_LOCKED
from bot.school.assignments.managing import move
from bot.school.assignments.records import (
    NEVER,
    NUMBER,
    Assignment,
    Kind,
    SetProblem,
    assignments_where,
    problems_in,
    problems_where,
)
from bot.school.assignments.remarking import change_key
from bot.school.assignments.sheet import (
    LONGEST_PROBLEM,
    LONGEST_TITLE,
    Heading,
    Keyed,
    read_heading,
    read_problems,
    read_task,
)
from bot.school.command import Answer, Request
from bot.school.people import SchoolClass
from bot.store.tables.assignments import assignments, set_problems

# A title made from the work's own first words.
_OPENING_CHARACTERS = LONGEST_TITLE // 2


async def set_problem_sheet(request: Request, school_class: SchoolClass, text: str) -> Answer:
    heading, text = await asyncio.to_thread(read_heading, text, time_in(school_class, request))
    sheet = read_problems(text)
    keys = await asyncio.to_thread(
        lambda: {problem: _as_read(request, problem, key.answer) for problem, key in sheet.items()}
    )
    return Answer(lambda tx: _set_problems(tx, request, school_class, heading, sheet, keys))


async def set_essay(request: Request, school_class: SchoolClass, text: str) -> Answer:
    heading, topic = await asyncio.to_thread(read_task, text, time_in(school_class, request))
    if not topic or len(topic) > LONGEST_PROBLEM:
        raise BadSheet("no_topic", limit=LONGEST_PROBLEM)

    def commit(tx: Connection) -> list[Outgoing]:
        essay = add(tx, request, school_class, "essay", heading, opening=topic, topic=topic)
        return announce(tx, request, essay)

    return Answer(commit)


async def set_quiz(request: Request, school_class: SchoolClass, text: str) -> Answer:
    number = NUMBER.match(text)
    text = text[number.end() if number else 0 :]
    now = time_in(school_class, request)
    heading, rest = await asyncio.to_thread(read_heading, text, now)
    if rest and not heading.due:
        heading = Heading(await asyncio.to_thread(read_due, rest, now), heading.title)
    elif rest:
        raise BadSheet("unreadable_due", words=notices.shortened(rest, _OPENING_CHARACTERS))

    def commit(tx: Connection) -> list[Outgoing]:
        approved = catalogue.approved(tx, [school_class.id])
        meant = [each for each in approved if number is None or each.id == int(number[1])]
        if len(meant) != 1:
            raise request.refusal(
                "assignments.which_quiz", name=school_class.name, quizzes=approved
            )
        # Only a first answer counts, so a quiz cannot be set twice.
        for earlier in assignments_where(tx, assignments.c.quiz_id == meant[0].id):
            if heading.due is None:
                raise request.refusal("assignments.set_already", assignment=earlier)
            return move(tx, request, earlier, heading.due)
        catalogue.assign(tx, meant[0].id, heading.due.timestamp() if heading.due else None)
        quiz = add(
            tx, request, school_class, "quiz", heading, opening=meant[0].title, quiz_id=meant[0].id
        )
        return announce(tx, request, quiz)

    return Answer(commit)


def time_in(school_class: SchoolClass, request: Request) -> datetime:
    return school_class.local_time(time.time(), request.services.settings)


def add(
    tx: Connection,
    request: Request,
    school_class: SchoolClass,
    kind: Kind,
    heading: Heading,
    *,
    opening: str,
    **values: object,
) -> Assignment:
    due_at = heading.due.timestamp() if heading.due else NEVER
    adding = insert(assignments).values(
        class_id=school_class.id,
        kind=kind,
        title=heading.title or notices.shortened(opening, _OPENING_CHARACTERS),
        due_at=due_at,
        close_at=due_at,
        remind_at=reminder_time(heading.due, time_in(school_class, request)),
        **values,
    )
    number = tx.scalar(adding.returning(assignments.c.id))
    return assignments_where(tx, assignments.c.id == number)[0]


def announce(
    tx: Connection, request: Request, assignment: Assignment, entries: Sequence[str] = ()
) -> list[Outgoing]:
    """The teacher's receipt, then the notices."""
    settings, school_class = request.services.settings, assignment.school_class
    pupils, problems = people.pupils_of(tx, [school_class.id]), problems_in(tx, assignment)
    receipt = request.phrase(
        "assignments.set",
        assignment=assignment,
        heading=notices.heading(assignment, request.language, settings),
        due=assignment.due(settings),
        entries=entries,
        reach=notices.reach(tx, pupils, request.language, settings) if pupils else "",
    )
    button = Button(request.phrase("assignments.status_button"), f"/status #{assignment.id}")
    messages = [
        request.reply(receipt, [button]),
        *notices.tell_pupils("new", assignment, pupils, settings, problems),
    ]
    if school_class.room:
        for_all = notices.notice("new", assignment, request.language, settings, problems)
        messages.append(Outgoing(school_class.room, for_all))
    return messages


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


def _set_problems(
    tx: Connection,
    request: Request,
    school_class: SchoolClass,
    heading: Heading,
    sheet: Mapping[str, Keyed],
    keys: Mapping[str, str],
) -> list[Outgoing]:
    """A problem that is set already is mended where it is, and keeps its pupils' work."""
    locked = problems_where(
        tx, set_problems.c.class_id == school_class.id, set_problems.c.opens_at > time.time()
    )
    again = [each for each in locked if each.problem in sheet]
    fresh = [problem for problem in sheet if problem not in {each.problem for each in again}]
    if len(locked) + len(fresh) > MOST_LOCKED:
        raise request.refusal("assignments.too_many_locked", limit=MOST_LOCKED)
    entry = partial(_entry, request, keys)
    messages = []
    for problem in again:
        messages += _mend(tx, request, problem, sheet[problem.problem], entry(problem))
    if not fresh:
        numbers = {each.assignment_id for each in again}
        for assignment in assignments_where(tx, assignments.c.id.in_(numbers)):
            if heading.due and heading.due.timestamp() != assignment.due_at:
                messages += move(tx, request, assignment, heading.due)
        return messages
    assignment = add(tx, request, school_class, "problems", heading, opening=fresh[0])
    shared = {"assignment_id": assignment.id, "class_id": school_class.id}
    tx.execute(
        insert(set_problems).values(**shared, opens_at=assignment.due_at),
        [
            {"place": place, "problem": problem, "answer": sheet[problem].answer}
            | _working(sheet[problem])
            for place, problem in enumerate(fresh, start=1)
        ],
    )
    entries = list(map(entry, problems_in(tx, assignment)))
    return [*messages, *announce(tx, request, assignment, entries)]


def _working(key: Keyed) -> dict[str, str]:
    return {"working": key.working, "working_for": key.answer}


def _entry(request: Request, keys: Mapping[str, str], problem: SetProblem) -> str:
    words, key = notices.shortened(problem.problem), keys[problem.problem]
    return request.phrase("assignments.entry", problem=problem, words=words, key=key)


def _mend(
    tx: Connection, request: Request, problem: SetProblem, key: Keyed, entry: str
) -> list[Outgoing]:
    if key.working:
        tx.execute(update(set_problems).filter_by(id=problem.id).values(_working(key)))
    remarking = change_key(tx, problem.id, key.answer)
    if remarking is None:
        return []
    said = request.say("assignments.mended", entry=entry, remarking=remarking)
    return notices.with_reach(tx, request, [*said, *remarking.notices()])
