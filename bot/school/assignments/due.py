"""Reads a due time, in English or Chinese."""

import re
from datetime import datetime, time, timedelta

_WEEKDAY = re.compile(
    r"(?P<next>\bnext |下个?)?(?:this |本|这个?)?"
    r"(?:\b(?P<en>mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|[a-z]{0,3}day)?\b|(?:周|星期|礼拜)(?P<zh>[一二三四五六日天]))",
    re.IGNORECASE,
)
_DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_HAS_DATE = re.compile(
    r"\d[/-]\d|[月号]|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.I
)
_CHINESE_CLOCK = re.compile(
    r"(早上|上午|中午|下午|晚上)? ?(?<![\d:T])(\d{1,2})"
    r"(?:[点时](?:(\d{1,2})分?|(半))?|[:：](\d\d)(?![\d:]| ?[ap]m))"
)
_CHINESE_DATE = re.compile(r"(?<![\d年])(\d{1,2})月(\d{1,2})[日号]")
_BY_THE_CLOCK = re.compile(
    r"\d:\d|\d ?[ap]\.?m|noon|midnight|hour|min|sec|小时|分钟|秒", re.IGNORECASE
)
_LONGEST_DUE = 60
_FURTHEST = timedelta(days=2 * 366)


class BadSheet(Exception):
    """The name of a phrase in assignments.toml, and its values."""

    def __init__(self, name: str, /, **values: object) -> None:
        self.name, self.values = name, values


def read_due(words: str, now: datetime) -> datetime:
    """Blocks. `now` is in the class's zone. A day with no time means the end of that day."""
    import dateparser

    text, day = _CHINESE_DATE.sub(r"\1/\2 ", _CHINESE_CLOCK.sub(_clock, words)), None
    # The library takes "Friday" on a Friday for next week's, and cannot read "next Friday".
    if weekday := _WEEKDAY.search(text):
        text = f"{text[: weekday.start()]} {text[weekday.end() :]}".strip(" ,，")
        if not _HAS_DATE.search(text):
            day = now.date() + timedelta(days=_days_until(weekday, now))
            text = f"{day} {re.sub(r'^(?:on|at|by) ', '', text).removeprefix('on')}"
    settings = {"PREFER_DATES_FROM": "future", "RELATIVE_BASE": now.replace(tzinfo=None)}
    found = len(text) <= _LONGEST_DUE and dateparser.parse(
        text, languages=["en", "zh"], settings=settings
    )
    if not found or text.isdigit():
        raise BadSheet("unreadable_due", words=words[:_LONGEST_DUE])
    if not _BY_THE_CLOCK.search(text):
        found = datetime.combine(found.date(), time(23, 59))
    due: datetime = (
        found.astimezone(now.tzinfo) if found.tzinfo else found.replace(tzinfo=now.tzinfo)
    )
    if day == now.date() and due <= now:
        due += timedelta(weeks=1)
    if due <= now:
        raise BadSheet("due_has_passed", due=due)
    if due > now + _FURTHEST:
        raise BadSheet("unreadable_due", words=words[:_LONGEST_DUE])
    return due


def _days_until(weekday: re.Match[str], now: datetime) -> int:
    english, chinese = weekday["en"], weekday["zh"]
    wanted = _DAYS.index(english.lower()) if english else min("一二三四五六日天".index(chinese), 6)
    ahead = wanted - now.weekday()
    return ahead + 7 if weekday["next"] else ahead % 7


def _clock(clock: re.Match[str]) -> str:
    part, hour, minutes, half, after_colon = clock.groups()
    late = 12 if part in ("下午", "晚上") and int(hour) < 12 else 0
    return f" {int(hour) + late}:{int(minutes or after_colon or (30 if half else 0)):02}"
