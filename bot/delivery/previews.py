"""The typing status and the growing reply, shown beside a turn without holding it up."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any, Self

from bot.channels.channel import Platform, TryLater
from bot.delivery.desk import Desk
from bot.store import inbox, outbox
from bot.store.inbox import Pending

log = logging.getLogger(__name__)

# A reply that is ready sooner needs neither.
FIRST_SECONDS = 0.25
# Platforms allow a chat about one message a second, and show "typing" for five.
PREVIEW_SECONDS = 1.0
TYPING_SECONDS = 4.0
# For three rounds of the event loop.
BUSY_SECONDS = 0.005


class Previews:
    def __init__(self, desk: Desk, platform: Platform[Any], item: Pending) -> None:
        self._database = desk.services.database
        self._platform = platform
        self._item = item
        self._unshown = ""
        self._over = asyncio.Event()
        # The message that shows the preview. It is recorded, so that a restart overwrites it.
        self.draft = item.draft

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._keep_showing())
        return self

    async def __aexit__(self, *error: object) -> None:
        # Not cancelled: a preview on its way must land, and be recorded, before the reply.
        self._over.set()
        await self._task

    async def show(self, text: str) -> None:
        self._unshown = text

    async def _keep_showing(self) -> None:
        wait, typing_due = FIRST_SECONDS, 0.0
        while not await self._ends_within(wait):
            wait = FIRST_SECONDS
            if await _is_busy():
                continue
            try:
                if self._unshown and await self._may_preview():
                    await self._preview()
                    wait = PREVIEW_SECONDS
                elif time.monotonic() > typing_due and not self._item.told_of_outage:
                    typing_due = time.monotonic() + TYPING_SECONDS
                    await self._platform.show_typing(self._item.message.address)
            except TryLater as busy:
                wait = busy.seconds
            except Exception:
                log.warning("Previews stop for this turn", exc_info=True)
                return

    async def _may_preview(self) -> bool:
        """A preview must not get ahead of an earlier reply."""
        chat_key = self._item.message.address.chat_key
        return bool(self.draft) or not await self._database.look_up(outbox.unsent, chat_key)

    async def _preview(self) -> None:
        text, self._unshown = self._unshown, ""
        item = self._item
        draft = await self._platform.preview(item.message.address, item.id, text, self.draft)
        if draft and draft != self.draft:
            self.draft = draft
            await self._database.write(inbox.change, item, draft=draft)

    async def _ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._over.wait()
        return self._over.is_set()


async def _is_busy() -> bool:
    """Whether this process is what holds replies up, so that a preview would only add to it."""
    started = time.monotonic()
    for _ in range(3):
        await asyncio.sleep(0)
    return time.monotonic() - started > BUSY_SECONDS
