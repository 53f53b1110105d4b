"""The fixed words of an alert."""

from datetime import datetime

from agents.outcome import Button
from bot.messages import Outgoing, Reply
from bot.school.people import Person
from bot.school.safeguarding.alerts import Alert
from bot.settings import Settings
from prompts import Language, phrase


def helplines(settings: Settings, language: Language) -> str:
    try:
        return phrase(f"helplines.{settings.region}", language)
    except KeyError:
        return phrase("helplines.elsewhere", language)


def notice(alert: Alert, adult: Person, settings: Settings, *, whole: bool = False) -> Outgoing:
    """To her private chat. Of a long message it shows the passage, unless asked for the whole."""
    language = adult.language or "en"
    passage = None if whole else alert.passage
    text = phrase(
        "safety.alert",
        language,
        alert=alert,
        when=clock(alert.raised_at, settings),
        lines=(passage or alert.message).splitlines(),
        is_cut=bool(passage),
    )
    seen = Button(phrase("safety.acknowledge_button", language), f"/alerts ack {alert.id}")
    reply = Reply(text=text, buttons=() if alert.acknowledged_at else (seen,), urgent=True)
    return Outgoing(adult.address, reply, outlasts_forget=True)


def clock(seconds: float, settings: Settings) -> str:
    return f"{datetime.fromtimestamp(seconds, settings.timezone):%Y-%m-%d %H:%M}"
