"""Reads a due time, in English or Chinese."""

import re
from datetime import datetime, time, timedelta
from unicodedata import normalize

from agents.maths.numerals import in_digits

_WEEKDAY = re.compile(
    r"(?P<next>\bnext (?:week,? (?:on )?)?|下个?)?(?:this |本|这个?)?"
    r"(?:\b(?P<en>mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|[a-z]{0,3}day)?\b"
    r"|(?:周|星期|礼拜)(?P<zh>[一二三四五六日天]))(?P<next_week> (?:of )?next week)?",
    re.IGNORECASE,
)
_DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_HAS_DATE = re.compile(
    r"\d[/-]\d|[月号]|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.I
)
# 12/3 is in March in London, and in December in Boston.
_EITHER_DATE = re.compile(r"(?<![\d/])0?(1[0-2]|[1-9])/(?!0?\1(?!\d))0?(?:1[0-2]|[1-9])(?!\d)")
_NUMERAL = re.compile(r"[一二两三四五六七八九十]+(?=[点时分月日号天]|个?小时)")
_HOUR_IN_WORDS = re.compile(
    r"(凌晨|早上|上午|中午|下午|晚上)? ?(?<![\d:])(\d\d?)[点时]钟?(?:(\d\d?)分?|(半))?"
    r"|(凌晨|早上|上午|中午|下午|晚上) ?(\d\d?):(\d\d)"
)
# What the library misreads or cannot read, in words that it can.
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"之?前交?$", ""),
        (r"([今明])(?=[早晚])", r"\1天"),
        (r"傍?([早晚])上?", r"\1上"),
        (r"(?:\bat )?(\d\d?) o['’]?clock|\bat (\d\d?)$", r" \1\2点"),
        (r"(?<=\S )(\d\d?)[.h]([0-5]\d)$", r"\1:\2"),
        # "Friday midnight" is the end of Friday.
        (r"midnight|\b24:00|(?:晚上 ?12|24)(?:点|:00)|晚上$", " 23:59"),
        (r"(?<=\d)T(?=\d)", " "),
        (r"(?<![\d年])(\d\d?)月(\d\d?)[日号]", r"\1/\2 "),
    ]
]
_BY_THE_CLOCK = re.compile(r"\d:\d|\d ?[ap]\.?m|noon|hour|min|sec|小时|分钟|秒", re.IGNORECASE)
_LONGEST_DUE = 60
_FURTHEST = timedelta(days=2 * 366)


class BadSheet(Exception):
    """The name of a phrase in assignments.toml, and its values."""

    def __init__(self, name: str, /, **values: object) -> None:
        self.name, self.values = name, values


def read_due(words: str, now: datetime) -> datetime:
    """Blocks. `now` is in the class's zone. A day with no time means the end of that day."""
    import dateparser

    text, day = normalize("NFKC", words[: 2 * _LONGEST_DUE]), None
    if either := _EITHER_DATE.search(text):
        raise BadSheet("either_date", words=either[0])
    # The library takes "Friday" on a Friday for next week's, and cannot read "next Friday".
    weekday = _WEEKDAY.search(text)
    text = _reworded(_WEEKDAY.sub("_", text, count=1)).replace("_", " ").strip(" ,")
    if weekday and not _HAS_DATE.search(text):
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
    return ahead + 7 if weekday["next"] or weekday["next_week"] else ahead % 7


def _reworded(text: str) -> str:
    # A lone 一 is read as a number only before a measure word.
    text = _NUMERAL.sub(lambda numeral: in_digits(f"{numeral[0]}个")[:-1], text)
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    return _HOUR_IN_WORDS.sub(_clock, text)


def _clock(clock: re.Match[str]) -> str:
    part, hour = clock[1] or clock[5], int(clock[2] or clock[6])
    minutes = int(clock[3] or clock[7] or (30 if clock[4] else 0))
    # No homework is due "at 5" in the morning.
    is_late = hour < 12 if part in ("下午", "晚上") else part in (None, "中午") and 0 < hour < 7
    return f" {hour + 12 * is_late}:{minutes:02}"
