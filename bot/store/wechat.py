"""WeChat's retries, quotas and permissions. A retry may reach another worker, so they are here."""

import hashlib
import time
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from bot.store.database import upsert
from bot.store.tables.channels import wechat_accounts as accounts
from bot.store.tables.channels import wechat_deliveries as deliveries
from bot.store.tables.channels import wechat_quotas as quotas
from bot.store.tables.channels import wechat_signatures as signatures

# Longer than any request stays fresh.
_REMEMBERED_SECONDS = 900


class Delivery(NamedTuple):
    """One of WeChat's tries to hand a message over."""

    message_id: str
    attempt: int
    is_fetch: bool
    page: str | None


class Quota(NamedTuple):
    pushes: int
    seconds: int


def bind_signature(tx: Connection, signature: str, body: bytes) -> bool:
    """False if the signature has come with another body before."""
    digest = hashlib.sha256(body).hexdigest()
    row = {"signature": signature, "body_digest": digest}
    tx.execute(upsert(tx, signatures).values(row).on_conflict_do_nothing())
    first: str | None = tx.scalar(select(signatures.c.body_digest).filter_by(signature=signature))
    return digest == first


def count_delivery(tx: Connection, message_id: str, *, is_fetch: bool) -> Delivery:
    counted = (
        upsert(tx, deliveries)
        .values(message_id=message_id, attempt=1, is_fetch=is_fetch)
        .on_conflict_do_update(
            index_elements=["message_id"], set_={"attempt": deliveries.c.attempt + 1}
        )
        .returning(*(deliveries.c[name] for name in Delivery._fields))
    )
    return Delivery(*tx.execute(counted).one())


def was_fetch(tx: Connection, message_id: str) -> bool | None:
    """None at the first attempt."""
    settled: bool | None = tx.scalar(select(deliveries.c.is_fetch).filter_by(message_id=message_id))
    return settled


def page_given(tx: Connection, message_id: str) -> str | None:
    page: str | None = tx.scalar(select(deliveries.c.page).filter_by(message_id=message_id))
    return page


def give_page(tx: Connection, message_id: str, page: str) -> None:
    tx.execute(update(deliveries).filter_by(message_id=message_id).values(page=page))


def withdraw_page(tx: Connection, delivery: Delivery) -> bool:
    """False if a later attempt has the page, or /forget has dropped it."""
    latest = update(deliveries).filter_by(message_id=delivery.message_id, attempt=delivery.attempt)
    return bool(tx.execute(latest.where(deliveries.c.page.is_not(None)).values(page=None)).rowcount)


def drop_pages(tx: Connection) -> None:
    """For /forget. Anyone's page may quote her, and each serves only for a few seconds."""
    tx.execute(update(deliveries).where(deliveries.c.page.is_not(None)).values(page=None))


def renew_quota(tx: Connection, chat_key: str, quota: Quota) -> None:
    """A menu click's short quota does not replace what is left of a message's long one."""
    now = time.time()
    is_worse = (quotas.c.valid_until < now + quota.seconds) | (quotas.c.pushes_left < 1)
    fresh = {"pushes_left": quota.pushes, "valid_until": now + quota.seconds, "renewed_at": now}
    tx.execute(
        upsert(tx, quotas)
        .values(chat_digest=_digest(chat_key), **fresh)
        .on_conflict_do_update(index_elements=["chat_digest"], set_=fresh, where=is_worse)
    )


def pushes_left(tx: Connection, chat_key: str) -> int:
    hers = select(quotas.c.pushes_left).filter_by(chat_digest=_digest(chat_key))
    return tx.scalar(hers.where(quotas.c.valid_until > time.time())) or 0


def spend_push(tx: Connection, chat_key: str) -> None:
    hers = update(quotas).filter_by(chat_digest=_digest(chat_key))
    tx.execute(hers.values(pushes_left=quotas.c.pushes_left - 1))


def lock_chat(tx: Connection, chat_key: str) -> None:
    """Until this transaction ends, no other worker takes a page from the chat."""
    tx.execute(select(quotas).filter_by(chat_digest=_digest(chat_key)).with_for_update())


def may_push(tx: Connection, app_id: str) -> bool | None:
    """None until a push has been tried."""
    allowed: bool | None = tx.scalar(select(accounts.c.may_push).filter_by(app_id=app_id))
    return allowed


def set_may_push(tx: Connection, app_id: str, allowed: bool) -> None:
    tx.execute(
        upsert(tx, accounts)
        .values(app_id=app_id, may_push=allowed)
        .on_conflict_do_update(index_elements=["app_id"], set_={"may_push": allowed})
    )


def forget_refusal(tx: Connection, app_id: str) -> None:
    tx.execute(delete(accounts).filter_by(app_id=app_id, may_push=False))


def drop_old(tx: Connection) -> None:
    for table in (signatures, deliveries):
        tx.execute(delete(table).where(table.c.created_at < time.time() - _REMEMBERED_SECONDS))


def _digest(chat_key: str) -> str:
    return hashlib.sha256(chat_key.encode()).hexdigest()
