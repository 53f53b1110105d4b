"""The record of alerts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, insert, select, update

from bot.school.people import Person
from bot.store.database import upsert
from bot.store.tables.safeguarding import alerted, alerts

FIRST_REMINDER_SECONDS = 600
LONGEST_PAUSE_SECONDS = 4 * 3600


@dataclass(frozen=True, kw_only=True)
class Alert:
    id: int
    # None once she has asked to be forgotten.
    pupil_id: int | None
    pupil_name: str
    channel: str
    account: str
    class_ids: list[int]
    class_names: list[str]
    message: str
    passage: str | None
    about_staff: bool
    raised_at: float
    reminders: int
    remind_at: float | None
    acknowledged_by: str | None
    acknowledged_at: float | None


def record(
    tx: Connection, pupil: Person, message: str, *, passage: str | None, about_staff: bool
) -> Alert:
    now = time.time()
    row = {
        "pupil_id": pupil.id,
        "pupil_name": pupil.name,
        "channel": pupil.address.channel,
        "account": pupil.address.chat,
        "class_ids": [each.id for each in pupil.attends],
        "class_names": [each.name for each in pupil.attends],
        "message": message,
        "passage": passage,
        "about_staff": about_staff,
        "raised_at": now,
        "remind_at": now + FIRST_REMINDER_SECONDS,
    }
    return Alert(**tx.execute(insert(alerts).returning(alerts), row).mappings().one())


def numbered(tx: Connection, number: int) -> Alert | None:
    return next(iter(_where(tx, alerts.c.id == number)), None)


def still_open(tx: Connection) -> list[Alert]:
    return _where(tx, alerts.c.acknowledged_at.is_(None))


def open_for(tx: Connection, pupil: Person) -> list[Alert]:
    return _where(tx, alerts.c.acknowledged_at.is_(None) & (alerts.c.pupil_id == pupil.id))


def claim_due(tx: Connection) -> list[Alert]:
    """Those to be repeated now, each handed to one worker only. The pause doubles each time."""
    now, claimed = time.time(), []
    for alert in _where(tx, alerts.c.remind_at <= now):
        pause = min(FIRST_REMINDER_SECONDS * 2**alert.reminders, LONGEST_PAUSE_SECONDS)
        claim = (
            update(alerts)
            .filter_by(id=alert.id, reminders=alert.reminders, acknowledged_at=None)
            .values(reminders=alert.reminders + 1, remind_at=now + pause)
        )
        claimed += [Alert(**row) for row in tx.execute(claim.returning(alerts)).mappings()]
    return claimed


def acknowledge(tx: Connection, alert: Alert, adult: Person) -> bool:
    """False if someone else has done so already."""
    seen = {"acknowledged_by": adult.name, "acknowledged_at": time.time(), "remind_at": None}
    unseen = update(alerts).filter_by(id=alert.id, acknowledged_at=None)
    return bool(tx.execute(unseen.values(seen)).rowcount)


def note_told(tx: Connection, alert: Alert, adults: Sequence[Person]) -> None:
    for adult in adults:
        told = upsert(tx, alerted).values(alert_id=alert.id, adult_id=adult.id)
        tx.execute(told.on_conflict_do_nothing())


def told_ids(tx: Connection, alert: Alert) -> set[int]:
    return set(tx.scalars(select(alerted.c.adult_id).where(alerted.c.alert_id == alert.id)))


def _where(tx: Connection, condition: ColumnElement[bool]) -> list[Alert]:
    rows = tx.execute(select(alerts).where(condition).order_by(alerts.c.id))
    return [Alert(**row) for row in rows.mappings()]
