"""Committed replies, kept until their platform has taken them."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from bot.messages import Address, Outgoing, Reply
from bot.store.tables.delivery import outbox


@dataclass(frozen=True)
class Unsent:
    id: int
    address: Address
    reply: Reply
    draft: str | None
    parts_sent: int
    attempts: int
    not_before: float | None


_ADD = insert(outbox).returning(outbox.c.id)
_UNSENT = (
    select(outbox)
    .where(outbox.c.chat_key == bindparam("chat_key"), ~outbox.c.set_aside)
    .order_by(outbox.c.urgent.desc(), outbox.c.id)
    .limit(32)
)
_REMOVE = delete(outbox).where(outbox.c.id == bindparam("row"))
_RELEASE = (
    update(outbox)
    .where(outbox.c.chat_key == bindparam("chat"))
    .where(func.coalesce(outbox.c.not_before, 0.0) <= bindparam("now"))
    .values(not_before=bindparam("now"))
)


def add(
    tx: Connection, message: Outgoing, person_id: int | None = None, draft: str | None = None
) -> int:
    """`person_id` is the person whose words it may hold."""
    row = {
        "channel": message.address.channel,
        "chat_key": message.address.chat_key,
        "person_id": None if message.outlasts_forget else person_id,
        "address": message.address.model_dump_json(exclude_defaults=True),
        "reply": message.reply.model_dump_json(exclude_defaults=True),
        "draft": draft,
        "urgent": message.reply.urgent,
    }
    row_id: int = tx.execute(_ADD, row).scalar_one()
    return row_id


def unsent(tx: Connection, chat_key: str) -> list[Unsent]:
    """The urgent ones first, then the oldest."""
    return [
        Unsent(
            id=row.id,
            address=Address.model_validate_json(row.address),
            reply=Reply.model_validate_json(row.reply),
            draft=row.draft,
            parts_sent=row.parts_sent,
            attempts=row.attempts,
            not_before=row.not_before,
        )
        for row in tx.execute(_UNSENT, {"chat_key": chat_key})
    ]


def change(tx: Connection, /, row_id: int, **values: object) -> None:
    tx.execute(update(outbox).where(outbox.c.id == row_id).values(values))


def remove(tx: Connection, *row_ids: int) -> None:
    for row_id in row_ids:
        tx.execute(_REMOVE, {"row": row_id})


def hold(tx: Connection, held: Unsent) -> None:
    """Keep a reply until the person writes again, unless she has since it was read."""
    unchanged = update(outbox).filter_by(id=held.id, not_before=held.not_before)
    tx.execute(unchanged.values(not_before=None))


def release(tx: Connection, chat_key: str) -> bool:
    """Let held replies go, now that the person has written again."""
    return bool(tx.execute(_RELEASE, {"chat": chat_key, "now": time.time()}).rowcount)


def due(tx: Connection, channels: Collection[str]) -> list[str]:
    """The chats whose next reply could be sent now."""
    firsts = (
        select(func.min(outbox.c.id))
        .where(outbox.c.channel.in_(channels), ~outbox.c.set_aside)
        .group_by(outbox.c.chat_key)
    )
    ready = outbox.c.id.in_(firsts) & (outbox.c.not_before <= time.time())
    return list(tx.scalars(select(outbox.c.chat_key).where(ready).order_by(outbox.c.id)))


def count(tx: Connection, *, set_aside: bool) -> int:
    rows: int = tx.execute(select(func.count()).where(outbox.c.set_aside == set_aside)).scalar_one()
    return rows


def forget(tx: Connection, chat_key: str) -> None:
    tx.execute(delete(outbox).where(outbox.c.chat_key == chat_key))
