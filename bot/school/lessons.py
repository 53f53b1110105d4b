"""A turn of teaching: gather what applies to the pupil, run the graph, record what came of it."""

import time
from dataclasses import replace
from functools import partial
from typing import Literal

from sqlalchemy import Connection, bindparam, insert, select

from agents.conversation import Conversation
from agents.corrections import keys_among
from agents.graph import Taught, take_turn
from agents.guards.leak.library import WithoutSolutions
from agents.turn import Turn
from bot.documents import is_image
from bot.feedback.corrections import corrections_for
from bot.library import library_for
from bot.marking.commands import standard_for
from bot.messages import Incoming, Outgoing, Reply
from bot.notebook.filing import file_answers
from bot.quizzes.bank import bank_for
from bot.school import people
from bot.school.assignments import locks_for
from bot.school.command import Answer, Command, Request, Role, in_transaction
from bot.school.switches import allowed_for
from bot.store.database import upsert
from bot.store.tables.school import conversations, learning_events
from prompts.switches import Mode

_STATE = select(conversations.c.state).where(conversations.c.key == bindparam("key"))


async def teach(request: Request, skill: Mode | None, *, reviewing: bool = False) -> Answer:
    turn = await request.services.database.read(_prepare, request, skill)
    taught = await take_turn(replace(turn, reviewing=reviewing))
    return Answer(partial(_record, request=request, taught=taught), skill=taught.skill)


def _prepare(tx: Connection, request: Request, skill: Mode | None) -> Turn:
    person, services = request.person, request.services
    room = people.class_meeting_at(tx, request.message)
    allowed = allowed_for(tx, person, room, services.settings)
    searches = allowed.web_search and person.class_ids
    here = person.within(room)
    corrections = corrections_for(tx, here.class_ids)
    locks = locks_for(tx, person, room)
    return Turn(
        text=request.words,
        toolkit=services.toolkit,
        conversation=conversation_of(tx, request.message),
        language=request.language,
        grade=person.grade,
        requested=skill,
        switches=replace(allowed, **dict.fromkeys(request.message.switched_off, False)),
        read_from=_kind_of_file(request),
        private=request.message.private,
        names=[person.name, *(people.names_in(tx, person.class_ids) if searches else ())],
        library=WithoutSolutions(library_for(services, here.class_ids), locks),
        locks=[*locks, *keys_among(corrections)],
        corrections=corrections,
        quizzes=bank_for(tx, services, here, private=request.message.private),
        essay_standard=standard_for(tx, person),
        show=request.show,
    )


def _kind_of_file(request: Request) -> Literal["photo", "document"] | None:
    if not request.file_text:
        return None
    photos = any(is_image(each.name) for each in request.message.attachments)
    return "photo" if photos else "document"


def conversation_of(tx: Connection, message: Incoming) -> Conversation:
    state = tx.scalar(_STATE, {"key": message.conversation})
    return Conversation.model_validate_json(state) if state else message.past or Conversation()


def save(tx: Connection, request: Request, conversation: Conversation) -> None:
    latest = {
        "state": conversation.model_dump_json(exclude_defaults=True),
        "updated_at": time.time(),
    }
    tx.execute(
        upsert(tx, conversations)
        .values(key=request.message.conversation, person_id=request.person.id, **latest)
        .on_conflict_do_update(index_elements=["key"], set_=latest)
    )


def _record(tx: Connection, request: Request, taught: Taught) -> list[Outgoing]:
    outcome, person = taught.outcome, request.person
    save(tx, request, taught.conversation)
    for event in outcome.events:
        tx.execute(insert(learning_events), {"person_id": person.id, **vars(event)})
    file_answers(tx, request, taught)
    if person.asked_for_name:
        people.change(tx, person, asked_for_name=False)
    reply = Reply(
        text=outcome.text, buttons=outcome.buttons, poll=outcome.poll, sources=outcome.sources
    )
    return [Outgoing(request.message.address, reply)]


def _reset(tx: Connection, request: Request) -> list[Outgoing]:
    save(tx, request, conversation_of(tx, request.message).reset())
    return request.say("general.reset_done")


def _skill_command(name: str, chinese: str, skill: Mode) -> Command:
    return Command(
        name=name,
        chinese=chinese,
        help=f"general.{name}",
        role=Role.PUPIL,
        handler=partial(teach, skill=skill),
        needs_model=True,
    )


COMMANDS = (
    _skill_command("ask", "提问", "qa"),
    _skill_command("socratic", "引导", "socratic"),
    _skill_command("essay", "作文", "essay"),
    _skill_command("talk", "聊聊", "support"),
    Command(
        name="reset",
        chinese="重置",
        help="general.reset",
        role=Role.PUPIL,
        handler=in_transaction(_reset),
    ),
)
