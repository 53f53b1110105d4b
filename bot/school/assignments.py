from sqlalchemy import Connection

from agents.turn import Lock
from bot.school.command import Command
from bot.school.people import Person

COMMANDS: tuple[Command, ...] = ()


def locks_for(tx: Connection, person: Person) -> list[Lock]:
    return []
