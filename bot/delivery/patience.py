"""Seeing a step through, where taking it up again would show someone a message twice."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.store.database import StoreError

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
# Well within the ten seconds that Docker allows between its stop and its kill.
GRACE_SECONDS = 3.0


async def until_stored(write: Callable[[], Awaitable[None]]) -> None:
    """Outwait a full disk or a lost database, to record what has been done already."""
    is_logged = False
    while True:
        try:
            return await write()
        except StoreError as error:
            if not is_logged:
                log.error("%s", error)
            is_logged = True
        await asyncio.sleep(RETRY_SECONDS)


async def despite_a_stop(step: Awaitable[None]) -> None:
    """When the server is told to stop, the step has a little longer to finish."""
    task = asyncio.ensure_future(step)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        with suppress(Exception):
            await asyncio.wait_for(task, GRACE_SECONDS)
        raise
