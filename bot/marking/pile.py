"""A class's essays between a teacher's messages: what she has sent so far, and where it is kept."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields

from sqlalchemy import Connection, Row, delete, insert, select, update

from agents.essays.remarks import REMARKS, Remark
from agents.essays.rubric import Rubric
from bot.marking.marking import Task
from bot.marking.submissions import Submission
from bot.store.database import upsert
from bot.store.tables.marking import batch_essays, essay_batches
from bot.store.tables.school import people


@dataclass
class Entry:
    submission: Submission
    pupil_id: int | None = None
    remarks: list[Remark] | None = None
    score: str = ""
    feedback: str = ""
    sent_score: str | None = None
    held: bool = False


@dataclass
class Pile:
    task: Task = field(default_factory=Task)
    entries: dict[str, Entry] = field(default_factory=dict)
    standard: str | None = None
    approved: bool = False

    @property
    def submissions(self) -> list[Submission]:
        return [entry.submission for entry in self.entries.values()]


def load(tx: Connection, class_id: int) -> Pile:
    batch = tx.execute(select(essay_batches).filter_by(class_id=class_id)).one_or_none()
    if batch is None:
        return Pile()
    rubric = Rubric.model_validate_json(batch.rubric) if batch.rubric else None
    pile = Pile(Task(batch.scale, batch.topic, rubric), {}, batch.standard, batch.approved)
    own = [each.name for each in fields(Submission) if each.name != "id"]
    rows = select(batch_essays).filter_by(batch_id=batch.id).order_by(batch_essays.c.id)
    for row in tx.execute(rows):
        pile.entries[row.label] = Entry(
            Submission(row.label, **{name: getattr(row, name) for name in own}),
            row.person_id,
            REMARKS.validate_json(row.remarks) if row.remarks else None,
            row.score,
            row.feedback,
            row.sent_score,
            row.held,
        )
    return pile


def latest(tx: Connection, class_ids: Sequence[int]) -> Row[int, bool, float] | None:
    """The `class_id`, `approved` and `updated_at` of the batch that was worked on last."""
    batch = essay_batches.c
    batches = select(batch.class_id, batch.approved, batch.updated_at)
    theirs = batches.where(batch.class_id.in_(class_ids))
    return tx.execute(theirs.order_by(batch.updated_at.desc())).first()


def save(tx: Connection, class_id: int, pile: Pile) -> None:
    task = pile.task
    batch = {
        "scale": task.scale,
        "topic": task.topic,
        "rubric": task.rubric and task.rubric.model_dump_json(),
        "standard": pile.standard,
        "approved": pile.approved,
        "updated_at": time.time(),
    }
    batch_id = tx.scalar(
        upsert(tx, essay_batches)
        .values(class_id=class_id, **batch)
        .on_conflict_do_update(index_elements=["class_id"], set_=batch)
        .returning(essay_batches.c.id)
    )
    tx.execute(delete(batch_essays).filter_by(batch_id=batch_id))
    # A pupil may have asked to be forgotten while her essay was being scored.
    owners = {entry.pupil_id for entry in pile.entries.values()} - {None}
    present = {None, *tx.scalars(select(people.c.id).where(people.c.id.in_(owners)))}
    if rows := [_row(entry) for entry in pile.entries.values() if entry.pupil_id in present]:
        tx.execute(insert(batch_essays).values(batch_id=batch_id), rows)


def save_remarks(
    tx: Connection, class_id: int, submission: Submission, remarks: list[Remark]
) -> None:
    batch = select(essay_batches.c.id).filter_by(class_id=class_id).scalar_subquery()
    essay = update(batch_essays).filter_by(
        batch_id=batch, label=submission.id, text=submission.text
    )
    tx.execute(essay.values(remarks=REMARKS.dump_json(remarks).decode()))


def _row(entry: Entry) -> dict[str, object]:
    submission = asdict(entry.submission)
    return {
        "label": submission.pop("id"),
        **submission,
        "person_id": entry.pupil_id,
        "remarks": None if entry.remarks is None else REMARKS.dump_json(entry.remarks).decode(),
        "score": entry.score,
        "feedback": entry.feedback,
        "sent_score": entry.sent_score,
        "held": entry.held,
    }
