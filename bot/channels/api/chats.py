"""Finding where a client's chat has got to, though OpenAI's API gives a chat no name.

Each request is a conversation of its own, so none waits for another. The state that it leaves is
filed under a digest of all that has been said, which the next request of that chat will repeat.
"""

import hashlib
import json
import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from agents.conversation import Conversation, Waiting
from agents.guards.unfit import is_unfit
from bot.channels.api.request import ChatRequest
from bot.messages import Incoming
from bot.school import commands, people
from bot.school.lessons import conversation_of
from bot.store.database import upsert
from bot.store.tables import school
from bot.store.tables.channels import api_chats
from prompts.switches import Mode

KEPT_SECONDS = 86_400
REBUILT_EXCHANGES = 50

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
    tx.execute(delete(api_chats).where(api_chats.c.created_at < time.time() - KEPT_SECONDS))
    # None once she has been forgotten.
    person = people.find_sender(tx, message)
    if person and reply:
        digest = _digest(request, [*request.turns, reply.strip()])
        owner = person.id if request.user else None
        row = {"digest": digest, "person_id": owner, "state": state}
        tx.execute(upsert(tx, api_chats).values(row).on_conflict_do_nothing())
    if person and not request.user:
        tx.execute(delete(school.people).filter_by(id=person.id))


def _digest(request: ChatRequest, turns: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps([request.user, request.skill, turns]).encode()).hexdigest()


def _rebuilt(turns: Sequence[str], requested: Mode | None) -> Conversation:
    """For a chat that began elsewhere, or that its client has cut or edited."""
    conversation, opening = Conversation(), None
    skill = requested or "qa"
    for pupil, tutor in list(zip(turns[::2], turns[1::2], strict=True))[-REBUILT_EXCHANGES:]:
        _, command, words = commands.parse(pupil)
        if command and command.name == "reset":
            conversation, opening, skill = Conversation(), None, requested or "qa"
        if (command and command.name not in _SKILLS) or is_unfit(words):
            continue
        if command:
            skill, opening = _SKILLS[command.name], None
        conversation.add(skill, words, tutor)
        opening = opening or conversation.history[-1]
    if opening and skill == "socratic":
        # The guard needs the lesson's problem, however much of the history has been cut.
        if opening not in conversation.history:
            conversation.history.insert(0, opening)
        conversation.waiting = Waiting(skill=skill, question=conversation.history[-1].tutor)
    return conversation
