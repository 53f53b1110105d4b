"""`/digest`, and the same each morning."""

import math
import re
import time
from bisect import bisect_right
from collections import Counter
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from agents.outcome import Blank, Button
from bot.digest import chart
from bot.digest.facts import Digest, gather
from bot.messages import File, Outgoing, Reply
from bot.school import people
from bot.school.command import Answer, Command, Request, Role
from bot.school.hours import is_night
from bot.school.people import SchoolClass
from bot.settings import Settings
from bot.store.database import upsert
from bot.store.tables.feedback import morning_digests
from prompts import Language, phrase

DAY = 86_400
MOST_DAYS = 366
_MOST_BARS = 14
_NAMED_PUPILS, _NAMED_GAPS = 10, 5
_DAYS = {
    **dict.fromkeys(("today", "day", "今天"), 1),
    **dict.fromkeys(("yesterday", "昨天"), 2),
    **dict.fromkeys(("", "week", "本周", "一周"), 7),
    **dict.fromkeys(("month", "本月"), 30),
    **dict.fromkeys(("term", "学期", "本学期"), 120),
}
_PERIOD = re.compile(
    r"(?:for )?(?:the )?(?:this |last |past |最近)?"
    r"(?:([0-9]{1,3}) ?(?:days?|天|(weeks?|周))?|(.*))",
    re.S,
)


async def _digest(request: Request) -> Answer:
    # With several classes and none named, she gets one for each.
    is_period = _days(request.argument) and request.person.teaches
    named, period = (
        (None, request.argument) if is_period else request.taught_class(request.argument)
    )
    classes = [named] if named else request.person.teaches
    if not (days := _days(period)):
        raise request.refusal("digest.usage", most=MOST_DAYS)
    settings = request.services.settings

    def read(tx: Connection, school_class: SchoolClass) -> Outgoing:
        today = school_class.local_time(time.time(), settings)
        start = _midnight(today) - timedelta(days=days - 1)
        digest = gather(tx, school_class, start.timestamp())
        return Outgoing(
            request.message.address, _worded(digest, school_class, start, request.language)
        )

    return Answer.of([await request.services.database.read(read, each) for each in classes])


def each_morning(tx: Connection, settings: Settings) -> list[Outgoing]:
    """What happened since the last one, once a day however many workers ask, if anything did."""
    now, messages = time.time(), []
    last = {row.class_id: row.sent_at for row in tx.execute(select(morning_digests))}
    for school_class in people.all_classes(tx):
        today = school_class.local_time(now, settings)
        since = last.get(school_class.id, now - DAY)
        is_morning = today.hour < 12 and not is_night(today)
        if not (
            school_class.morning_digest and is_morning and _claim(tx, school_class, today, since)
        ):
            continue
        start = school_class.local_time(max(since, now - 7 * DAY), settings)
        if (digest := gather(tx, school_class, start.timestamp())).has_news:
            messages += [
                Outgoing(each.address, _worded(digest, school_class, start, each.language or "en"))
                for each in people.teachers_of(tx, [school_class.id])
            ]
    return messages


def _claim(tx: Connection, school_class: SchoolClass, today: datetime, last: float) -> bool:
    midnight, sent = _midnight(today).timestamp(), {"sent_at": today.timestamp()}
    if last >= midnight:
        return False
    claiming = (
        upsert(tx, morning_digests)
        .values(class_id=school_class.id, **sent)
        .on_conflict_do_update(
            index_elements=["class_id"], set_=sent, where=morning_digests.c.sent_at < midnight
        )
    )
    return tx.scalar(claiming.returning(morning_digests.c.class_id)) is not None


def _days(text: str) -> int | None:
    period = _PERIOD.fullmatch(text.lower())
    assert period
    count, weeks, name = period.groups()
    days = int(count) * (7 if weeks else 1) if count else _DAYS.get(name, 0)
    return days if 0 < days <= MOST_DAYS else None


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def _worded(
    digest: Digest, school_class: SchoolClass, start: datetime, language: Language
) -> Reply:
    text = phrase(
        "digest.digest",
        language,
        digest=digest,
        name=school_class.name,
        start=start,
        needs=digest.needs[:_NAMED_PUPILS],
        gaps=digest.gaps[:_NAMED_GAPS],
        label=lambda kind: kind.label(language),
        advice=lambda kind: phrase(f"reteach.{kind}", language),
    )
    buttons = [Button(phrase("digest.open_queue", language), "/queue")] if digest.queries else []
    if digest.gaps:
        form = (
            Blank(phrase("corrections.for_class", language), choices=(school_class.name,)),
            Blank(phrase("queue.the_question", language), "\nQuestion: ", digest.gaps[0][0], True),
            Blank(phrase("queue.your_answer", language), "\nAnswer: ", long=True),
        )
        buttons.append(Button(phrase("queue.correct_button", language), "/correct", form))
    if not digest.verdicts:
        return Reply(text=text, buttons=tuple(buttons))
    picture = File(name="digest.png", content=chart.draw(_bars(digest, start)))
    return Reply(text=text, buttons=tuple(buttons), file=picture)


def _bars(digest: Digest, start: datetime) -> list[chart.Bar]:
    days = (datetime.now(start.tzinfo).date() - start.date()).days + 1
    span = 1 if days <= _MOST_BARS else 7 * math.ceil(days / 7 / 20)
    firsts = [_midnight(start) + timedelta(days=day) for day in range(0, days, span)]
    edges = [first.timestamp() for first in firsts]
    counts = Counter((bisect_right(edges, when) - 1, right) for _, when, right in digest.verdicts)
    return [
        chart.Bar(first.date(), counts[place, True], counts[place, False])
        for place, first in enumerate(firsts)
    ]


COMMANDS = (
    Command(
        name="digest",
        chinese="学情",
        help="digest.help",
        role=Role.TEACHER,
        handler=_digest,
        private=True,
    ),
)
