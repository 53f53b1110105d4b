"""What `meno doctor` examines. One part's failure does not hide the next one's."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Awaitable
from contextlib import ExitStack
from typing import NamedTuple

from sqlalchemy import Connection

from agents.turn import Toolkit
from bot.channels.channel import Platform
from bot.channels.configured import configured_channels
from bot.delivery.post import Post
from bot.school import safeguarding
from bot.services import Services, open_toolkit
from bot.settings import Settings, unknown_settings
from bot.store import inbox, outbox
from bot.store.database import Database
from bot.store.inbox import Stage
from model.errors import MenoError

MIN_FREE_BYTES = 100_000_000


class Finding(NamedTuple):
    part: str
    passed: bool
    detail: str


async def run_checks(settings: Settings) -> AsyncIterator[Finding]:
    yield await _examine("settings", asyncio.to_thread(_check_spelling))
    async with open_toolkit(settings) as toolkit:
        yield await _examine("model", toolkit.model.check())
        yield await _examine("encoders", asyncio.to_thread(_check_encoders, toolkit))
        with ExitStack() as stack:
            try:
                database = stack.enter_context(Database.open(settings))
            except MenoError as error:
                yield Finding("database", False, str(error))
                return
            yield await _examine("database", database.write(_check_store, settings))
            channels = configured_channels(Post(Services(settings, database, toolkit)))
            for channel in channels:
                yield await _examine(channel.name, channel.check())
            served = [channel.name for channel in channels if isinstance(channel, Platform)]
            yield await _examine(
                "safeguarding", database.read(safeguarding.check, settings, served)
            )


async def _examine(part: str, check: Awaitable[str]) -> Finding:
    try:
        return Finding(part, True, await check)
    except MenoError as error:
        return Finding(part, False, str(error))


def _check_spelling() -> str:
    for name, meant in unknown_settings():
        raise MenoError(f"{name} is not a setting. Did you mean {meant}?")
    return "valid"


def _check_encoders(toolkit: Toolkit) -> str:
    toolkit.embedder.load()
    toolkit.reranker.load()
    toolkit.verifier.load()
    return f"{toolkit.embedder.name}, {toolkit.reranker.name} and {toolkit.verifier.name}"


def _check_store(tx: Connection, settings: Settings) -> str:
    if not settings.database_url and shutil.disk_usage(settings.home).free < MIN_FREE_BYTES:
        raise MenoError(f"The disk of {settings.home} is nearly full. Free some space.")
    waiting = inbox.count_by_stage(tx)
    set_aside = waiting.pop(Stage.SET_ASIDE) + outbox.count(tx, set_aside=True)
    place = "PostgreSQL" if settings.database_url else f"SQLite in {settings.home}"
    return f"{place}; {sum(waiting.values())} messages waiting, {set_aside} set aside"
