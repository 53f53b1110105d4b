"""`/rate` judges one reply, and `/compare` offers two hints or summaries to pick from."""

import random
import re
import time
from collections.abc import Mapping
from functools import partial

from sqlalchemy import Connection, insert, select, update

from agents.outcome import Button
from agents.skills.qa.citing import own_words
from agents.skills.socratic.alternatives import two_hints
from agents.skills.summary import two_summaries
from agents.turn import Turn
from bot.digest.attempts import Mistake, mistakes_since
from bot.feedback import queue
from bot.feedback.exchanges import exchange_meant
from bot.feedback.labels import labelled
from bot.messages import Outgoing
from bot.school.command import Answer, Command, Request, Role, after, in_transaction
from bot.school.people import SchoolClass
from bot.store.tables.feedback import preferences
from prompts import Switches, detect_language
from prompts.markup import unescape
from prompts.switches import Mode

_IS_GOOD = dict.fromkeys(("good", "up", "👍", "好"), True) | dict.fromkeys(
    ("bad", "down", "👎", "差", "不好"), False
)
_KINDS: dict[str, Mode] = {
    **dict.fromkeys(("hints", "hint", "提示"), "socratic"),
    **dict.fromkeys(("summaries", "summary", "摘要", "总结"), "summary"),
}
_RECENT_SECONDS = 14 * 86_400
_ATTEMPT = re.compile(r"^[ \t]*(?:pupil|student|学生)[ \t]*[:：]", re.I | re.M)


def _rate(tx: Connection, request: Request) -> list[Outgoing]:
    if pair := labelled("P", request.argument):
        return _pick(tx, request, *pair)
    row: dict[str, object]
    if named := queue.query_named(tx, request, request.argument):
        query, verdict = named
        [school_class] = [each for each in request.person.teaches if each.id == query.class_id]
        skill, problem, said, replied = query.skill, query.problem, query.said, query.replied
        row = {"person_id": query.pupil.id}
    else:
        school_class, verdict = request.taught_class(request.argument)
        if (exchange := exchange_meant(tx, request)) is None:
            raise request.refusal("rating.rate_usage")
        skill, said, replied = exchange.skill, exchange.pupil, exchange.tutor
        is_hers = exchange.person_id == request.person.id
        problem = queue.problem_behind(tx, request, exchange) if is_hers else ""
        row = {"person_id": exchange.person_id}
    is_good = _IS_GOOD.get(verdict.lower().rstrip(".。!！"))
    if is_good is None or not replied:
        raise request.refusal("rating.rate_usage")
    # Alone, a pupil's "12" would pair with a "12" from any other lesson.
    prompt = said if problem in said else f"{problem}\n\n{said}"
    row |= {"class_id": school_class.id, "skill": skill, "prompt": prompt}
    tx.execute(insert(preferences).values(**row, reply=own_words(replied), reply_is_better=is_good))
    return request.say("rating.rated", is_good=is_good, said=said, school_class=school_class)


def _pick(tx: Connection, request: Request, number: int, letter: str) -> list[Outgoing]:
    """She may change her mind."""
    if letter.upper() not in ("A", "B"):
        raise request.refusal("rating.rate_usage")
    classes = {each.id: each for each in request.person.teaches}
    class_id = tx.scalar(
        update(preferences)
        .where(preferences.c.id == number, preferences.c.class_id.in_(classes))
        .where(preferences.c.alternative.is_not(None), preferences.c.skill.in_({*_KINDS.values()}))
        .values(reply_is_better=letter.upper() == "A")
        .returning(preferences.c.class_id)
    )
    if class_id is None:
        raise request.refusal("rating.no_such_pair")
    return request.say("rating.picked", letter=letter.upper(), school_class=classes[class_id])


async def _compare(request: Request) -> Answer:
    school_class, text = request.taught_class(request.words)
    asked = (
        (kind, rest) for word, kind in _KINDS.items() if (rest := after(word, text)) is not None
    )
    skill, text = next(asked, (None, ""))
    if skill is None or (skill == "summary" and not text.strip()):
        raise request.refusal("rating.compare_usage")
    toolkit, pupil_id = request.services.toolkit, None
    if skill == "summary":
        language = detect_language(text, request.language)
        turn = Turn(text=text, toolkit=toolkit, language=language, switches=Switches(summary=True))
        replies = await two_summaries(turn)
    else:
        problem, said = map(str.strip, [*_ATTEMPT.split(text, maxsplit=1), ""][:2])
        if not problem:
            made = await request.services.database.read(_mistake, request, school_class)
            pupil_id, problem, said = made.pupil_id, made.problem, made.said
        text = f"{problem}\n\n{said}".strip()
        language = detect_language(text, request.language)
        replies = await two_hints(problem, said, toolkit, language=language)
    if replies is None:
        raise request.refusal("rating.too_short")
    row = {
        "class_id": school_class.id,
        "person_id": pupil_id,
        "skill": skill,
        "prompt": text.strip(),
    }
    # In random order, since people favour the first.
    return Answer(partial(_offer, request=request, row=row, replies=random.sample(replies, 2)))


def _mistake(tx: Connection, request: Request, school_class: SchoolClass) -> Mistake:
    """The class's latest wrong attempt that she has not been shown hints for."""
    seen = set(tx.scalars(select(preferences.c.prompt).filter_by(class_id=school_class.id)))
    for each in reversed(mistakes_since(tx, school_class, time.time() - _RECENT_SECONDS)):
        if f"{each.problem}\n\n{each.said}".strip() not in seen:
            return each
    raise request.refusal("rating.compare_usage")


def _offer(
    tx: Connection, request: Request, row: Mapping[str, object], replies: list[str]
) -> list[Outgoing]:
    first, second = map(unescape, replies)
    added = insert(preferences).values(**row, reply=first, alternative=second)
    number = tx.scalar(added.returning(preferences.c.id))
    about = row["prompt"] if row["skill"] == "socratic" else ""
    buttons = [
        Button(request.phrase("rating.is_better", letter=letter), f"/rate P{number} {letter}")
        for letter in "AB"
    ]
    return [request.reply(request.phrase("rating.pair", about=about, replies=replies), buttons)]


COMMANDS = (
    Command(
        name="rate",
        chinese="评价",
        help="rating.rate",
        role=Role.TEACHER,
        handler=in_transaction(_rate),
    ),
    Command(
        name="compare",
        chinese="比较",
        help="rating.compare",
        role=Role.TEACHER,
        handler=_compare,
        private=True,
        needs_model=True,
    ),
)
