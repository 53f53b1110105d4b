"""The locks that apply to a turn. Each read is a short run of an index, whatever else is stored."""

import time
from collections import Counter

from sqlalchemy import Connection, bindparam, select

from agents.lessons.records import FOUND, GUESSED
from agents.turn import Lock
from bot.school.assignments.records import KEY_KEPT_SECONDS
from bot.school.people import Person, SchoolClass
from bot.store.tables.assignments import set_problems
from bot.store.tables.school import learning_events

# Every turn is checked against each lock. `/assign` holds a class to the first limit.
MOST_LOCKED = 200
MOST_UNLOCKED = 100

_opens = set_problems.c.opens_at
_in_classes = set_problems.c.class_id.in_(bindparam("classes", expanding=True))
_ALL_LOCKED = select(set_problems).where(_opens > bindparam("now"))
_LOCKED = _ALL_LOCKED.where(_in_classes)
_UNLOCKED = (
    select(set_problems)
    .where(_in_classes, _opens.between(bindparam("since"), bindparam("now")))
    .order_by(_opens.desc())
    .limit(MOST_UNLOCKED)
)
_PROGRESS = select(learning_events.c.kind, learning_events.c.about).where(
    learning_events.c.person_id == bindparam("person"),
    learning_events.c.kind.in_([FOUND, GUESSED]),
    learning_events.c.about.in_(bindparam("problems", expanding=True)),
)


def locks_for(tx: Connection, person: Person, room: SchoolClass | None = None) -> list[Lock]:
    """Someone in no class may be any pupil on a second account, so every lock applies to her.

    In a class's own channel its locks bind everyone, its teacher too, since its pupils read there.
    """
    now = time.time()
    hers = set() if person.is_teacher else {each.id for each in person.attends}
    classes = [*hers, *([room.id] if room else ())]
    if not hers and not person.is_teacher:
        rows = [*tx.execute(_ALL_LOCKED, {"now": now})]
    elif classes:
        values = {"now": now, "since": now - KEY_KEPT_SECONDS, "classes": classes}
        rows = [*tx.execute(_LOCKED, values), *tx.execute(_UNLOCKED, values)]
    else:
        rows = []
    if not rows:
        return []
    asked = {"person": person.id, "problems": [str(row.id) for row in rows]}
    progress = Counter((kind, about) for kind, about in tx.execute(_PROGRESS, asked))
    return [
        Lock(
            id=str(row.id),
            problem=row.problem,
            answer=row.answer,
            locked=row.opens_at > now,
            # Many pupils may share one API account, and what one has found the others have not.
            found=row.class_id in hers and not room and progress[FOUND, str(row.id)] > 0,
            bare_guesses=progress[GUESSED, str(row.id)],
            hers=row.class_id in hers,
        )
        for row in sorted(rows, key=lambda row: row.id)
    ]
