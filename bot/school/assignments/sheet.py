"""Reads what a teacher types after `/assign`: a due time, then problems and their answers."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta

MOST_PROBLEMS = 50
LONGEST_PROBLEM = 2000
LONGEST_ANSWER = 300

_DUE = re.compile(
    r"(?:due\b(?! to\b)|(?:until|deadline)\b(?![^\n]*\?)|截止(?:时间|到)?|到期)[ \t:：]*([^\n]*)"
    r"|([^\n]{1,30}?)(?:截止|之?前交?)[ \t]*$"
    r"|(?:by |for )?((?:next )?(?:[a-z]{3,6}day|tomorrow)(?: at)?[ \d:.]*(?:[ap]m)?)[ \t]*$",
    re.I | re.M,
)
_ANSWER = re.compile(
    r"(?:^[ \t]*(?:answer|ans|key|答案|答)|(?<=[?？.。 ])(?:answer|答案))[ \t]*[:：](.*)$",
    re.I | re.M,
)
_NUMBERING = re.compile(
    r"^(?:\(?\d{1,2}(?:[.)] |、)|(?:q|question|problem|题目)[ \d]{0,3}[:：])\s*", re.I
)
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


class BadSheet(Exception):
    """The name of a phrase in assignments.toml, and its values."""

    def __init__(self, name: str, /, **values: object) -> None:
        self.name, self.values = name, values


@dataclass(frozen=True)
class Sheet:
    # None keeps the answers locked until /unlock.
    due: datetime | None
    problems: dict[str, str]


def read_sheet(text: str, now: datetime) -> Sheet:
    """Blocks. `now` is in the school's time zone."""
    due, text = None, text.strip()
    if line := _DUE.match(text):
        due, text = read_due("".join(line.groups("")).strip(), now), text[line.end() :]
    *pieces, rest = _ANSWER.split(text)
    if rest.strip() or not pieces:
        raise BadSheet("no_answer", problem=" ".join(rest.split())[:60])
    problems: dict[str, str] = {}
    for number, (words, key) in enumerate(zip(pieces[::2], pieces[1::2], strict=True), start=1):
        problem, answer = _NUMBERING.sub("", words.strip()), key.strip()
        if not problem or not any(map(str.isalnum, answer)):
            raise BadSheet("incomplete", number=number)
        if len(problem) > LONGEST_PROBLEM or len(answer) > LONGEST_ANSWER or number > MOST_PROBLEMS:
            raise BadSheet(
                "too_much", problems=MOST_PROBLEMS, problem=LONGEST_PROBLEM, answer=LONGEST_ANSWER
            )
        if problems.setdefault(problem, answer) != answer:
            raise BadSheet("two_answers", number=number)
    return Sheet(due, problems)


def read_due(words: str, now: datetime) -> datetime:
    """A day with no time of day means the end of that day."""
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
