"""The answers that a class's pupils gave in lessons and quizzes."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, cast, select, union_all

from agents.lessons.records import ATTEMPTED
from bot.school import people
from bot.school.people import SchoolClass
from bot.store.tables.assignments import set_problems
from bot.store.tables.quizzes import answers, questions, quizzes
from bot.store.tables.school import learning_events

_event = learning_events.c
_verdict = _event.details["verdict"].as_string()


class Mistake(NamedTuple):
    """A pupil's id, then fields of a JudgedAttempt. A term has too many to validate each."""

    pupil_id: int
    problem: str
    answer: str
    said: str
    step: str
    misconception: str | None


def mistakes_since(tx: Connection, school_class: SchoolClass, since: float) -> list[Mistake]:
    """In lessons, oldest first."""
    fields = (_event.details[name].as_string() for name in Mistake._fields[1:])
    wrong = select(_event.id, _event.person_id, *fields).where(
        *_attempts(school_class, since), _verdict == "wrong"
    )
    return [Mistake._make(row[1:]) for row in sorted(map(tuple, tx.execute(wrong).all()))]


def verdicts_since(
    tx: Connection, school_class: SchoolClass, since: float
) -> list[tuple[int, float, bool]]:
    """Who answered, when, and whether rightly, for each answer that a key or algebra judged."""
    in_lessons = select(_event.person_id, _event.created_at, _verdict == "right").where(
        *_attempts(school_class, since), _verdict != "unconfirmed"
    )
    ours = select(questions.c.id).join(quizzes).where(quizzes.c.class_id == school_class.id)
    is_her_own = answers.c.question_id.is_(None) & answers.c.chosen.is_not(None)
    in_quizzes = (
        select(answers.c.person_id, answers.c.created_at, answers.c.is_right)
        .where(answers.c.question_id.in_(ours) | is_her_own, answers.c.created_at >= since)
        .where(answers.c.person_id.in_(people.members([school_class.id], teaches=False)))
    )
    return [
        (who, when, right)
        for who, when, right in tx.execute(union_all(in_lessons, in_quizzes)).all()
    ]


def events_of(school_class: SchoolClass, kind: str, since: float) -> list[ColumnElement[bool]]:
    pupils = people.members([school_class.id], teaches=False)
    return [_event.person_id.in_(pupils), _event.kind == kind, _event.created_at >= since]


def _attempts(school_class: SchoolClass, since: float) -> list[ColumnElement[bool]]:
    """Without those at work that another class's teacher set."""
    theirs = select(cast(set_problems.c.id, Text)).where(set_problems.c.class_id != school_class.id)
    return [*events_of(school_class, ATTEMPTED, since), _event.about.not_in(theirs)]
