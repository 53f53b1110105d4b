"""`/sos` for a pupil who wants an adult, and `/alerts` for the adults."""

import re

from sqlalchemy import Connection

from agents.safety import Concern, names_staff
from bot.messages import Outgoing
from bot.school import people
from bot.school.command import Command, Request, Role, in_transaction, tell
from bot.school.safeguarding import adults, alerts
from bot.school.safeguarding.alerts import Alert
from bot.school.safeguarding.care import raise_alert
from bot.school.safeguarding.notices import notice
from bot.school.safeguarding.reminders import pupil_of

LISTED = 10
_ARGUMENT = re.compile(
    r"(ack|acknowledge|ok|seen|确认|收到)?\s*(?:#?(\d{1,9})|(all|全部))?", re.IGNORECASE
)


def _sos(tx: Connection, request: Request) -> list[Outgoing]:
    return raise_alert(tx, request, Concern("alert", about_staff=names_staff(request.words)))


def _alerts(tx: Connection, request: Request) -> list[Outgoing]:
    if not (asked := _ARGUMENT.fullmatch(request.argument)):
        raise request.refusal("safety.alerts_usage")
    acknowledging, number, everything = asked.groups()
    if number:
        alert = alerts.numbered(tx, int(number))
        if not alert or not _is_hers(tx, request, alert):
            raise request.refusal("safety.no_such_alert", number=number)
        if acknowledging:
            return _acknowledge(tx, request, alert)
        return [notice(alert, request.person, request.services.settings, whole=True)]

    waiting = [alert for alert in alerts.still_open(tx) if _is_hers(tx, request, alert)]
    if not waiting:
        return request.say("safety.none_open")
    if acknowledging and (everything or len(waiting) == 1):
        return [message for alert in waiting for message in _acknowledge(tx, request, alert)]
    return [
        *request.say("safety.open_alerts", count=len(waiting), listed=LISTED),
        *(notice(alert, request.person, request.services.settings) for alert in waiting[:LISTED]),
    ]


def _is_hers(tx: Connection, request: Request, alert: Alert) -> bool:
    """A teacher sees an alert only once it has been sent to her, or could be sent to nobody."""
    adult = request.person
    if not adults.may_read(adult, alert):
        return False
    told = alerts.told_ids(tx, alert)
    return adult.is_safeguarding or adult.id in told or not told


def _acknowledge(tx: Connection, request: Request, alert: Alert) -> list[Outgoing]:
    adult = request.person
    if not alerts.acknowledge(tx, alert, adult):
        return request.say("safety.acknowledged_before", alert=alerts.numbered(tx, alert.id))
    colleagues = people.with_ids(tx, alerts.told_ids(tx, alert) - {adult.id})
    alerts.note_told(tx, alert, [adult])
    return [
        *request.say("safety.acknowledged", alert=alert),
        *(tell(each, "safety.taken_by", alert=alert, name=adult.name) for each in colleagues),
        *(tell(pupil, "safety.seen_by", name=adult.name) for pupil in pupil_of(tx, alert)),
    ]


COMMANDS = (
    Command(
        name="sos",
        chinese="求助",
        help="safety.sos",
        role=Role.ANYONE,
        handler=in_transaction(_sos),
        overtakes=True,
    ),
    Command(
        name="alerts",
        chinese="警报",
        help="safety.alerts",
        role=Role.STAFF,
        handler=in_transaction(_alerts),
        private=True,
        overtakes=True,
    ),
)
