"""Long polling. Asking for the next offset confirms a batch, so that waits until it is stored."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import NoReturn

from cachetools import TTLCache
from telegram import Bot
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.channels.telegram.api import OUT_OF_REACH, UPDATE_KINDS, WRONG_TOKEN, says, seconds_to_wait
from bot.channels.telegram.intake import Intake, is_update
from model.errors import MenoError

log = logging.getLogger(__name__)

POLL_SECONDS = 25
FIRST_RETRY_SECONDS = 0.2
LONGEST_RETRY_SECONDS = 5.0
# After a quiet week ids start afresh, and an old offset could confirm updates that were never seen.
OFFSET_SECONDS = 3600
REPEAT_WARNING_SECONDS = 600


class Poller:
    def __init__(self, bot: Bot, intake: Intake) -> None:
        self._bot = bot
        self._intake = intake
        self._offset: int | None = None
        self._offset_expires = 0.0
        self._warned: TTLCache[str, bool] = TTLCache(16, REPEAT_WARNING_SECONDS)

    async def run(self) -> NoReturn:
        retry = FIRST_RETRY_SECONDS
        while True:
            try:
                await self._poll()
                retry = FIRST_RETRY_SECONDS
            except RetryAfter as flood:
                await asyncio.sleep(seconds_to_wait(flood))
            except Exception as error:
                await self._mend(error)
                await asyncio.sleep(retry)
                retry = min(2 * retry, LONGEST_RETRY_SECONDS)

    async def _poll(self) -> None:
        started = time.monotonic()
        offset = self._offset if started < self._offset_expires else None
        # `get_updates` would fail the whole batch, for ever, over one update that it cannot parse.
        batch = await self._bot.do_api_request(
            "getUpdates",
            {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": UPDATE_KINDS},
            read_timeout=POLL_SECONDS + 10,
        )
        if updates := [raw for raw in batch if is_update(raw)]:
            await self._intake.accept(updates)
            self._offset = max(raw["update_id"] for raw in updates) + 1
            self._offset_expires = time.monotonic() + OFFSET_SECONDS
        else:
            # A proxy that cuts polls short must not set this loop spinning.
            await asyncio.sleep(started + FIRST_RETRY_SECONDS - time.monotonic())

    async def _mend(self, error: Exception) -> None:
        match error:
            case Conflict() if says(error, "webhook"):
                trouble = "This bot had a webhook, which is being removed so that Meno can poll."
                with suppress(TelegramError):
                    await self._bot.delete_webhook()
            case Conflict():
                trouble = "Another process polls this bot. For several workers, use a webhook."
            case InvalidToken():
                trouble = WRONG_TOKEN
            case TelegramError():
                trouble = OUT_OF_REACH
            case MenoError():
                trouble = f"{error} Messages wait at Telegram meanwhile."
            case _:
                trouble = f"Polling Telegram failed with {type(error).__name__}, and goes on."
        if trouble not in self._warned:
            self._warned[trouble] = True
            log.warning("%s", trouble)
