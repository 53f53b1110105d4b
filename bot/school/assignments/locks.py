"""The locks that apply to a turn. Each read is a short run of an index, whatever else is stored."""

import time
from collections import Counter

from sqlalchemy import Connection, bindparam, func, select, update

from agents.lessons.records import FOUND, GUESSED
from agents.lessons.state import FREE_GUESSES
from agents.turn import Lock
from bot.school.assignments.records import KEY_KEPT_SECONDS
from bot.school.people import Person, SchoolClass
from bot.store.tables.assignments import set_problems
from bot.store.tables.school import learning_events, people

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
            bare_guesses=FREE_GUESSES
            if person.id > (row.free_guesses_up_to or person.id)
            else progress[GUESSED, str(row.id)],
            hers=row.class_id in hers,
        )
        for row in sorted(rows, key=lambda row: row.id)
    ]


def end_free_guesses(tx: Connection, leaving: Person) -> None:
    """She could come back as someone new, and nothing of hers may be kept to know her by.

    So on the problems that she guessed at, whoever comes later shows working from the start.
    """
    hers = select(learning_events.c.about).filter_by(person_id=leaving.id, kind=GUESSED)
    guessed = [int(about) for about in tx.scalars(hers) if about]
    newest = select(func.max(people.c.id)).scalar_subquery()
    tx.execute(
        update(set_problems).where(set_problems.c.id.in_(guessed)).values(free_guesses_up_to=newest)
    )
