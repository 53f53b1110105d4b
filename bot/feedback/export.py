"""Teachers' preferences as training pairs: scrubbed, and only from classes that allow it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from sqlalchemy import Connection, Row, select

from agents.corrections import gist
from agents.skills import SKILLS
from bot.feedback.corrections import of_classes
from bot.school import people
from bot.store.tables.feedback import preferences
from model.data.personal import Scrubber, unaddressed
from model.data.report import Report
from model.data.rows import Message, Pair
from prompts import detect_language

Judged = Row[*tuple[Any, ...]]


def pairs(tx: Connection, report: Report) -> Iterator[Pair]:
    classes = people.all_classes(tx)
    sharing = {each.id for each in classes if each.shares_data}
    # A pupil may name a child of any class, and may herself have left hers.
    quoted = people.with_ids(tx, set(tx.scalars(select(preferences.c.person_id).distinct())))
    names = people.names_in(tx, [each.id for each in classes])
    scrubber = Scrubber([*names, *(each.name for each in quoted)])
    usable, overruled = [], _overruled(tx, sharing)
    for row in tx.execute(select(preferences).order_by(preferences.c.id)):
        report.read += 1
        if row.class_id not in sharing:
            report.dropped["the class has not opted in"] += 1
        elif row.reply_is_better is None:
            report.dropped["no pick was made"] += 1
        elif row.correction_id in overruled:
            report.dropped["the teacher corrected it again"] += 1
        else:
            usable.append(row)
    for row, chosen, rejected in _choices(usable, report):
        system = SKILLS[row.skill].switches.system_prompt(detect_language(row.prompt))
        scrub = scrubber.for_dialogue([row.prompt, chosen, rejected])
        prompt = [
            Message(role="system", content=system),
            Message(role="user", content=scrub(row.prompt)),
        ]
        report.kept += 1
        chosen, rejected = (unaddressed(scrub(reply)) for reply in (chosen, rejected))
        yield Pair(prompt=prompt, chosen=chosen, rejected=rejected)


def _overruled(tx: Connection, class_ids: set[int]) -> set[int]:
    """Corrections that a later one of the same question has replaced."""
    made = [each for each in of_classes(tx, class_ids) if not each.key_of]
    latest = {(each.class_id, gist(each.question)): each.id for each in made}
    return {each.id for each in made}.difference(latest.values())


def _choices(rows: Sequence[Judged], report: Report) -> Iterator[tuple[Judged, str, str]]:
    """Each row with the better reply and the worse. A rating pairs with others on its prompt."""
    rated: dict[tuple[str, str], dict[str, Judged]] = defaultdict(dict)
    for row in rows:
        if row.alternative is None:
            # Of two ratings of one reply, the later stands.
            rated[row.skill, " ".join(row.prompt.casefold().split())][row.reply] = row
        elif row.reply_is_better:
            yield row, row.reply, row.alternative
        else:
            yield row, row.alternative, row.reply
    for ratings in rated.values():
        good = [row for row in ratings.values() if row.reply_is_better]
        bad = [row for row in ratings.values() if not row.reply_is_better]
        if not (good and bad):
            report.dropped["rated, with no opposite rating on the same prompt"] += len(ratings)
        for better, worse in product(good, bad):
            yield better, better.reply, worse.reply
