"""A class's teachers: sharing it, leaving it, and adopting one that has none."""

from sqlalchemy import Connection, delete

from bot.messages import Outgoing
from bot.school import codes, orphans, people
from bot.school.command import Request, tell
from bot.school.people import SchoolClass
from bot.store.database import upsert
from bot.store.tables.school import memberships


def share(tx: Connection, request: Request, school_class: SchoolClass) -> list[Outgoing]:
    code = codes.invite(tx, class_id=school_class.id)
    days = codes.INVITATION_DAYS
    return request.say("classes.shared", name=school_class.name, code=code, days=days)


def take_on(tx: Connection, request: Request, school_class: SchoolClass) -> list[Outgoing]:
    """Those whose work she can now see are told: its other teachers, or else its pupils."""
    teacher, class_ids = request.person, [school_class.id]
    colleagues = people.teachers_of(tx, class_ids)
    if teacher.id in [each.id for each in colleagues]:
        raise request.refusal("enrolment.already_in", name=school_class.name)
    hers = {"person_id": teacher.id, "class_id": school_class.id}
    adding = upsert(tx, memberships).values(**hers, teaches=True)
    tx.execute(adding.on_conflict_do_update(index_elements=list(hers), set_={"teaches": True}))
    return [
        *request.say("classes.you_teach", name=school_class.name),
        *(
            tell(each, "classes.new_teacher", teacher=teacher.name, name=school_class.name)
            for each in colleagues or people.pupils_of(tx, class_ids)
        ),
    ]


def leave(tx: Connection, request: Request, school_class: SchoolClass) -> list[Outgoing]:
    teacher = request.person
    tx.execute(delete(memberships).filter_by(person_id=teacher.id, class_id=school_class.id))
    if not (others := people.teachers_of(tx, [school_class.id])):
        raise request.refusal("classes.last_teacher", name=school_class.name)
    codes.withdraw(tx, school_class.id)
    return [
        *request.say("classes.you_left", name=school_class.name),
        *(
            tell(each, "classes.teacher_left", teacher=teacher.name, name=school_class.name)
            for each in others
        ),
    ]


def adopt(tx: Connection, request: Request, name: str) -> list[Outgoing]:
    for school_class in orphans.waiting(tx):
        if school_class.name.casefold() == name.casefold():
            return take_on(tx, request, school_class)
    raise request.refusal("classes.not_orphaned")
