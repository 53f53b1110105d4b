"""The model's hidden working on a problem, written in the background between turns."""

import asyncio
from hashlib import sha256

from cachetools import LRUCache

from model.errors import ModelError, ModelUnavailable
from model.serving.client import ChatModel, Messages

MAX_TOKENS = 200


class Workings:
    """Pupils with the same problem share one. A lesson stores its own as soon as it is done."""

    def __init__(self) -> None:
        self._running: dict[bytes, asyncio.Task[None]] = {}
        self._done: LRUCache[bytes, str] = LRUCache(maxsize=1024)

    def finished(self, problem: str) -> str | None:
        return self._done.get(_digest(problem))

    def begin(self, problem: str, model: ChatModel, messages: Messages) -> None:
        name = _digest(problem)
        if name not in self._running and name not in self._done:
            self._running[name] = asyncio.create_task(self._write(name, model, messages))

    async def wait(self, problem: str, seconds: float | None = None) -> None:
        if task := self._running.get(_digest(problem)):
            await asyncio.wait([task], timeout=seconds)

    async def _write(self, name: bytes, model: ChatModel, messages: Messages) -> None:
        try:
            self._done[name] = await model.complete(messages, max_tokens=MAX_TOKENS)
        except ModelError:
            self._done[name] = ""
        except ModelUnavailable:
            pass  # The lesson's next turn begins it again.
        finally:
            del self._running[name]


def _digest(problem: str) -> bytes:
    return sha256(problem.encode(errors="replace")).digest()
