"""A class whose last teacher goes keeps its pupils and its locks, until a colleague adopts it."""

from sqlalchemy import Connection, delete, exists

from bot.messages import Outgoing
from bot.school import people
from bot.school.command import Request, tell
from bot.school.people import Person, SchoolClass
from bot.store.tables.school import classes, memberships


def waiting(tx: Connection) -> list[SchoolClass]:
    is_taught = exists().where(memberships.c.class_id == classes.c.id, memberships.c.teaches)
    return people.all_classes(tx, ~is_taught)


def taught_only_by(tx: Connection, teacher: Person) -> list[SchoolClass]:
    return [each for each in teacher.teaches if len(people.teachers_of(tx, [each.id])) == 1]


def warning(tx: Connection, request: Request) -> list[Outgoing]:
    """For `/forget`, before she confirms it."""
    hers = taught_only_by(tx, request.person)
    names = [each.name for each in hers if people.pupils_of(tx, [each.id])]
    return request.say("classes.would_be_orphaned", names=names) if names else []


def before_forgetting(tx: Connection, person: Person) -> list[Outgoing]:
    """These outlast her, so they do not name her."""
    messages = []
    for school_class in taught_only_by(tx, person):
        pupils = people.pupils_of(tx, [school_class.id])
        if not pupils:
            tx.execute(delete(classes).filter_by(id=school_class.id))
            continue
        # Her consent goes with her.
        people.change_class(tx, school_class, shares_data=False)
        adults = [each for each in people.staff(tx) if each.id != person.id]
        messages += [tell(each, "classes.orphaned", name=school_class.name) for each in adults]
        messages += [tell(each, "classes.no_teacher", name=school_class.name) for each in pupils]
    return messages
