"""Running lanes in one process, and the clockwork that any dispatcher needs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from typing import NoReturn

from bot.delivery.lanes import TURNS_AT_ONCE, Lane
from bot.delivery.post import Post
from bot.digest.commands import each_morning
from bot.school import assignments, privacy, safeguarding
from bot.store.inbox import Stage

log = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5


async def every(seconds: float, chore: Callable[[], Awaitable[None]]) -> NoReturn:
    while True:
        try:
            await chore()
        except Exception:
            log.exception("A regular task failed, and will run again")
        await asyncio.sleep(seconds)


async def send_what_is_due(post: Post) -> None:
    """Alerts go first, so that a fault in another chore cannot hold them up."""
    for chore in (safeguarding.remind, assignments.chase, each_morning):
        await post.desk.commit(partial(chore, settings=post.services.settings))


async def do_chores(post: Post) -> None:
    """Each is safe to run in every worker at once."""
    await asyncio.gather(
        every(10, partial(send_what_is_due, post)),
        every(3600, partial(privacy.expire, post.services)),
    )


class LocalDispatcher:
    """A task for each lane that has work. Only one process may dispatch a database this way."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._running: dict[Lane, asyncio.Task[None]] = {}
        self._woken: set[Lane] = set()
        self._turns = asyncio.Semaphore(TURNS_AT_ONCE)

    async def run(self) -> None:
        self._post.desk.dispatch = self._wake
        try:
            await every(SWEEP_SECONDS, self._sweep)
        finally:
            # What was under way is still in the store, and the next start takes it up.
            self._post.desk.dispatch = lambda lane: None
            for task in self._running.values():
                task.cancel()
            await asyncio.gather(*self._running.values(), return_exceptions=True)

    def _wake(self, lane: Lane) -> None:
        self._woken.add(lane)
        if lane not in self._running:
            self._running[lane] = asyncio.create_task(self._work(lane))

    async def _sweep(self) -> None:
        for lane in await self._post.due_lanes():
            if lane not in self._running:
                self._wake(lane)

    async def _work(self, lane: Lane) -> None:
        try:
            async with self._turns if lane.work == Stage.ANSWER else nullcontext():
                while lane in self._woken:
                    self._woken.remove(lane)
                    await self._post.drain(lane)
        except Exception:
            log.exception("Delivery failed, and will be tried again")
            await asyncio.sleep(2)
        finally:
            del self._running[lane]
