"""What pupils answered to approved quizzes. Only a pupil's first answer to a question counts."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select, update

from bot.notebook import entries
from bot.quizzes import catalogue
from bot.quizzes.catalogue import StoredQuestion, StoredQuiz
from bot.store.tables.quizzes import answers, questions
from bot.store.tables.school import people


@dataclass(frozen=True)
class Result:
    answered: int
    right: int
    # Of those that were right, how many came after a hint.
    hinted: int
    # Seconds since 1970, once she has answered every question.
    finished_at: float | None


@dataclass(frozen=True)
class Missed:
    quiz: StoredQuiz
    question: StoredQuestion
    answered: int
    # The option that each pupil who was wrong chose, by her id.
    wrong: dict[int, int]


@dataclass(frozen=True)
class Remarked:
    """Changing the key back to `old_key` undoes it. The lists hold pupils' ids."""

    old_key: int
    now_right: list[int]
    now_wrong: list[int]


def results_of(tx: Connection, quiz: StoredQuiz, until: float = math.inf) -> dict[int, Result]:
    """By pupil's id. Whoever has not begun is left out."""
    by_pupil = defaultdict(list)
    for row in _first_answers(tx, [stored.id for stored in quiz.questions]):
        if row.created_at <= until:
            by_pupil[row.person_id].append(row)
    return {
        pupil: Result(
            answered=len(rows),
            right=sum(row.is_right for row in rows),
            hinted=sum(row.is_right and row.hinted for row in rows),
            finished_at=rows[-1].created_at if len(rows) >= len(quiz.questions) else None,
        )
        for pupil, rows in by_pupil.items()
    }


def missed_since(tx: Connection, class_id: int, since: float) -> list[Missed]:
    """The class's questions that have had wrong answers, the most missed first."""
    missed = []
    for quiz in catalogue.approved(tx, [class_id]):
        rows = _first_answers(tx, [stored.id for stored in quiz.questions], since)
        for stored in quiz.questions:
            given = [row for row in rows if row.question_id == stored.id]
            if wrong := {row.person_id: row.chosen for row in given if not row.is_right}:
                missed.append(Missed(quiz, stored, len(given), wrong))
    return sorted(missed, key=lambda each: -len(each.wrong))


def change_key(tx: Connection, question_id: int, key: int) -> Remarked:
    """Marks every answer again, and brings the pupils' notebooks into line."""
    old_key = tx.execute(select(questions.c.answer).filter_by(id=question_id)).scalar_one()
    firsts = _first_answers(tx, [question_id]) if key != old_key else []
    tx.execute(update(questions).filter_by(id=question_id).values(answer=key))
    marking = update(answers).filter_by(question_id=question_id)
    tx.execute(marking.values(is_right=answers.c.chosen == key))
    entries.refile(tx, question_id)
    return Remarked(
        old_key,
        now_right=[row.person_id for row in firsts if row.chosen == key],
        now_wrong=[row.person_id for row in firsts if row.chosen == old_key],
    )


def _first_answers(
    tx: Connection, question_ids: Collection[int], since: float = 0.0
) -> list[Row[Any]]:
    chosen = (answers.c.question_id.in_(question_ids), answers.c.created_at >= since)
    # A teacher may try her own quiz.
    query = select(answers).join(people).where(answers.c.is_first, ~people.c.is_teacher, *chosen)
    return list(tx.execute(query.order_by(answers.c.id)))
