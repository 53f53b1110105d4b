"""The notebook's queries: recording an answer, and the mistakes that stand."""

import hashlib
import time
from dataclasses import asdict, dataclass

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, exists, insert, select, update

from agents.quizzes.question import Question
from agents.quizzes.topics import is_on, topic_name
from bot.notebook.schedule import after_answer
from bot.quizzes.catalogue import is_locked_at, question_in
from bot.school.people import Person
from bot.store.database import upsert
from bot.store.tables.quizzes import answers, notebook, questions, quizzes
from prompts import LANGUAGES

_QUESTION = TypeAdapter(Question)


@dataclass(frozen=True)
class Exercise:
    """What she answered: an approved question, one made for her, or a lesson's problem."""

    topic: str
    question_id: int | None = None
    question: Question | None = None
    problem: str | None = None
    lock_id: str | None = None

    @property
    def subject(self) -> str:
        if self.question_id:
            return f"question {self.question_id}"
        if self.lock_id:
            return f"problem {self.lock_id}"
        words = f"{self.question.stem} {self.question.key}" if self.question else self.problem
        return hashlib.sha256("".join(str(words).casefold().split()).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Entry:
    id: int
    exercise: Exercise
    due_at: float
    mastered: bool
    # Its quiz is set and not yet due. A second try would give the key away.
    locked: bool

    @property
    def is_due(self) -> bool:
        return not self.mastered and not self.locked and self.due_at <= time.time()


def has_answered(tx: Connection, pupil_id: int, exercise: Exercise) -> bool:
    hers = (answers.c.person_id == pupil_id, answers.c.subject == exercise.subject)
    return bool(tx.scalar(select(exists().where(*hers))))


def record_answer(
    tx: Connection,
    pupil_id: int,
    exercise: Exercise,
    *,
    right: bool,
    hinted: bool,
    chosen: int | None = None,
) -> None:
    """A wrong answer opens an entry, and any answer reschedules one that is open."""
    answer = {
        "person_id": pupil_id,
        "subject": exercise.subject,
        "topic": exercise.topic,
        "question_id": exercise.question_id,
        "is_first": not has_answered(tx, pupil_id, exercise),
    }
    tx.execute(insert(answers).values(**answer, chosen=chosen, is_right=right, hinted=hinted))
    schedule(tx, pupil_id, exercise, right=right, hinted=hinted)


def schedule(
    tx: Connection, pupil_id: int, exercise: Exercise, *, right: bool, hinted: bool = False
) -> None:
    identity = {"person_id": pupil_id, "subject": exercise.subject}
    card = tx.scalar(select(notebook.c.card).filter_by(**identity))
    if right and card is None:
        return
    now = time.time()
    latest = {**after_answer(card, now, right=right, hinted=hinted)._asdict(), "updated_at": now}
    tx.execute(
        upsert(tx, notebook)
        .values(**identity, **asdict(exercise), **latest)
        .on_conflict_do_update(index_elements=list(identity), set_=latest)
    )


def refile(tx: Connection, question_id: int) -> None:
    """After a key has changed, the entries are those of the pupils who are wrong by the new one."""
    wrong = select(answers.c.person_id, answers.c.topic).filter_by(question_id=question_id)
    topics = {row.person_id: row.topic for row in tx.execute(wrong.where(~answers.c.is_right))}
    its_entries = delete(notebook).filter_by(question_id=question_id)
    tx.execute(its_entries.where(notebook.c.person_id.not_in(topics)))
    filed = set(tx.scalars(select(notebook.c.person_id).filter_by(question_id=question_id)))
    for pupil in topics.keys() - filed:
        schedule(tx, pupil, Exercise(topics[pupil], question_id), right=False)


def send_to_back(tx: Connection, entry: Entry) -> None:
    """It stays due, but one that she leaves unanswered must not hide the others."""
    tx.execute(update(notebook).filter_by(id=entry.id).values(due_at=time.time()))


def of_pupil(tx: Connection, pupil: Person, topic: str = "") -> list[Entry]:
    """The soonest first. A class's questions are hers only while she is in it."""
    asked = [column for column in questions.c if column.name != "id"]
    query = (
        select(notebook, *asked, is_locked_at(time.time()).label("locked"))
        .select_from(notebook.outerjoin(questions).outerjoin(quizzes))
        .where(notebook.c.person_id == pupil.id)
        .where(notebook.c.question_id.is_(None) | quizzes.c.class_id.in_(pupil.class_ids))
        .order_by(notebook.c.due_at, notebook.c.id)
    )
    entries = []
    for row in tx.execute(query):
        own = row.question and _QUESTION.validate_python(row.question)
        question = question_in(row) if row.question_id else own
        exercise = Exercise(row.topic, row.question_id, question, row.problem, row.lock_id)
        entries.append(Entry(row.id, exercise, row.due_at, row.mastered, bool(row.locked)))
    return [entry for entry in entries if not topic or _is_filed_under(entry, topic)]


def _is_filed_under(entry: Entry, topic: str) -> bool:
    return any(is_on(topic_name(entry.exercise.topic, each), topic) for each in LANGUAGES)
