"""Stored quizzes and their questions. A quiz's id is the number that people know it by."""

import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, or_, select, update

from agents.outcome import Source
from agents.quizzes.question import Question
from bot.store.tables.quizzes import notebook, questions, quizzes

MOST_EXEMPLARS = 200

IS_APPROVED = quizzes.c.drafted_at.is_(None) & ~quizzes.c.withdrawn


@dataclass(frozen=True)
class StoredQuestion:
    id: int
    quiz_id: int
    number: int
    question: Question


@dataclass(frozen=True)
class StoredQuiz:
    id: int
    class_id: int | None
    title: str
    # When its author last worked on it; None once it is approved.
    drafted_at: float | None
    set_at: float | None
    due_at: float | None
    questions: list[StoredQuestion]

    @property
    def is_draft(self) -> bool:
        return self.drafted_at is not None

    @property
    def is_locked(self) -> bool:
        return self.set_at is not None and (self.due_at is None or self.due_at > time.time())


def is_locked_at(now: float | ColumnElement[float]) -> ColumnElement[bool]:
    not_due = or_(quizzes.c.due_at.is_(None), quizzes.c.due_at > now)
    return quizzes.c.set_at.is_not(None) & not_due & ~quizzes.c.withdrawn


def approved(tx: Connection, class_ids: Collection[int]) -> list[StoredQuiz]:
    """Oldest first."""
    return load(tx, IS_APPROVED, quizzes.c.class_id.in_(class_ids))


def find(tx: Connection, class_ids: Collection[int], number: int) -> StoredQuiz | None:
    """An approved quiz of one of these classes."""
    found = load(tx, IS_APPROVED, quizzes.c.class_id.in_(class_ids), quizzes.c.id == number)
    return found[0] if found else None


def exemplars(tx: Connection, class_ids: Collection[int]) -> list[Question]:
    """The latest approved questions, but for any that were written with no passage."""
    theirs = select(questions).join(quizzes).where(IS_APPROVED, quizzes.c.class_id.in_(class_ids))
    rows = tx.execute(theirs.order_by(questions.c.id.desc()).limit(MOST_EXEMPLARS))
    return [question for question in map(question_in, rows) if question.source.text]


def drafts_of(tx: Connection, teacher_id: int) -> list[StoredQuiz]:
    """The one that she worked on last comes first."""
    drafts = load(tx, quizzes.c.person_id == teacher_id)
    return sorted(drafts, key=lambda draft: -(draft.drafted_at or 0))


def load(tx: Connection, *conditions: ColumnElement[bool]) -> list[StoredQuiz]:
    header = [quizzes.c[name] for name in ("class_id", "title", "drafted_at", "set_at", "due_at")]
    query = select(questions, *header).join(quizzes).where(*conditions)
    found: dict[int, StoredQuiz] = {}
    for row in tx.execute(query.order_by(quizzes.c.id, questions.c.number)):
        if row.quiz_id not in found:
            found[row.quiz_id] = StoredQuiz(
                row.quiz_id, row.class_id, row.title, row.drafted_at, row.set_at, row.due_at, []
            )
        stored = StoredQuestion(row.id, row.quiz_id, row.number, question_in(row))
        found[row.quiz_id].questions.append(stored)
    return list(found.values())


def question_in(row: Row[Any]) -> Question:
    rationale = row.rationale if row.rationale_for == row.answer else ""
    return Question(row.stem, tuple(row.options), row.answer, rationale, Source(**row.source))


def add_draft(
    tx: Connection, teacher_id: int, class_id: int | None, title: str, made: Sequence[Question]
) -> StoredQuiz:
    draft = {"person_id": teacher_id, "class_id": class_id, "title": title}
    adding = insert(quizzes).values(**draft, drafted_at=time.time())
    quiz_id = tx.execute(adding.returning(quizzes.c.id)).scalar_one()
    return extend(tx, quiz_id, made)


def extend(tx: Connection, quiz_id: int, made: Sequence[Question]) -> StoredQuiz:
    last = tx.scalar(select(func.max(questions.c.number)).filter_by(quiz_id=quiz_id)) or 0
    rows = [
        {"quiz_id": quiz_id, "number": number, **_columns(question)}
        for number, question in enumerate(made, last + 1)
    ]
    tx.execute(insert(questions), rows)
    (quiz,) = load(tx, quizzes.c.id == quiz_id)
    touch(tx, quiz)
    return quiz


def touch(tx: Connection, quiz: StoredQuiz) -> None:
    if quiz.is_draft:
        _change(tx, quiz.id, drafted_at=time.time())


def rewrite(tx: Connection, question_id: int, question: Question) -> None:
    tx.execute(update(questions).filter_by(id=question_id).values(_columns(question)))


def drop(tx: Connection, question_ids: Collection[int]) -> None:
    tx.execute(delete(questions).where(questions.c.id.in_(question_ids)))


def approve(tx: Connection, draft: StoredQuiz, class_id: int) -> None:
    """Numbered afresh, so that the teacher, her pupils and the printed page agree."""
    _change(tx, draft.id, class_id=class_id, person_id=None, drafted_at=None)
    for number, stored in enumerate(draft.questions, 1):
        tx.execute(update(questions).filter_by(id=stored.id).values(number=number))


def discard(tx: Connection, quiz: StoredQuiz) -> None:
    """An approved quiz is only withdrawn, since pupils' marks hang on it."""
    if quiz.is_draft:
        tx.execute(delete(quizzes).filter_by(id=quiz.id))
        return
    _change(tx, quiz.id, withdrawn=True)
    asked = [stored.id for stored in quiz.questions]
    tx.execute(delete(notebook).where(notebook.c.question_id.in_(asked)))


def assign(tx: Connection, quiz_id: int, due_at: float | None) -> None:
    """Lock its keys until then, or with no time until `unlock`."""
    _change(tx, quiz_id, set_at=time.time(), due_at=due_at)


def unlock(tx: Connection, class_id: int, numbers: Collection[int] | None = None) -> list[int]:
    """Returns the numbers of those that were locked. With none given, all of the class's."""
    now = time.time()
    unlocking = update(quizzes).filter_by(class_id=class_id).where(is_locked_at(now))
    if numbers is not None:
        unlocking = unlocking.where(quizzes.c.id.in_(numbers))
    return sorted(tx.scalars(unlocking.values(due_at=now).returning(quizzes.c.id)))


def _change(tx: Connection, quiz_id: int, **values: object) -> None:
    tx.execute(update(quizzes).filter_by(id=quiz_id).values(values))


def _columns(question: Question) -> dict[str, object]:
    return {**asdict(question), "rationale_for": question.answer}
