"""Assignments and their problems, as they are stored."""

import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, select

from bot.school.people import CLASS_COLUMNS, SchoolClass
from bot.settings import Settings
from bot.store.tables.assignments import assignments, set_problems
from bot.store.tables.school import classes

Kind = Literal["problems", "quiz", "essay"]

# The due time of work that has none: the year 3000. Unlike null, it keeps its place in an index.
NEVER = 32_503_680_000.0
# An unlocked problem's key still marks answers for this long.
KEY_KEPT_SECONDS = 60 * 24 * 3600
# "#3" is an assignment, and "#3.2" its second problem.
NUMBER = re.compile(r"[#＃]?([0-9]{1,9})(?:\.([0-9]{1,2}))?(?![0-9])")


@dataclass(frozen=True)
class Assignment:
    id: int
    school_class: SchoolClass
    kind: Kind
    title: str
    topic: str
    quiz_id: int | None
    due_at: float
    reminded: bool

    @property
    def is_open(self) -> bool:
        return self.due_at > time.time()

    def due(self, settings: Settings) -> datetime | None:
        return None if self.due_at == NEVER else self.school_class.local_time(self.due_at, settings)


@dataclass(frozen=True)
class SetProblem:
    id: int
    assignment_id: int
    class_id: int
    place: int
    problem: str
    answer: str
    working: str
    working_for: str
    opens_at: float
    free_guesses_up_to: int | None

    @property
    def label(self) -> str:
        return f"#{self.assignment_id}.{self.place}"

    @property
    def is_locked(self) -> bool:
        return self.opens_at > time.time()


def assignments_where(tx: Connection, *conditions: ColumnElement[bool]) -> list[Assignment]:
    """In the order in which they were set."""
    own = (column for column in assignments.c if column.name != "class_id")
    query = select(*own, *CLASS_COLUMNS).select_from(assignments.join(classes))
    return [
        Assignment(
            id=row.id,
            school_class=SchoolClass.in_row(row),
            kind=row.kind,
            title=row.title,
            topic=row.topic,
            quiz_id=row.quiz_id,
            due_at=row.due_at,
            reminded=row.reminded,
        )
        for row in tx.execute(query.where(*conditions).order_by(assignments.c.id))
    ]


def assignments_of(
    tx: Connection, class_ids: Collection[int], due_after: float = 0.0
) -> list[Assignment]:
    return assignments_where(
        tx, assignments.c.class_id.in_(class_ids), assignments.c.due_at > due_after
    )


def numbered(tx: Connection, among: Collection[SchoolClass], number: int) -> Assignment | None:
    """Another class's work is not found, just as if there were none."""
    theirs = assignments.c.class_id.in_([each.id for each in among])
    return next(iter(assignments_where(tx, theirs, assignments.c.id == number)), None)


def problems_where(tx: Connection, *conditions: ColumnElement[bool]) -> list[SetProblem]:
    rows = tx.execute(select(set_problems).where(*conditions).order_by(set_problems.c.id))
    return [SetProblem(**row) for row in rows.mappings()]


def problems_in(tx: Connection, assignment: Assignment) -> list[SetProblem]:
    return problems_where(tx, set_problems.c.assignment_id == assignment.id)


def problems_of_classes(tx: Connection, class_ids: Collection[int]) -> list[SetProblem]:
    """Those whose keys still mark answers."""
    is_recent = set_problems.c.opens_at > time.time() - KEY_KEPT_SECONDS
    return problems_where(tx, set_problems.c.class_id.in_(class_ids), is_recent)
