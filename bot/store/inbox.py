"""Accepted messages, each at one stage on its way to an answer."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, Exists, bindparam, exists, func, select, update

from bot.messages import Incoming, with_file_text
from bot.store.database import upsert
from bot.store.tables.delivery import inbox


class Stage(StrEnum):
    READ = "read"
    SCREEN = "screen"
    ANSWER = "answer"
    DONE = "done"
    SET_ASIDE = "set aside"


OPEN = (Stage.READ, Stage.SCREEN, Stage.ANSWER)


@dataclass(frozen=True)
class Pending:
    id: int
    stage: Stage
    message: Incoming
    file_text: str | None
    # Why its files could not be read.
    refusal: str | None
    attempts: int
    not_before: float
    told_of_outage: bool
    draft: str | None
    received_at: float
    # Taken out of turn, because an earlier message waits for the model.
    behind_outage: bool = False

    @property
    def whole_text(self) -> str:
        return with_file_text(self.message.text, self.file_text)


class Overtaken(Exception):
    """Another worker, or /forget, has dealt with the message; this transaction must not count."""


_NO_WORDS = {"message": None, "file_text": None, "refusal": None}
# Built once: these run several times for every message.
_PENDING = (
    select(inbox)
    .where(inbox.c.conversation == bindparam("conversation"))
    .where(inbox.c.stage.in_(bindparam("stages", expanding=True)))
    .order_by(inbox.c.id)
    .limit(256)
)
_MOVE = update(inbox).where(inbox.c.id == bindparam("row"), inbox.c.stage == bindparam("was"))
_RECENT = select(func.count()).where(
    inbox.c.sender == bindparam("sender"),
    inbox.c.received_at > bindparam("since"),
    inbox.c.id <= bindparam("row"),
)


def add(tx: Connection, message: Incoming, stage: Stage) -> int | None:
    """None for a redelivery."""
    row = {
        "channel": message.address.channel,
        "external_id": message.id,
        "sender": message.sender,
        "conversation": message.conversation,
        "stage": stage,
        "message": message.model_dump_json(exclude_defaults=True),
    }
    row_id: int | None = tx.scalar(
        upsert(tx, inbox).on_conflict_do_nothing().returning(inbox.c.id), row
    )
    return row_id


def pending(tx: Connection, conversation: str, stages: Sequence[Stage] = OPEN) -> list[Pending]:
    """The oldest first."""
    return [
        Pending(
            id=row.id,
            stage=Stage(row.stage),
            message=Incoming.model_validate_json(row.message),
            file_text=row.file_text,
            refusal=row.refusal,
            attempts=row.attempts,
            not_before=row.not_before,
            told_of_outage=row.told_of_outage,
            draft=row.draft,
            received_at=row.received_at,
        )
        for row in tx.execute(_PENDING, {"conversation": conversation, "stages": list(stages)})
    ]


def change(tx: Connection, /, item: Pending, **values: object) -> None:
    if not tx.execute(_MOVE, {"row": item.id, "was": item.stage, **values}).rowcount:
        raise Overtaken


def finish(tx: Connection, item: Pending) -> None:
    change(tx, item, stage=Stage.DONE, **_NO_WORDS)


def count_in_last_minute(tx: Connection, item: Pending) -> int:
    values = {"sender": item.message.sender, "since": item.received_at - 60, "row": item.id}
    count: int = tx.execute(_RECENT, values).scalar_one()
    return count


def due(tx: Connection, channels: Collection[str]) -> list[tuple[Stage, str]]:
    """The stage and conversation of each message that could move now."""
    rows = tx.execute(
        select(inbox.c.stage, inbox.c.conversation)
        .where(inbox.c.stage.in_(OPEN), inbox.c.channel.in_(channels))
        .where(inbox.c.not_before <= time.time())
        .group_by(inbox.c.stage, inbox.c.conversation)
        .order_by(func.min(inbox.c.id))
    )
    return [(Stage(stage), conversation) for stage, conversation in rows]


def count_by_stage(tx: Connection) -> dict[Stage, int]:
    stages = (*OPEN, Stage.SET_ASIDE)
    counts = select(inbox.c.stage, func.count()).where(inbox.c.stage.in_(stages))
    found = {Stage(stage): count for stage, count in tx.execute(counts.group_by(inbox.c.stage))}
    return dict.fromkeys(stages, 0) | found


def has_heard_from(sender: ColumnElement[str]) -> Exists:
    return exists().where(inbox.c.sender == sender)


def forget(tx: Connection, sender: str, up_to: int) -> None:
    """Only the platform's ids stay, so that a redelivery cannot bring her words back."""
    hers = update(inbox).where(inbox.c.sender == sender, inbox.c.id <= up_to)
    tx.execute(hers.values(stage=Stage.DONE, sender="", conversation="", **_NO_WORDS))
