"""The command menu, from the declarations: each person sees what she may use."""

from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from sqlalchemy import Connection, select
from telegram import (
    Bot,
    BotCommand,
    BotCommandScope,
    BotCommandScopeAllGroupChats,
    BotCommandScopeChat,
)
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.channels.markup import parse, text_of
from bot.channels.telegram.updates import NAME
from bot.delivery.dispatch import every
from bot.school.command import Command, Role
from bot.school.commands import COMMANDS
from bot.store.database import Database, StoreError
from bot.store.tables.school import people
from prompts import LANGUAGES, Language, phrase

REFRESH_SECONDS = 30
MAX_DESCRIPTION_CHARACTERS = 256

_PUPILS = frozenset({Role.ANYONE, Role.PUPIL})


class Menus:
    def __init__(self, bot: Bot, database: Database) -> None:
        self._bot = bot
        self._database = database
        self._has_defaults = False
        # By account, the roles that her own menu was made for.
        self._staff: dict[str, frozenset[Role]] = {}

    async def keep_current(self) -> NoReturn:
        async def try_to_refresh() -> None:
            # Commands work without a menu, and the next round tries again.
            with suppress(TelegramError, StoreError):
                await self._refresh()

        await every(REFRESH_SECONDS, try_to_refresh)

    async def _refresh(self) -> None:
        if not self._has_defaults:
            await self._set(None, lambda command: command.role in _PUPILS)
            await self._set(
                BotCommandScopeAllGroupChats(),
                lambda command: command.role in _PUPILS and not command.private,
            )
            self._has_defaults = True
        wanted = dict.fromkeys(self._staff, _PUPILS) | await self._database.read(_staff_roles)
        for account, roles in wanted.items() - self._staff.items():
            await self._set_own(account, roles)

    async def _set_own(self, account: str, roles: frozenset[Role]) -> None:
        # She may have blocked the bot.
        with suppress(BadRequest, Forbidden):
            await self._set(BotCommandScopeChat(account), lambda command: command.role in roles)
        self._staff[account] = roles

    async def _set(self, scope: BotCommandScope | None, shows: Callable[[Command], bool]) -> None:
        for language in LANGUAGES:
            entries = [_entry(command, language) for command in COMMANDS if shows(command)]
            # English is also for all other languages.
            code = None if language == "en" else language
            await self._bot.set_my_commands(entries, scope, code)


def _entry(command: Command, language: Language) -> BotCommand:
    description = text_of(parse(phrase(command.help, language)))
    return BotCommand(command.name, description[:MAX_DESCRIPTION_CHARACTERS])


def _staff_roles(tx: Connection) -> dict[str, frozenset[Role]]:
    staff = select(people.c.account, people.c.is_teacher).where(
        people.c.channel == NAME, people.c.is_teacher | people.c.is_safeguarding
    )
    return {
        account: frozenset(Role) if teaches else _PUPILS | {Role.STAFF}
        for account, teaches in tx.execute(staff)
    }
