from sqlalchemy import Connection

from bot.school.command import Command
from bot.school.people import Person

COMMANDS: tuple[Command, ...] = ()


def standard_for(tx: Connection, pupil: Person) -> str | None:
    return None
