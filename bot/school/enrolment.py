"""`/start`, `/join` and `/name`: how a stranger becomes a pupil or a teacher."""

import time

from sqlalchemy import Connection

from bot.messages import Outgoing, Reply
from bot.school import codes, colleagues, people
from bot.school.assignments import assignments_of
from bot.school.command import Answer, Command, Request, Role, in_transaction
from bot.school.names import name_in
from bot.school.people import SchoolClass
from bot.store.database import upsert
from bot.store.tables.school import classes, memberships


def take_name(request: Request) -> Answer | None:
    """The answer to "What is your name?", unless she went straight on to a question."""
    expected = request.person.asked_for_name and request.message.private and not request.file_text
    name = name_in(request.argument) if expected else None
    return Answer(lambda tx: _set_name(tx, request, name)) if name else None


def _start(tx: Connection, request: Request) -> list[Outgoing]:
    # Telegram's deep link arrives as "/start CODE".
    if request.argument:
        return _join(tx, request)
    return request.say("enrolment.welcome" if request.is_enrolled else "enrolment.how_to_join")


def _join(tx: Connection, request: Request) -> list[Outgoing]:
    # Whoever can read a class's channel sees its work there already, so she needs no code.
    if not request.argument and (room := people.class_meeting_at(tx, request.message)):
        return [Outgoing(request.person.address, Reply(text=_enrol(tx, request, room)))]
    if not request.message.private:
        raise request.refusal("general.private_only", name="join")
    if not request.argument:
        raise request.refusal("enrolment.how_to_join")
    person, code = request.person, codes.as_issued(request.argument)
    if request.message.may_use is None and (role := codes.redeem(tx, code)):
        people.change(tx, person, **{role: True})
        return request.say(f"enrolment.{role}")
    if class_id := codes.redeem_share(tx, code):
        # Only whoever runs Meno can make a teacher. The refusal leaves the code unused.
        if not person.is_teacher:
            raise request.refusal("enrolment.for_a_teacher")
        return colleagues.take_on(tx, request, *people.all_classes(tx, classes.c.id == class_id))
    for school_class in people.all_classes(tx, classes.c.code == code):
        return [request.reply(_enrol(tx, request, school_class))]
    raise request.refusal("enrolment.wrong_code")


def _enrol(tx: Connection, request: Request, school_class: SchoolClass) -> str:
    person = request.person
    if school_class.id in person.class_ids:
        return request.phrase("enrolment.already_in", name=school_class.name)
    # Pupils know the class's code, so it never gives a teacher's rights over the class.
    membership = {"person_id": person.id, "class_id": school_class.id, "teaches": False}
    tx.execute(upsert(tx, memberships).values(membership).on_conflict_do_nothing())
    is_new = not person.class_ids and not person.named_by_teacher
    people.change(tx, person, asked_for_name=is_new)
    return request.phrase(
        "enrolment.joined",
        name=school_class.name,
        welcome=request.phrase("enrolment.welcome"),
        is_new=is_new,
        has_work=bool(assignments_of(tx, [school_class.id], time.time())),
    )


def _name(tx: Connection, request: Request) -> list[Outgoing]:
    if request.person.named_by_teacher and request.person.attends:
        raise request.refusal("enrolment.named_by_teacher", name=request.person.name)
    if not request.argument:
        people.change(tx, request.person, asked_for_name=True)
        return request.say("enrolment.ask_name")
    return _set_name(tx, request, request.argument)


def _set_name(tx: Connection, request: Request, name: str) -> list[Outgoing]:
    name = people.tidy_name(name)
    people.change(tx, request.person, name=name, asked_for_name=False, named_by_teacher=False)
    return request.say("enrolment.named", name=name)


COMMANDS = (
    Command(
        name="name",
        chinese="名字",
        help="enrolment.name",
        role=Role.PUPIL,
        handler=in_transaction(_name),
        private=True,
    ),
    Command(
        name="join",
        chinese="加入",
        help="enrolment.join",
        role=Role.ANYONE,
        handler=in_transaction(_join),
    ),
    Command(
        name="start",
        chinese="开始",
        help="enrolment.start",
        role=Role.ANYONE,
        handler=in_transaction(_start),
    ),
)
