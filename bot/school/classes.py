"""`/class`: a teacher makes a class and keeps its roster."""

import re
from collections.abc import Callable

from sqlalchemy import Connection, delete, insert, update

from bot.messages import Outgoing
from bot.school import codes, people
from bot.school.command import Command, Request, Role, after, in_transaction, tell
from bot.school.people import Person, SchoolClass
from bot.school.preferences import read_grade
from bot.store.tables.school import classes, memberships

Action = Callable[[Connection, Request, str], list[Outgoing]]


def find_pupil(request: Request, roster: list[Person], text: str) -> tuple[Person, str]:
    """The pupil whom `text` starts by naming, by name or roster number, and the rest of it."""
    by_number = text.startswith("#")
    matches = [
        (pupil, rest)
        for pupil in roster
        if (rest := after(f"#{pupil.id}" if by_number else pupil.name, text)) is not None
    ]
    if not matches:
        raise request.refusal("classes.no_such_pupil")
    best, *others = sorted(matches, key=lambda match: len(match[1]))
    if others and others[0][1] == best[1]:
        raise request.refusal("classes.two_pupils", name=best[0].name)
    return best


def _new(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    name = people.tidy_name(text)
    if not name:
        raise request.refusal("classes.usage")
    # The command line names a class for the whole school, so no two may share a name.
    if any(other.name.casefold() == name.casefold() for other in people.all_classes(tx)):
        raise request.refusal("classes.name_taken", name=name)
    code = codes.new_code()
    class_id = tx.scalar(insert(classes).values(name=name, code=code).returning(classes.c.id))
    tx.execute(
        insert(memberships).values(person_id=request.person.id, class_id=class_id, teaches=True)
    )
    return request.say("classes.made", name=name, how=_how_to_join(request, code))


def _renew(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    if rest:
        raise request.refusal("classes.which", names=[each.name for each in request.person.teaches])
    code = codes.new_code()
    tx.execute(update(classes).where(classes.c.id == school_class.id).values(code=code))
    return request.say("classes.renewed", name=school_class.name, how=_how_to_join(request, code))


def _grade(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    grade = read_grade(request, rest)
    tx.execute(update(classes).where(classes.c.id == school_class.id).values(grade=grade))
    return request.say("classes.graded", name=school_class.name, grade=grade)


def _rename(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    pupil, rest = find_pupil(request, people.pupils_of(tx, [school_class.id]), rest)
    name = people.tidy_name(re.sub(r"^(?:to |as |=|->|→|改?为)", "", rest))
    if not name:
        raise request.refusal("classes.usage")
    people.change(tx, pupil, name=name, asked_for_name=False)
    return request.say("classes.renamed", old=pupil.name, new=name)


def _remove(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    pupil, rest = find_pupil(request, people.pupils_of(tx, [school_class.id]), rest)
    if rest:
        raise request.refusal("classes.no_such_pupil")
    tx.execute(delete(memberships).filter_by(person_id=pupil.id, class_id=school_class.id))
    return [
        *request.say("classes.removed", pupil=pupil.name, name=school_class.name),
        tell(pupil, "classes.you_were_removed", name=school_class.name),
    ]


def _describe(tx: Connection, request: Request, school_class: SchoolClass) -> str:
    return request.phrase(
        "classes.roster",
        school_class=school_class,
        pupils=people.pupils_of(tx, [school_class.id]),
        how=_how_to_join(request, school_class.code),
    )


def _how_to_join(request: Request, code: str) -> str:
    links = (channel.join_link(code) for channel in request.services.channels.values())
    return request.phrase("classes.how_to_join", code=code, links=list(filter(None, links)))


_ACTIONS: dict[tuple[str, ...], Action] = {
    ("new", "新建"): _new,
    ("renew", "换码"): _renew,
    ("grade", "年级"): _grade,
    ("rename", "改名"): _rename,
    ("remove", "移除"): _remove,
}


def _class(tx: Connection, request: Request) -> list[Outgoing]:
    for words, action in _ACTIONS.items():
        for word in words:
            if (rest := after(word, request.argument)) is not None:
                return action(tx, request, rest)
    if not request.person.teaches:
        raise request.refusal("classes.none_yet")
    rosters = [_describe(tx, request, each) for each in request.person.teaches]
    return [request.reply("\n\n".join([*rosters, request.phrase("classes.usage")]))]


COMMANDS = (
    Command(
        name="class",
        chinese="班级",
        help="classes.help",
        role=Role.TEACHER,
        handler=in_transaction(_class),
        private=True,
    ),
)
