"""The store, as the quiz skill and the guard see it for one pupil."""

import asyncio
import math
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from agents.outcome import Source
from agents.quizzes.question import Question
from agents.quizzes.sitting import Item, Quiz
from bot.notebook import entries
from bot.quizzes import catalogue
from bot.quizzes.material import Shelves
from bot.school.people import Person
from bot.services import Services
from bot.store.tables.quizzes import answers, questions, quizzes

_LOCKED = select(questions).join(quizzes).where(catalogue.is_locked_at(bindparam("now")))
_LOCKED_FOR_HER = _LOCKED.where(
    quizzes.c.class_id.in_(bindparam("classes", expanding=True)),
    questions.c.id.not_in(
        select(answers.c.question_id).where(
            answers.c.person_id == bindparam("person"),
            answers.c.question_id.is_not(None),
            answers.c.is_right,
        )
    ),
)


@dataclass(frozen=True)
class StoredBank:
    services: Services
    person: Person
    locked: Sequence[Question]

    async def approved(self) -> list[Quiz]:
        return await self.services.database.read(self._quizzes)

    async def items(self, ids: Collection[int]) -> dict[int, Item]:
        found = await self.services.database.read(self._quizzes, questions.c.id.in_(ids))
        return {item.id: item for quiz in found for item in quiz.items if item.id}

    async def due(self, topic: str) -> list[Item]:
        standing = await self.services.database.read(entries.of_pupil, self.person, topic)
        exercises = (entry.exercise for entry in standing if entry.is_due)
        return [
            Item(each.question, each.topic, each.question_id) for each in exercises if each.question
        ]

    async def exemplars(self) -> list[Question]:
        return await self.services.database.read(catalogue.exemplars, self.person.class_ids)

    async def material(self, topic: str) -> list[Source]:
        return await asyncio.to_thread(Shelves(self.services, self.person.class_ids).find, topic)

    def _quizzes(self, tx: Connection, *conditions: ColumnElement[bool]) -> list[Quiz]:
        hers = quizzes.c.class_id.in_(self.person.class_ids)
        stored = catalogue.load(tx, catalogue.IS_APPROVED, hers, *conditions)
        stored.sort(key=lambda quiz: ((quiz.is_locked and quiz.due_at) or math.inf, -quiz.id))
        latest = select(answers.c.question_id, func.max(answers.c.created_at).label("at"))
        rows = tx.execute(latest.filter_by(person_id=self.person.id).group_by("question_id"))
        answered_at = {row.question_id: row.at for row in rows}
        return [
            Quiz(
                quiz.id,
                quiz.title,
                tuple(
                    Item(q.question, quiz.title, q.id, quiz.is_locked, answered_at.get(q.id, 0.0))
                    for q in quiz.questions
                ),
            )
            for quiz in stored
        ]


def bank_for(tx: Connection, services: Services, person: Person, *, private: bool) -> StoredBank:
    """Any pupil may be in a group, or on a second account in no class, so there all keys count."""
    values = {"now": time.time(), "classes": person.class_ids, "person": person.id}
    if private and person.is_teacher:
        return StoredBank(services, person, ())
    rows = tx.execute(_LOCKED_FOR_HER if private and person.attends else _LOCKED, values)
    return StoredBank(services, person, [catalogue.question_in(row) for row in rows])
