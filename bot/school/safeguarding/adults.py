"""Which adults hear of an alert, and whether there are any."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection

from bot.school import people
from bot.school.people import Person
from bot.school.safeguarding import alerts
from bot.school.safeguarding.alerts import Alert
from bot.school.safeguarding.notices import helplines
from bot.settings import Settings
from model.errors import MenoError
from prompts import phrase

# Meno cannot write first on these: a message waits until the person comes to fetch it.
_FETCHED = {"terminal", "api"}
_TITLE = re.compile(r"\b(?:mr|mrs|ms|miss|dr|coach|teacher)\b|老师|校长|主任|教练")


def may_read(adult: Person, alert: Alert) -> bool:
    """Whether the alert could ever be sent to her."""
    teaches_pupil = any(each.id in alert.class_ids for each in adult.teaches)
    if adult.id == alert.pupil_id:
        return False
    if alert.about_staff:
        return adult.is_safeguarding and not teaches_pupil and not _is_named(adult, alert.message)
    return adult.is_safeguarding or teaches_pupil


def to_tell(tx: Connection, alert: Alert, settings: Settings) -> list[Person]:
    """The safeguarding adults; her teachers too if none can be reached or none has answered."""
    readers = [
        adult
        for adult in people.staff(tx)
        if may_read(adult, alert)
        and (adult.address.channel not in _FETCHED or adult.address.channel == alert.channel)
    ]
    first = [adult for adult in readers if adult.is_safeguarding]
    reached = any(is_reachable(adult, settings) for adult in first)
    return first if reached and not alert.reminders else readers


def is_reachable(adult: Person, settings: Settings) -> bool:
    needs = {
        "telegram": settings.telegram_token,
        "slack": settings.slack_bot_token,
        # Without the secret, WeChat lets Meno speak only in reply.
        "wechat": settings.wechat_app_secret,
    }
    return needs.get(adult.address.channel, True) is not None


def check(tx: Connection, settings: Settings, served_channels: Sequence[str]) -> str:
    """One line for `meno doctor`, or a MenoError if an alert would reach nobody."""
    if not served_channels:
        return "no chat platform is served; alerts go to adults at the terminal"
    adults = [
        adult
        for adult in people.staff(tx)
        if adult.address.channel in served_channels and is_reachable(adult, settings)
    ]
    leads = [adult for adult in adults if adult.is_safeguarding]
    taught = {each.id for adult in adults for each in adult.teaches}
    uncovered = [each.name for each in people.all_classes(tx) if each.id not in taught]
    if not leads and (uncovered or not taught):
        where = f" about a pupil of {', '.join(uncovered)}" if taught else ""
        wechat = " (on WeChat, set MENO_WECHAT_APP_SECRET too)" * ("wechat" in served_channels)
        raise MenoError(
            f"No adult can be reached by an alert{where}.\nRun `meno invite --safeguarding`, "
            f"and have that adult send the code on {' or '.join(served_channels)}{wechat}."
        )
    return "; ".join(_findings(tx, settings, leads))


def _findings(tx: Connection, settings: Settings, leads: Sequence[Person]) -> list[str]:
    findings = [f"alerts go to {', '.join(lead.name for lead in leads) or 'teachers'}"]
    if not leads:
        findings.append(
            "one about staff, or from a pupil in no class, reaches nobody "
            "until you run `meno invite --safeguarding`"
        )
    elif all(lead.teaches for lead in leads):
        findings.append("one about staff skips a safeguarding adult who teaches the pupil")
    if leads and all(lead.address.channel == "wechat" for lead in leads):
        findings.append("WeChat holds them unless the adult has written in the last 48 hours")
    if helplines(settings, "en") == phrase("helplines.elsewhere", "en"):
        findings.append("pupils get general advice, as MENO_REGION names no country with helplines")
    if waiting := len(alerts.still_open(tx)):
        findings.append(f"{waiting} not yet acknowledged")
    return findings


def _is_named(adult: Person, message: str) -> bool:
    said = message.casefold()
    names = re.findall(r"[^\W_]+", _TITLE.sub(" ", adult.name.casefold().replace("_", " ")))
    # A Chinese name is one word, and pupils use only its first character: 王老师.
    return any(
        re.search(
            rf"(?<![a-z]){name}(?![a-z])"
            if name.isascii()
            else f"{name[0]}\\w{{0,2}}(?:{_TITLE.pattern})",
            said,
        )
        for name in names
        if len(name) > 1 or not name.isascii()
    )
