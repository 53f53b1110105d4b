"""An assignment's two later messages: a reminder before it is due, and the news when it is."""

import time
from datetime import datetime, timedelta

from sqlalchemy import Column, Connection, update

from bot.messages import Outgoing, Reply
from bot.school import hours, people
from bot.school.assignments.notices import tell_pupils
from bot.school.assignments.progress import standings
from bot.school.assignments.records import Assignment, assignments_where
from bot.school.assignments.status import report
from bot.school.people import Person
from bot.settings import Settings
from bot.store.tables.assignments import assignments

# How long before the due time she is reminded: the first that leaves her time to start unasked.
_WARNINGS = (timedelta(days=1), timedelta(hours=3))
_TIME_TO_START = timedelta(hours=2)


def reminder_time(due: datetime | None, now: datetime) -> float | None:
    for moment in (due - warning for warning in _WARNINGS) if due else ():
        by_day = hours.evening_before(moment) if hours.is_night(moment) else moment
        if by_day >= now + _TIME_TO_START:
            return by_day.timestamp()
    return None


def chase(tx: Connection, settings: Settings) -> list[Outgoing]:
    """Safe in every worker at once, since a message commits with the claim to send it."""
    messages = []
    for assignment in _claim(tx, assignments.c.remind_at, settings):
        # Meno may have been down until it was too late.
        if assignment.is_open:
            messages += tell_pupils(
                "reminder", assignment, claim_reminder(tx, assignment), settings
            )
    for assignment in _claim(tx, assignments.c.close_at, settings):
        messages += _close(tx, assignment, settings)
    return messages


def claim_reminder(tx: Connection, assignment: Assignment) -> list[Person]:
    """Those who have not handed in, unless they have had their one reminder."""
    unsent = update(assignments).filter_by(id=assignment.id, reminded=False)
    if not tx.execute(unsent.values(reminded=True, remind_at=None)).rowcount:
        return []
    return [each.pupil for each in standings(tx, assignment) if each.state != "done"]


def _claim(tx: Connection, when: Column[float], settings: Settings) -> list[Assignment]:
    """Those whose time has come. One whose class is asleep is put off until its morning."""
    now, claimed = time.time(), []
    for assignment in assignments_where(tx, when <= now):
        local = assignment.school_class.local_time(now, settings)
        later = hours.morning_after(local).timestamp() if hours.is_night(local) else None
        unclaimed = update(assignments).where(assignments.c.id == assignment.id, when <= now)
        if tx.execute(unclaimed.values({when: later})).rowcount and later is None:
            claimed.append(assignment)
    return claimed


def _close(tx: Connection, assignment: Assignment, settings: Settings) -> list[Outgoing]:
    class_ids = [assignment.school_class.id]
    messages = []
    for teacher in people.teachers_of(tx, class_ids):
        text, buttons = report(tx, assignment, teacher.language or "en", settings)
        messages.append(Outgoing(teacher.address, Reply(text=text, buttons=buttons)))
    if assignment.kind == "problems":
        pupils = people.pupils_of(tx, class_ids)
        messages += tell_pupils("answers_open", assignment, pupils, settings)
    return messages
