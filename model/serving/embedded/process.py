"""The parent's side of the embedded server: start it, wait for it, and start it again."""

from __future__ import annotations

import asyncio
import json
import secrets
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from model.errors import ModelUnavailable
from model.serving.config import Endpoint, ModelConfig, in_words

if TYPE_CHECKING:
    from prompts import Language

SLOTS = 4
# A start that failed is not tried again for every call that comes in meanwhile.
_REST_SECONDS = 10


class EmbeddedServer:
    def __init__(self, config: ModelConfig, notify: Callable[[str], None]) -> None:
        self._config = config
        self._notify = notify
        self._failed_at = 0.0
        self._start()

    async def endpoint(self) -> Endpoint:
        if self._started.done():
            failed = isinstance(self._started.result(), str)
            rested = time.monotonic() - self._failed_at > _REST_SECONDS
            if rested if failed else self._child.poll() is not None:
                self._stop()
                self._start()
        outcome = await asyncio.shield(self._started)
        if isinstance(outcome, str):
            raise ModelUnavailable(outcome)
        return outcome

    async def aclose(self) -> None:
        self._child.kill()
        await asyncio.wait([self._started])
        await asyncio.to_thread(self._stop)

    def _start(self) -> None:
        key = secrets.token_urlsafe(32)
        order = {
            "name": self._config.name,
            "adapter": self._config.adapter,
            "hub_url": self._config.hub_url,
            "slots": self._config.slots or SLOTS,
            "key": key,
        }
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "model.serving.embedded"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for the parent, and may only mean "stop this reply"
        )
        assert self._child.stdin
        with suppress(BrokenPipeError):
            self._child.stdin.write(json.dumps(order).encode() + b"\n")
        self._started = asyncio.create_task(self._follow(key))

    def _stop(self) -> None:
        with self._child:
            self._child.kill()

    async def _follow(self, key: str) -> Endpoint | str:
        """Where the server listens, or why it does not."""
        assert self._child.stdout
        failure = (
            "The embedded model stopped while starting, most likely for lack of memory. "
            "Set MENO_MODEL to a smaller model, or MENO_MODEL_URL to a server."
        )
        while line := await asyncio.to_thread(self._child.stdout.readline):
            match json.loads(line):
                case {"note": note}:
                    self._notify(note)
                case {"error": error}:
                    failure = error
                case {"ready": {"url": url, "model": model, "chinese": chinese} as ready}:
                    known: frozenset[Language] = frozenset(["en", "zh"] if chinese else ["en"])
                    languages = self._config.languages or known
                    self._notify(f"The model is {model}, which writes {in_words(languages)}.")
                    return Endpoint(url, key, model, None, languages, ready["reads_tools"])
        self._failed_at = time.monotonic()
        return failure
