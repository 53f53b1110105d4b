"""People and their classes. A person is one account on one channel."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Connection, Executable, Row, Select, bindparam, select, update

from bot.messages import Address, Incoming
from bot.settings import Settings
from bot.store.database import upsert
from bot.store.tables.school import classes, memberships, people
from prompts import Language

MAX_NAME_CHARACTERS = 60
CLASS_COLUMNS = [column.label(f"class_{column.name}") for column in classes.c]


@dataclass(frozen=True)
class SchoolClass:
    id: int
    name: str
    code: str
    grade: int | None
    timezone: str | None
    switched_off: frozenset[str]
    # Whether its corrections and ratings may become training data.
    shares_data: bool
    morning_digest: bool
    room: Address | None

    @classmethod
    def in_row(cls, row: Row[*tuple[Any, ...]]) -> Self:
        """For a query that selects CLASS_COLUMNS."""
        channel, _, chat = (row.class_room or "").partition(":")
        return cls(
            id=row.class_id,
            name=row.class_name,
            code=row.class_code,
            grade=row.class_grade,
            timezone=row.class_timezone,
            switched_off=frozenset(row.class_switched_off),
            shares_data=row.class_shares_data,
            morning_digest=row.class_morning_digest,
            room=Address(channel=channel, chat=chat) if chat else None,
        )

    def local_time(self, seconds: float, settings: Settings) -> datetime:
        zone = ZoneInfo(self.timezone) if self.timezone else settings.timezone
        return datetime.fromtimestamp(seconds, zone)


@dataclass(frozen=True)
class Person:
    id: int
    # Her private chat.
    address: Address
    name: str
    asked_for_name: bool
    named_by_teacher: bool
    language: Language | None
    language_is_chosen: bool
    own_grade: int | None
    is_teacher: bool
    is_safeguarding: bool
    attends: list[SchoolClass]
    teaches: list[SchoolClass]

    @property
    def is_staff(self) -> bool:
        return self.is_teacher or self.is_safeguarding

    @property
    def class_ids(self) -> list[int]:
        return [school_class.id for school_class in self.attends + self.teaches]

    @property
    def grade(self) -> int | None:
        return self.own_grade or next((each.grade for each in self.attends if each.grade), None)

    def within(self, room: SchoolClass | None) -> Self:
        """In one class's channel, what belongs to her other classes must not show."""
        if room is None:
            return self
        attends, teaches = (
            [each for each in classes if each.id == room.id]
            for classes in (self.attends, self.teaches)
        )
        return replace(self, attends=attends, teaches=teaches)


def _select(*conditions: ColumnElement[bool]) -> Executable:
    return (
        select(people, memberships.c.teaches, *CLASS_COLUMNS)
        .select_from(people.outerjoin(memberships).outerjoin(classes))
        .where(*conditions)
        .order_by(people.c.id, classes.c.id)
    )


_BY_ACCOUNT = _select(
    people.c.channel == bindparam("channel"), people.c.account == bindparam("account")
)
_BY_ROOM = select(*CLASS_COLUMNS).where(classes.c.room == bindparam("room"))


def _load(tx: Connection, query: Executable, **values: str) -> list[Person]:
    found: dict[int, Person] = {}
    for row in tx.execute(query, values):
        if row.id not in found:
            found[row.id] = Person(
                id=row.id,
                address=Address(channel=row.channel, chat=row.account),
                name=row.name,
                asked_for_name=row.asked_for_name,
                named_by_teacher=row.named_by_teacher,
                language=row.language,
                language_is_chosen=row.language_is_chosen,
                own_grade=row.grade,
                is_teacher=row.is_teacher,
                is_safeguarding=row.is_safeguarding,
                attends=[],
                teaches=[],
            )
        if row.class_id is not None:
            person = found[row.id]
            (person.teaches if row.teaches else person.attends).append(SchoolClass.in_row(row))
    return list(found.values())


def find_sender(tx: Connection, message: Incoming) -> Person | None:
    """None until `register` has recorded all that this message says of her."""
    for person in _load(tx, _BY_ACCOUNT, channel=message.address.channel, account=message.user):
        if person.is_teacher or not message.as_teacher:
            return person
    return None


def register(tx: Connection, message: Incoming) -> Person:
    account = {"channel": message.address.channel, "account": message.user}
    name = tidy_name(message.display_name or message.user)
    tx.execute(upsert(tx, people).values(**account, name=name).on_conflict_do_nothing())
    if message.as_teacher:
        tx.execute(update(people).filter_by(**account).values(is_teacher=True))
    return _load(tx, _BY_ACCOUNT, **account)[0]


def change(tx: Connection, person: Person, **values: object) -> None:
    tx.execute(update(people).where(people.c.id == person.id).values(values))


def note_language(tx: Connection, person: Person, language: Language) -> None:
    """The language that she last wrote in, unless she has chosen one."""
    unchosen = update(people).where(people.c.id == person.id, ~people.c.language_is_chosen)
    tx.execute(unchosen.values(language=language))


def with_ids(tx: Connection, ids: Collection[int]) -> list[Person]:
    return _load(tx, _select(people.c.id.in_(ids)))


def pupils_of(tx: Connection, class_ids: Collection[int]) -> list[Person]:
    return _load(tx, _select(people.c.id.in_(members(class_ids, teaches=False))))


def teachers_of(tx: Connection, class_ids: Collection[int]) -> list[Person]:
    return _load(tx, _select(people.c.id.in_(members(class_ids, teaches=True))))


def staff(tx: Connection) -> list[Person]:
    return _load(tx, _select(people.c.is_teacher | people.c.is_safeguarding))


def names_in(tx: Connection, class_ids: Collection[int]) -> list[str]:
    members = select(people.c.name).join(memberships).where(memberships.c.class_id.in_(class_ids))
    return list(tx.scalars(members))


def all_classes(tx: Connection, *conditions: ColumnElement[bool]) -> list[SchoolClass]:
    rows = tx.execute(select(*CLASS_COLUMNS).where(*conditions).order_by(classes.c.id))
    return [SchoolClass.in_row(row) for row in rows]


def class_meeting_at(tx: Connection, message: Incoming) -> SchoolClass | None:
    """The class whose channel or group the message was written in."""
    if message.private:
        return None
    row = tx.execute(_BY_ROOM, {"room": message.address.chat_key}).first()
    return SchoolClass.in_row(row) if row else None


def change_class(tx: Connection, school_class: SchoolClass, **values: object) -> None:
    tx.execute(update(classes).where(classes.c.id == school_class.id).values(values))


def tidy_name(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME_CHARACTERS]


def members(class_ids: Collection[int], *, teaches: bool) -> Select[int]:
    rows = memberships.alias()
    return select(rows.c.person_id).where(rows.c.class_id.in_(class_ids), rows.c.teaches == teaches)
