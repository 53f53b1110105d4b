"""Storing updates, whether they were fetched or pushed."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from telegram import Bot, Update, User

from bot.channels.telegram.polls import Polls
from bot.channels.telegram.updates import Translator
from bot.delivery.post import Post
from bot.store.database import StoreError

log = logging.getLogger(__name__)

RawUpdate = dict[str, Any]


class Intake:
    def __init__(
        self, post: Post, bot: Bot, me: User, polls: Polls, tasks: asyncio.TaskGroup
    ) -> None:
        self._post = post
        self._bot = bot
        self._translator = Translator(me)
        self._polls = polls
        self._tasks = tasks

    async def accept(self, updates: Sequence[RawUpdate]) -> None:
        """Once this returns they may be confirmed. One that cannot be read is passed over."""
        messages, presses = [], []
        for raw in updates:
            try:
                update = Update.de_json(raw, self._bot)
                if update.callback_query:
                    presses.append(update.callback_query.id)
                vote = update.poll_answer
                message = (
                    await self._polls.incoming(vote) if vote else self._translator.incoming(update)
                )
                if message:
                    messages.append(message)
            except StoreError:
                raise
            except Exception:
                log.warning("An update from Telegram could not be read", exc_info=True)
        if messages:
            await self._post.accept(*messages)
        for press in presses:
            self._tasks.create_task(self._stop_spinner(press))

    async def _stop_spinner(self, press: str) -> None:
        # Nothing here is worth ending the task group, and polling with it.
        with suppress(Exception):
            await self._bot.answer_callback_query(press)


def is_update(raw: object) -> bool:
    return isinstance(raw, dict) and isinstance(raw.get("update_id"), int)
