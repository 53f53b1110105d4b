"""The answer to a concern: a check-in, or help and an alert."""

import re
import time
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from agents.conversation import Waiting
from agents.outcome import Button
from agents.safety import Concern, names_staff
from bot.messages import MAX_CHARACTERS, Outgoing, Reply, with_file_text
from bot.school import lessons, people
from bot.school.command import Request
from bot.school.people import Person
from bot.school.safeguarding import adults, alerts
from bot.school.safeguarding.notices import helplines, notice
from bot.store.tables.delivery import inbox
from bot.store.tables.safeguarding import check_ins

# For this long, "yes" or `/sos` is her answer to a check-in.
CHECK_IN_SECONDS = 3600
# A message longer than this is shown to the adult by the passage that matters.
SHOWN_WHOLE = 1500
# Anyone can write to a public bot, so a stranger cannot fill the adults' phones.
STRANGERS_OPEN_ALERTS = 5

# A teacher's command quotes set texts and pupils; only in `/talk` does she speak of herself.
_STAFF_BUSINESS = re.compile(r"\s*[/／](?!talk|聊聊)", re.IGNORECASE)
_YES = re.compile(
    r"\W*(?:(?:um+|well|honestly|tbh)\W+)?"
    r"(?:(?:ye+s+|yea+h?|yep|yup|ya|i think so|sometimes|kind of|kinda|sort of|是的|是啊|对啊|有的)"
    r"(?![a-z])|(?:i am|i do|i have|a bit|a little|[是对有]|嗯+|有时候?|有一?点)"
    r"\s*(?:$|[,.!，。！…]))",
    re.IGNORECASE,
)
# "Yeah, I'm fine" reassures, and "yes, x = 4" answers the lesson that went on beside the check-in.
_NOT_YES = re.compile(
    r"\b(?:i'?m|i am|it'?s|all) (?:fine|ok(?:ay)?|good|alright|all right)\b|\b(?:no|nah)\W*$"
    r"|(?<!not )\b(?:joking|kidding)\b|=|\d\W*$|没事|还好|(?<!不是)(?<!没)(?<!没有)开玩笑",
    re.IGNORECASE,
)


async def weigh(request: Request, concern: Concern | None) -> Concern | None:
    """The screen reads one message alone, knowing neither who sent it nor what it answers."""
    text = request.message.text
    if request.person.is_staff and _STAFF_BUSINESS.match(text):
        return None
    is_plain = concern is not None and concern.level == "alert"
    if is_plain or not _YES.match(text) or _NOT_YES.search(text[:200].replace("’", "'")):
        return concern
    answers = await request.services.database.read(_answers_check_in, request)
    return Concern("alert", about_staff=names_staff(text)) if answers else concern


def respond(tx: Connection, request: Request, concern: Concern) -> list[Outgoing]:
    if concern.level == "alert":
        return raise_alert(tx, request, concern)
    pupil = request.person
    tx.execute(delete(check_ins).filter_by(person_id=pupil.id))
    words = _words(request)
    asked = {
        "inbox_id": request.id,
        "message": concern.passage if len(words) > SHOWN_WHOLE else words,
        "about_staff": concern.about_staff,
    }
    tx.execute(insert(check_ins).values(person_id=pupil.id, **asked))
    text = request.phrase("safety.check_in", helplines=_helplines(request))
    button = Button(request.phrase("safety.sos_button"), "/sos")
    return [replace(request.reply(text, [button]), transcript_of=pupil.id)]


def raise_alert(tx: Connection, request: Request, concern: Concern) -> list[Outgoing]:
    pupil, settings = request.person, request.services.settings
    earlier = alerts.open_for(tx, pupil)
    if not request.is_enrolled and len(earlier) >= STRANGERS_OPEN_ALERTS:
        told = people.with_ids(tx, alerts.told_ids(tx, earlier[-1]))
        return _help(request, told, key="safety.told_before")

    words, check_in = _words(request), _latest_check_in(tx, pupil)
    about_staff = concern.about_staff or bool(check_in and check_in.about_staff)
    # An answer to a check-in says nothing without the message that prompted it.
    if check_in and not concern.passage:
        words = f"{check_in.message}\n{words}"
    passage = concern.passage if len(words) > SHOWN_WHOLE else None
    alert = alerts.record(tx, pupil, words, passage=passage or None, about_staff=about_staff)
    tx.execute(delete(check_ins).filter_by(person_id=pupil.id))

    told = adults.to_tell(tx, alert, settings)
    alerts.note_told(tx, alert, told)
    _keep_listening(tx, request)
    reached = [adult for adult in told if adults.is_reachable(adult, settings)]
    key = "safety.told" if reached else "safety.left_for" if told else "safety.told_nobody"
    return [*_help(request, told, key), *(notice(alert, adult, settings) for adult in told)]


def _help(request: Request, told: list[Person], key: str) -> list[Outgoing]:
    key = key if told else "safety.told_nobody"
    who = request.phrase(key, names=[adult.name for adult in told])
    text = request.phrase("safety.help", helplines=_helplines(request), who=who)
    if request.message.private:
        return [request.reply(text)]
    # The group learns nothing of the alert, but she may never have opened a private chat.
    in_group = request.phrase("safety.help_in_group", helplines=_helplines(request))
    return [request.reply(in_group), Outgoing(request.person.address, Reply(text=text))]


def _keep_listening(tx: Connection, request: Request) -> None:
    """Her next words go to support, not to the lesson that was under way."""
    if request.message.private:
        conversation = lessons.conversation_of(tx, request.message)
        conversation.waiting = Waiting(skill="support", question=request.phrase("support.go_on"))
        lessons.save(tx, request, conversation)


def _words(request: Request) -> str:
    return with_file_text(request.message.text, request.file_text)[: 2 * MAX_CHARACTERS]


def _helplines(request: Request) -> str:
    return helplines(request.services.settings, request.language)


def _latest_check_in(tx: Connection, pupil: Person) -> Row[Any] | None:
    recent = check_ins.c.created_at > time.time() - CHECK_IN_SECONDS
    return tx.execute(select(check_ins).filter_by(person_id=pupil.id).where(recent)).first()


def _answers_check_in(tx: Connection, request: Request) -> bool:
    """Only her very next message does: a later "yes" answers something else."""
    if not (check_in := _latest_check_in(tx, request.person)):
        return False
    between = select(inbox.c.id).where(
        inbox.c.sender == request.message.sender,
        inbox.c.id > check_in.inbox_id,
        inbox.c.id < request.id,
    )
    return tx.execute(between.limit(1)).first() is None
