"""Keeping sends within a platform's rate limits."""

import asyncio
import time


class Pace:
    """One send every `seconds` for each key, after a first `burst`. Idle keys take no memory."""

    def __init__(self, seconds: float, burst: int = 1) -> None:
        self.seconds = seconds
        self._credit = seconds * (burst - 1)
        # When each key will have paid off all its sends.
        self._clear_at: dict[str, float] = {}
        self._tidy_at_size = 64

    def delay(self, key: str = "") -> float:
        """The seconds until a send may go; for a preview, which is skipped and does not wait."""
        return max(0.0, self._clear_at.get(key, 0.0) - self._credit - time.monotonic())

    async def wait(self, key: str = "") -> None:
        """Take the next place in the key's line, and wait for it."""
        delay = self.delay(key)
        self._set(key, max(self._clear_at.get(key, 0.0), time.monotonic()) + self.seconds)
        if delay:
            await asyncio.sleep(delay)

    def pause(self, key: str, seconds: float) -> None:
        """The platform has asked for this long without a send."""
        resume = time.monotonic() + seconds + self._credit
        self._set(key, max(self._clear_at.get(key, 0.0), resume))

    def __len__(self) -> int:
        return len(self._clear_at)

    def _set(self, key: str, clear_at: float) -> None:
        self._clear_at[key] = clear_at
        if len(self._clear_at) >= self._tidy_at_size:
            now = time.monotonic()
            self._clear_at = {each: at for each, at in self._clear_at.items() if at > now}
            self._tidy_at_size = 2 * len(self._clear_at) + 64
