"""Finding where a client's chat has got to, though OpenAI's API gives a chat no name.

Each request is a conversation of its own, so none waits for another. The state that it leaves is
filed under a digest of all that has been said, which the next request of that chat will repeat.
"""

import hashlib
import json
import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from agents.conversation import REMEMBERED_CHARACTERS, Conversation, Exchange, Waiting
from agents.guards.unfit import is_unfit
from bot.channels.api.request import ChatRequest
from bot.messages import Incoming
from bot.school import commands, people
from bot.school.lessons import conversation_of
from bot.store.database import upsert
from bot.store.inbox import OPEN
from bot.store.tables import school
from bot.store.tables.channels import api_chats
from bot.store.tables.delivery import inbox
from prompts.switches import Mode

CHANNEL, GUEST = "api", "guest"
KEPT_SECONDS = 86_400

_SKILLS: dict[str, Mode] = {
    "ask": "qa",
    "socratic": "socratic",
    "essay": "essay",
    "talk": "support",
}


def so_far(tx: Connection, request: ChatRequest) -> Conversation:
    earlier = request.turns[:-1]
    state = tx.scalar(select(api_chats.c.state).filter_by(digest=_digest(request, earlier)))
    return Conversation.model_validate_json(state) if state else _rebuilt(earlier, request.skill)


def keep(tx: Connection, request: ChatRequest, message: Incoming, reply: str | None) -> None:
    """A sender with no `user` was a person for this one request, and goes with it."""
    state = conversation_of(tx, message).model_dump_json(exclude_defaults=True)
    tx.execute(delete(school.conversations).filter_by(key=message.conversation))
    # None once she has been forgotten.
    person = people.find_sender(tx, message)
    if person and reply:
        digest = _digest(request, [*request.turns, reply.strip()])
        owner = person.id if request.user else None
        row = {"digest": digest, "person_id": owner, "state": state}
        tx.execute(upsert(tx, api_chats).values(row).on_conflict_do_nothing())
    if person and not request.user:
        tx.execute(delete(school.people).filter_by(id=person.id))


def drop_old(tx: Connection) -> None:
    """Old states, and requests that a restart cut off, for which nobody waits any longer."""
    oldest = time.time() - KEPT_SECONDS
    tx.execute(delete(api_chats).where(api_chats.c.created_at < oldest))
    cut_off = delete(inbox).filter_by(channel=CHANNEL).where(inbox.c.stage.in_(OPEN))
    senders = tx.scalars(cut_off.where(inbox.c.received_at < oldest).returning(inbox.c.sender))
    accounts = [sender.removeprefix(f"{CHANNEL}:") for sender in senders]
    guests = [account for account in accounts if account.startswith(GUEST)]
    theirs = delete(school.people).filter_by(channel=CHANNEL)
    tx.execute(theirs.where(school.people.c.account.in_(guests)))


def _digest(request: ChatRequest, turns: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps([request.user, request.skill, turns]).encode()).hexdigest()


def _rebuilt(turns: Sequence[str], requested: Mode | None) -> Conversation:
    """For a chat that began elsewhere, or that its client has cut or edited."""
    exchanges = _exchanges(turns, requested or "qa")
    if exchanges and exchanges[-1].skill == "socratic":
        # Nothing is cut: the lesson is found again by going through it, and its guard with it.
        waiting = Waiting(skill="socratic", question=exchanges[-1].tutor)
        return Conversation(history=exchanges, waiting=waiting)
    conversation = Conversation()
    for past in exchanges:
        conversation.add(past.skill, past.pupil, past.tutor)
    return conversation


def _exchanges(turns: Sequence[str], first_skill: Mode) -> list[Exchange]:
    """Those that Meno would have remembered, had it been there."""
    exchanges: list[Exchange] = []
    skill, keep = first_skill, REMEMBERED_CHARACTERS
    for pupil, tutor in zip(turns[::2], turns[1::2], strict=True):
        _, command, words = commands.parse(pupil[:keep])
        if command and command.name == "reset":
            exchanges, skill = [], first_skill
        elif (command is None or command.name in _SKILLS) and not is_unfit(words):
            skill = _SKILLS[command.name] if command else skill
            exchanges.append(Exchange(skill=skill, pupil=words, tutor=tutor[:keep]))
    return exchanges
