"""What a teacher can do with work once it is set: move it, chase it, unlock it or withdraw it."""

import re
import time
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, delete, exists, select, update

from bot.messages import Outgoing
from bot.quizzes import catalogue
from bot.school import hours, people
from bot.school.assignments import notices
from bot.school.assignments.chasing import claim_reminder, reminder_time
from bot.school.assignments.progress import standings
from bot.school.assignments.records import NUMBER, Assignment, assignments_of
from bot.school.assignments.status import hers, names_a_class
from bot.school.command import Request
from bot.store.tables.assignments import assignments, set_problems

CONFIRMATIONS = ("confirm", "确认")

_NUMBERS = re.compile(rf"(?:{NUMBER.pattern}[\s,，、]*)+")
_ALL = ("", "all", "全部")


def move(tx: Connection, request: Request, assignment: Assignment, due: datetime) -> list[Outgoing]:
    """Work that was due already opens again, and its answers are locked again."""
    settings, school_class, due_at = (
        request.services.settings,
        assignment.school_class,
        due.timestamp(),
    )
    remind_at = reminder_time(due, school_class.local_time(time.time(), settings))
    _change(tx, assignment, due_at=due_at, close_at=due_at, remind_at=remind_at, reminded=False)
    # A problem that was unlocked on its own stays so.
    locked = update(set_problems).filter_by(assignment_id=assignment.id, opens_at=assignment.due_at)
    tx.execute(locked.values(opens_at=due_at))
    if assignment.quiz_id:
        catalogue.assign(tx, assignment.quiz_id, due_at)
    moved = replace(assignment, due_at=due_at)
    pupils = [each.pupil for each in standings(tx, moved) if each.state != "done"]
    return [
        *request.say(
            "assignments.moved",
            heading=notices.heading(moved, request.language, settings),
            reach=notices.reach(tx, pupils, request.language, settings),
            were_open=assignment.kind != "essay" and not assignment.is_open,
        ),
        *notices.tell_pupils("moved", moved, pupils, settings),
    ]


def remind(tx: Connection, request: Request, assignment: Assignment) -> list[Outgoing]:
    """Brings the one reminder forward."""
    settings = request.services.settings
    if not assignment.is_open or assignment.reminded:
        raise request.refusal("assignments.no_reminder", assignment=assignment)
    now = assignment.school_class.local_time(time.time(), settings)
    if hours.is_night(now):
        morning = hours.morning_after(now)
        if morning.timestamp() >= assignment.due_at:
            raise request.refusal("assignments.due_by_morning")
        _change(tx, assignment, remind_at=morning.timestamp())
        return request.say("assignments.in_the_morning", morning=morning)
    pupils = claim_reminder(tx, assignment)
    reach = notices.reach(tx, pupils, request.language, settings)
    return [
        *request.say("assignments.reminded", count=len(pupils), reach=reach),
        *notices.tell_pupils("reminder", assignment, pupils, settings),
    ]


def cancel(
    tx: Connection, request: Request, assignment: Assignment, *, confirmed: bool
) -> list[Outgoing]:
    begun = sum(each.state != "silent" for each in standings(tx, assignment))
    if begun and not confirmed:
        return request.say("assignments.confirm_cancel", assignment=assignment, begun=begun)
    _unlock_quiz(tx, assignment)
    tx.execute(delete(assignments).filter_by(id=assignment.id))
    pupils = people.pupils_of(tx, [assignment.school_class.id]) if assignment.is_open else []
    told = notices.tell_pupils("withdrawn", assignment, pupils, request.services.settings)
    return [
        *request.say("assignments.cancelled", assignment=assignment),
        *(replace(each, reply=each.reply.model_copy(update={"buttons": ()})) for each in told),
    ]


def unlock(tx: Connection, request: Request) -> list[Outgoing]:
    """With no number it opens all the problems and quizzes, and leaves essays to their due time."""
    which = request.argument
    if names_a_class(request) or not _NUMBERS.fullmatch(which):
        school_class, which = request.taught_class(which)
    chosen: list[tuple[Assignment, str]]
    if _NUMBERS.fullmatch(which):
        numbers = dict.fromkeys(NUMBER.findall(which))
        chosen = [(hers(tx, request, number), place) for number, place in numbers]
    elif which.lower() in _ALL:
        still_open = assignments_of(tx, [school_class.id], time.time())
        chosen = [(each, "") for each in still_open if each.kind != "essay"]
    else:
        raise request.refusal("assignments.unlock_usage")
    labels = [
        f"#{assignment.id}.{place}".rstrip(".")
        for assignment, place in chosen
        if _unlock(tx, assignment, place)
    ]
    return request.say(
        "assignments.unlocked" if labels else "assignments.nothing_locked", labels=labels
    )


def _unlock(tx: Connection, assignment: Assignment, place: str) -> bool:
    now = time.time()
    locked = (set_problems.c.assignment_id == assignment.id, set_problems.c.opens_at > now)
    meant = [set_problems.c.place == int(place)] if place else []
    opened = tx.execute(update(set_problems).where(*locked, *meant).values(opens_at=now)).rowcount
    if (place and not opened) or tx.scalar(select(exists().where(*locked))):
        return bool(opened)
    _unlock_quiz(tx, assignment)
    ending = update(assignments).where(
        assignments.c.id == assignment.id, assignments.c.due_at > now
    )
    return bool(tx.execute(ending.values(due_at=now, close_at=now, remind_at=None)).rowcount)


def _unlock_quiz(tx: Connection, assignment: Assignment) -> None:
    if assignment.quiz_id:
        catalogue.unlock(tx, assignment.school_class.id, [assignment.quiz_id])


def _change(tx: Connection, assignment: Assignment, **values: object) -> None:
    tx.execute(update(assignments).filter_by(id=assignment.id).values(values))
