"""Replying in the webhook's own response, for an account that may not push.

WeChat waits five seconds for a response and then delivers the message again, three times in all.
"""

import asyncio
import time
from dataclasses import dataclass

from fastapi import Request
from sqlalchemy import Connection

from bot.channels.wechat.pages import Backlog, backlog_of, take_page
from bot.messages import Incoming
from bot.school import commands, people
from bot.store.database import Database
from bot.store.wechat import Delivery
from prompts import detect_language, phrase

ATTEMPTS = 3
WINDOW_SECONDS = 5.0
# As shares of that window. The gap before its end is for the commit and the way back.
_STOP_WAITING, _TOO_LATE, _GIVEN_UP = 0.8, 0.9, 1.2


@dataclass(frozen=True)
class Window:
    """The time for which WeChat listens for the response to one request."""

    request: Request
    opened: float

    @property
    def used(self) -> float:
        return (time.monotonic() - self.opened) / WINDOW_SECONDS

    async def pause(self) -> None:
        """The reply may be committed by another worker, so the store is asked: often at first."""
        await asyncio.sleep(WINDOW_SECONDS * min(0.004 + self.used / 5, 0.05))


async def passive_reply(
    database: Database, message: Incoming, delivery: Delivery, window: Window
) -> str | None:
    """None if there is nothing to say."""
    if delivery.page:
        return delivery.page
    is_last_chance = delivery.attempt >= ATTEMPTS
    while window.used < _TOO_LATE:
        backlog = await database.read(backlog_of, message.address)
        if await window.request.is_disconnected():
            return None
        out_of_time = window.used > _STOP_WAITING
        if _is_ready(backlog, message, out_of_time) or (out_of_time and is_last_chance):
            page = await database.write(_take_in_time, message, window)
            if page or not backlog:
                return page
        if out_of_time:
            break
        await window.pause()
    # Silence makes WeChat try again, which gives the model five seconds more.
    while not is_last_chance and window.used < _GIVEN_UP:
        if await window.request.is_disconnected():
            return None
        await window.pause()
    return await database.read(_ask_to_fetch, message)


def _is_ready(backlog: Backlog, message: Incoming, out_of_time: bool) -> bool:
    if backlog.urgent or not backlog:
        return True
    # Older replies wait a little for the answer to this message, to share a page with it.
    is_complete = out_of_time or message.id not in backlog.unanswered
    return bool(backlog.replies) and is_complete and not backlog.unscreened


def _take_in_time(tx: Connection, message: Incoming, window: Window) -> str | None:
    """The transaction may have waited its turn for longer than WeChat listens."""
    return take_page(tx, message) if window.used < _TOO_LATE else None


def _ask_to_fetch(tx: Connection, message: Incoming) -> str:
    person = people.find_sender(tx, message)
    language = (
        commands.language_of(message, person)
        if person
        else detect_language(message.text, message.language_hint)
    )
    return phrase("wechat.still_working", language)
