"""The locks that apply to a pupil, with her progress on each."""

import time
from collections import Counter

from sqlalchemy import Connection, bindparam, or_, select

from agents.lessons.state import FOUND, GUESSED
from agents.turn import Lock
from bot.school.people import Person
from bot.store.tables.assignments import assignments
from bot.store.tables.school import learning_events

# An unlocked problem's key still marks her answers for this long.
KEY_KEPT_SECONDS = 60 * 24 * 3600

_due = assignments.c.due_at
_CURRENT = (
    select(assignments)
    .where(or_(_due.is_(None), _due > bindparam("since")))
    .order_by(assignments.c.id)
)
_OF_CLASSES = _CURRENT.where(assignments.c.class_id.in_(bindparam("classes", expanding=True)))
_PROGRESS = select(learning_events.c.kind, learning_events.c.about).where(
    learning_events.c.person_id == bindparam("person"),
    learning_events.c.kind.in_([FOUND, GUESSED]),
)


def locks_for(tx: Connection, person: Person) -> list[Lock]:
    """Someone in no class may be any pupil on a second account, so every lock applies to her."""
    if person.is_teacher:
        return []
    now, classes = time.time(), [each.id for each in person.attends]
    if classes:
        rows = tx.execute(_OF_CLASSES, {"since": now - KEY_KEPT_SECONDS, "classes": classes}).all()
    else:
        rows = tx.execute(_CURRENT, {"since": now}).all()
    if not rows:
        return []
    progress = Counter(
        (kind, about) for kind, about in tx.execute(_PROGRESS, {"person": person.id})
    )
    return [
        Lock(
            id=str(row.id),
            problem=row.problem,
            answer=row.answer,
            locked=row.due_at is None or row.due_at > now,
            # Many pupils may share one API account, and what one has found the others have not.
            found=bool(classes and progress[FOUND, str(row.id)]),
            bare_guesses=progress[GUESSED, str(row.id)],
            hers=bool(classes),
        )
        for row in rows
    ]
