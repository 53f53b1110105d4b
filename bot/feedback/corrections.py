"""A class's stored corrections, and what they bring to a pupil's turn."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, select

from agents.turn import Correction
from bot.store.tables.feedback import corrections

MOST_IN_A_CLASS = 500

KeyOf = Literal["problem", "quiz"]

_OF_CLASSES = (
    select(corrections)
    .where(corrections.c.class_id.in_(bindparam("classes", expanding=True)))
    .order_by(corrections.c.id)
)


@dataclass(frozen=True)
class Stored:
    id: int
    class_id: int
    question: str
    answer: str
    key_of: KeyOf | None
    target: int | None
    previous: str | None

    @property
    def label(self) -> str:
        return f"C{self.id}"


def of_classes(tx: Connection, class_ids: Collection[int]) -> list[Stored]:
    """Oldest first."""
    if not class_ids:
        return []
    return [Stored(**row) for row in tx.execute(_OF_CLASSES, {"classes": class_ids}).mappings()]


def corrections_for(tx: Connection, class_ids: Collection[int]) -> list[Correction]:
    """A corrected key is left out: it is changed where it is kept, and may be locked."""
    stored = of_classes(tx, class_ids)
    return [
        Correction(each.label, each.question, each.answer) for each in stored if not each.key_of
    ]


def add(tx: Connection, **values: object) -> Stored:
    row = tx.execute(insert(corrections).values(values).returning(corrections)).mappings().one()
    return Stored(**row)


def remove(tx: Connection, correction: Stored) -> None:
    tx.execute(delete(corrections).where(corrections.c.id == correction.id))
