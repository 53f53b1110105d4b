from sqlalchemy import Connection

from agents.safety import Concern
from bot.messages import Outgoing
from bot.school.command import Command, Request
from bot.settings import Settings

COMMANDS: tuple[Command, ...] = ()


def respond(tx: Connection, request: Request, concern: Concern) -> list[Outgoing]:
    return []


def remind(tx: Connection, settings: Settings) -> list[Outgoing]:
    return []


def check(tx: Connection, settings: Settings, served_channels: list[str]) -> str:
    return ""
