"""Replying in the webhook's own response, for an account that may not push.

WeChat waits five seconds for a response and then delivers the message again, three times in all.
"""

import asyncio
import time
from dataclasses import dataclass

from fastapi import Request
from sqlalchemy import Connection

from bot.channels.wechat.pages import Backlog, Taken, backlog_of, put_back, take_page
from bot.messages import Incoming
from bot.school import commands, people
from bot.store.database import Database
from bot.store.wechat import Delivery
from prompts import detect_language, phrase

ATTEMPTS = 3
WINDOW_SECONDS = 5.0
# As shares of that window. A busy worker sees a request late and answers it late, so the last
# attempt, which has no retry behind it, stops early.
_STOP_WAITING, _STOP_WAITING_LAST, _TOO_LATE, _GIVEN_UP = 0.8, 0.5, 0.88, 1.2
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.005, 0.1


@dataclass(frozen=True)
class Window:
    """The time for which WeChat listens for the response to one request."""

    request: Request
    opened: float

    @property
    def used(self) -> float:
        return (time.monotonic() - self.opened) / WINDOW_SECONDS

    async def pause(self, until: float, *, expecting: bool = True) -> None:
        """Another worker may commit the reply, so the store is asked: often, while `expecting`."""
        share = _SHORTEST_PAUSE + self.used / 3 if expecting else _LONGEST_PAUSE
        await asyncio.sleep(WINDOW_SECONDS * min(share, _LONGEST_PAUSE, until - self.used))


async def passive_reply(
    database: Database, message: Incoming, delivery: Delivery, window: Window
) -> str | None:
    """None if there is nothing to say."""
    if delivery.page:
        return delivery.page
    is_last_chance = delivery.attempt >= ATTEMPTS
    is_new = delivery.attempt == 1 and not delivery.is_fetch
    patience = _STOP_WAITING_LAST if is_last_chance else _STOP_WAITING
    while True:
        backlog = await database.look_up(backlog_of, message.address)
        if await window.request.is_disconnected():
            return None
        out_of_time = window.used >= patience
        now_or_never = out_of_time and is_last_chance and backlog.replies
        if now_or_never or _is_ready(backlog, message, out_of_time):
            taken = await database.write(_take_in_time, message, window)
            if taken and await window.request.is_disconnected():
                await database.write(put_back, taken, delivery)
            if taken or not backlog:
                return taken.page if taken else None
        if out_of_time:
            break
        await window.pause(patience, expecting=is_new)
    if not is_last_chance:
        # Silence makes WeChat try again, which gives the model five seconds more.
        await asyncio.sleep(WINDOW_SECONDS * (_GIVEN_UP - window.used))
    return await database.look_up(ask_to_fetch, message)


def _is_ready(backlog: Backlog, message: Incoming, out_of_time: bool) -> bool:
    if backlog.urgent or not backlog:
        return True
    # Older replies wait a little for the answer to this message, to share a page with it.
    is_complete = out_of_time or message.id not in backlog.unanswered
    return bool(backlog.replies) and is_complete and not backlog.unscreened


def _take_in_time(tx: Connection, message: Incoming, window: Window) -> Taken | None:
    """The transaction may have waited its turn for longer than WeChat listens."""
    return take_page(tx, message) if window.used < _TOO_LATE else None


def ask_to_fetch(tx: Connection, message: Incoming) -> str:
    person = people.find_sender(tx, message)
    language = (
        commands.language_of(message, person)
        if person
        else detect_language(message.text, message.language_hint)
    )
    return phrase("wechat.still_working", language)
