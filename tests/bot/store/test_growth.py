"""A turn's work in the store is counted in SQLite's own steps, which no other process can slow."""

import time
from collections import Counter

from sqlalchemy import event, insert

from bot.store.tables.assignments import assignments, set_problems
from bot.store.tables.delivery import inbox
from bot.store.tables.school import learning_events, transcript

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
ROWS = 2000


def add_history(tx):
    """All of it is the one pupil's and her class's, so an index on the owner alone will not do."""
    then, numbers = time.time() - 100 * 24 * 3600, range(100, 100 + ROWS)
    old_work = {"class_id": 1, "kind": "problems", "title": "Old", "due_at": then}
    tx.execute(insert(assignments), [{**old_work, "id": each} for each in numbers])
    old = {"class_id": 1, "place": 1, "problem": "1 + 1?", "answer": "2", "opens_at": then}
    tx.execute(insert(set_problems), [{**old, "id": n, "assignment_id": n} for n in numbers])
    hers = {"person_id": 2, "created_at": then}
    for kind in ("found", "bare_guess", "question"):
        events = [{**hers, "kind": kind, "about": str(each), "details": {}} for each in numbers]
        tx.execute(insert(learning_events), events)
    tx.execute(insert(transcript), [{**hers, "skill": "qa", "said": "", "replied": ""}] * ROWS)
    done = {"channel": "terminal", "sender": "terminal:mei", "stage": "done", "received_at": then}
    done |= {"conversation": "terminal:mei::mei"}
    tx.execute(insert(inbox), [{**done, "external_id": str(each)} for each in numbers])


async def test_a_turn_takes_no_more_steps_with_a_long_history(school):
    li, mei = await school.with_class()
    others = "".join(f"\nName shape {number}.\nAnswer: square" for number in range(40))
    await li.says(f"/assign\n{TOM}\nAnswer: 27{others}")
    engine, steps = school.database.engine, Counter()

    @event.listens_for(engine, "before_cursor_execute")
    def count(_, cursor, statement, *__):
        cursor.connection.set_progress_handler(lambda: steps.update([statement]), 1)

    async def steps_of_a_lesson():
        steps.clear()
        for text in ("/homework", "/homework 1.1", "3 + 9 = 12", "/ask What is a bag?", "/reset"):
            await mei.says(text)
        return steps.copy()

    at_first = await steps_of_a_lesson()
    await school.database.write(add_history)
    growth = await steps_of_a_lesson() - at_first
    # To pass over one of those tables would take several steps a row.
    assert at_first and [statement for statement, more in growth.items() if more > ROWS] == []
