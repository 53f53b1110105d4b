"""`/class`: a teacher makes a class and keeps its roster."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from zoneinfo import available_timezones

from sqlalchemy import Connection, delete, insert

from agents.outcome import Blank, Button
from bot.messages import Outgoing
from bot.school import codes, colleagues, orphans, people
from bot.school.assignments.managing import CONFIRMATIONS
from bot.school.assignments.status import class_named
from bot.school.command import Command, Request, Role, after, in_transaction, tell
from bot.school.people import Person, SchoolClass
from bot.school.preferences import read_grade
from bot.store.tables.school import classes, memberships

Action = Callable[[Connection, Request, str], list[Outgoing]]

# What people call the zone of all China, and the words for following the school's.
_ZONE_NAMES = dict.fromkeys(
    ("beijing", "china", "北京", "北京时间", "上海", "中国"), "Asia/Shanghai"
)
_SCHOOLS_ZONE = ("school", "学校")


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
    # Buttons name a class as "@12".
    if not name or name.startswith("@"):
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


def _renew(tx: Connection, request: Request, school_class: SchoolClass) -> list[Outgoing]:
    code = codes.new_code()
    people.change_class(tx, school_class, code=code)
    codes.withdraw(tx, school_class.id)
    return request.say("classes.renewed", name=school_class.name, how=_how_to_join(request, code))


def _grade(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    grade = read_grade(request, rest)
    people.change_class(tx, school_class, grade=grade)
    return request.say("classes.graded", name=school_class.name, grade=grade)


def _zone(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    zone = None if rest.lower() in _SCHOOLS_ZONE else _zone_named(request, rest)
    people.change_class(tx, school_class, timezone=zone)
    now = replace(school_class, timezone=zone).local_time(time.time(), request.services.settings)
    return request.say("classes.zoned", name=school_class.name, now=now)


def _zone_named(request: Request, words: str) -> str:
    """By its whole name or its city. "Etc/GMT+8" is left out, since it lies west of Greenwich."""
    wanted = "_".join(words.lower().split())
    zones = [
        zone
        for zone in sorted(available_timezones())
        if zone == "UTC" or ("/" in zone and not zone.startswith("Etc/"))
        if wanted in (zone.lower(), zone.lower().rpartition("/")[2])
    ]
    if not (zones or wanted in _ZONE_NAMES):
        raise request.refusal("classes.no_such_zone")
    return _ZONE_NAMES.get(wanted) or zones[0]


def _delete(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    everyone = [
        *people.pupils_of(tx, [school_class.id]),
        *people.teachers_of(tx, [school_class.id]),
    ]
    others = [each for each in everyone if each.id != request.person.id]
    if rest.lower() not in CONFIRMATIONS:
        return request.say("classes.confirm_delete", name=school_class.name)
    tx.execute(delete(classes).filter_by(id=school_class.id))
    return [
        *request.say("classes.deleted", name=school_class.name),
        *(tell(each, "classes.deleted", name=school_class.name) for each in others),
    ]


def _rename(tx: Connection, request: Request, text: str) -> list[Outgoing]:
    school_class, rest = request.taught_class(text)
    pupil, rest = find_pupil(request, people.pupils_of(tx, [school_class.id]), rest)
    name = people.tidy_name(re.sub(r"^(?:to |as |=|->|→|改?为)", "", rest))
    if not name:
        raise request.refusal("classes.usage")
    people.change(tx, pupil, name=name, asked_for_name=False, named_by_teacher=True)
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
        zone=school_class.timezone or request.services.settings.timezone,
        teachers=[each.name for each in people.teachers_of(tx, [school_class.id])],
        pupils=people.pupils_of(tx, [school_class.id]),
        how=_how_to_join(request, school_class.code),
    )


def _how_to_join(request: Request, code: str) -> str:
    links = (channel.join_link(code) for channel in request.services.channels.values())
    return request.phrase("classes.how_to_join", code=code, links=list(filter(None, links)))


def _of_a_class(work: Callable[[Connection, Request, SchoolClass], list[Outgoing]]) -> Action:
    """For an action that takes nothing but the class's name."""

    return lambda tx, request, text: work(tx, request, class_named(replace(request, argument=text)))


_ACTIONS: dict[tuple[str, ...], Action] = {
    ("new", "新建"): _new,
    ("renew", "换码"): _of_a_class(_renew),
    ("grade", "年级"): _grade,
    ("zone", "timezone", "time zone", "时区"): _zone,
    ("rename", "改名"): _rename,
    ("remove", "移除"): _remove,
    ("share", "共管"): _of_a_class(colleagues.share),
    ("leave", "退出"): _of_a_class(colleagues.leave),
    ("adopt", "接管"): colleagues.adopt,
    ("delete", "解散"): _delete,
}


def _class(tx: Connection, request: Request) -> list[Outgoing]:
    teaches = request.person.teaches
    # As in every other command, the class may come first: "/class 7B grade 7".
    for named in ("", *(each.name for each in teaches)):
        text = after(named, request.argument) or ""
        for words, action in _ACTIONS.items():
            for word in words:
                if (rest := after(word, text)) is not None and not (named and action is _new):
                    return action(tx, request, f"{named} {rest}".strip())
    parts = [_describe(tx, request, each) for each in teaches]
    parts.append(request.phrase("classes.usage" if teaches else "classes.none_yet"))
    parts += [request.phrase("classes.orphaned", name=each.name) for each in orphans.waiting(tx)]
    name = Blank(request.phrase("classes.name_blank"))
    new = Button(request.phrase("classes.new_button"), "/class new", (name,))
    return [request.reply("\n\n".join(parts), [new])]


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
