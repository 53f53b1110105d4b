"""Which exchange with the tutor a command is about. Only this chat is ever looked at."""

import re
from collections.abc import Iterator

from sqlalchemy import Connection, select

from agents.conversation import Conversation, Exchange
from bot.channels.markup import parse, plain
from bot.school.command import Request
from bot.store.tables.school import conversations

# Of a group's conversations, the latest that a quoted message is looked for in.
_MOST_CONVERSATIONS = 200
# Enough to get past the fixed words with which many replies begin.
_COMPARED_CHARACTERS = 300


class Spoken(Exchange):
    person_id: int


def exchange_meant(tx: Connection, request: Request) -> Spoken | None:
    """The one that she replies to, else her last. Never a confidence."""
    found: Iterator[Spoken]
    if quoted := letters(request.message.quoted):
        found = (each for each in _in_chat(tx, request) if _shows(quoted, each))
    else:
        found = _spoken_by(request.person.id, own_conversation(tx, request).history[-1:])
    return next((each for each in found if each.skill != "support"), None)


def own_conversation(tx: Connection, request: Request) -> Conversation:
    mine = conversations.c.key == request.message.conversation
    state = tx.scalar(select(conversations.c.state).where(mine))
    return Conversation.model_validate_json(state) if state else Conversation()


def as_shown(markup: str) -> str:
    return plain(parse(markup))


def _in_chat(tx: Connection, request: Request) -> Iterator[Spoken]:
    here = conversations.c.key.startswith(f"{request.message.address.chat_key}:", autoescape=True)
    if request.message.private:
        here &= conversations.c.person_id == request.person.id
    rows = tx.execute(
        select(conversations.c.person_id, conversations.c.state)
        .where(here)
        .order_by(conversations.c.updated_at.desc())
        .limit(_MOST_CONVERSATIONS)
    ).all()
    for person_id, state in rows:
        yield from _spoken_by(person_id, Conversation.model_validate_json(state).history[::-1])


def _spoken_by(person_id: int, history: list[Exchange]) -> Iterator[Spoken]:
    return (Spoken(person_id=person_id, **vars(each)) for each in history)


def _shows(quoted: str, exchange: Exchange) -> bool:
    replied = letters(as_shown(exchange.tutor))
    return bool(replied) and quoted.startswith(replied[:_COMPARED_CHARACTERS])


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
