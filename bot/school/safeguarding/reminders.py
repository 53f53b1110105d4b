"""An alert is repeated, and to more adults, until one of them acknowledges it."""

from sqlalchemy import Connection

from bot.messages import Outgoing
from bot.school import people
from bot.school.command import tell
from bot.school.people import Person
from bot.school.safeguarding import adults, alerts
from bot.school.safeguarding.alerts import Alert
from bot.school.safeguarding.notices import clock, notice
from bot.settings import Settings

# At this reminder the rest of the staff are asked to find those who were told.
WHOLE_STAFF_REMINDER = 2


def remind(tx: Connection, settings: Settings) -> list[Outgoing]:
    return [message for alert in alerts.claim_due(tx) for message in _repeat(tx, alert, settings)]


def _repeat(tx: Connection, alert: Alert, settings: Settings) -> list[Outgoing]:
    told_before = alerts.told_ids(tx, alert)
    told = adults.to_tell(tx, alert, settings)
    alerts.note_told(tx, alert, told)
    messages = [notice(alert, adult, settings) for adult in told]
    if newly := [adult.name for adult in told if adult.id not in told_before]:
        messages += [tell(pupil, "safety.told_too", names=newly) for pupil in pupil_of(tx, alert)]
    if told and alert.reminders == WHOLE_STAFF_REMINDER and not alert.about_staff:
        messages += _ask_colleagues(tx, alert, told, settings)
    return messages


def _ask_colleagues(
    tx: Connection, alert: Alert, told: list[Person], settings: Settings
) -> list[Outgoing]:
    """They learn neither who the pupil is nor what she wrote."""
    left_out = {alert.pupil_id, *(adult.id for adult in told)}
    names, when = [adult.name for adult in told], clock(alert.raised_at, settings)
    return [
        tell(adult, "safety.find_colleague", names=names, when=when)
        for adult in people.staff(tx)
        if adult.id not in left_out
    ]


def pupil_of(tx: Connection, alert: Alert) -> list[Person]:
    """Empty once she has asked to be forgotten."""
    return people.with_ids(tx, [alert.pupil_id] if alert.pupil_id else [])
