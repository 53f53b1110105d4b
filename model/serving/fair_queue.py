"""Turns at the model, shared out so that one pupil's flood or a batch job cannot starve a class."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

# Whose calls these are: delivery sets it to the pupil, and a batch job is one caller.
caller: ContextVar[str] = ContextVar("caller", default="")


class FairQueue:
    """At most `slots` calls run at once; callers that wait are served round-robin."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._lines: dict[str, deque[asyncio.Future[None]]] = {}

    @property
    def waiting(self) -> int:
        return sum(not place.done() for line in self._lines.values() for place in line)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        if self._free:
            self._free -= 1
        else:
            await self._wait()
        try:
            yield
        finally:
            self._hand_on()

    async def _wait(self) -> None:
        place = asyncio.get_running_loop().create_future()
        self._lines.setdefault(caller.get(), deque()).append(place)
        try:
            await place
        except asyncio.CancelledError:
            if not place.cancelled():  # the slot came in the same instant as the cancellation
                self._hand_on()
            raise

    def _hand_on(self) -> None:
        while self._lines:
            name = next(iter(self._lines))
            line = self._lines.pop(name)
            place = line.popleft()
            if line:
                self._lines[name] = line  # to the back of the round
            if not place.done():
                place.set_result(None)
                return
        self._free += 1
