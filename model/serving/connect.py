"""From settings to a chat model: the server at a URL, or the embedded one."""

from __future__ import annotations

import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from typing import TYPE_CHECKING

from model.serving.config import Endpoint, ModelConfig
from model.serving.embedded.process import SLOTS, EmbeddedServer

if TYPE_CHECKING:
    from model.serving.client import ChatModel

__all__ = ["ModelConfig", "connect", "slots_of", "timeout_of"]

_REMOTE_SLOTS = 64
# One CPU reads a long prompt for minutes, in silence; a dead child is noticed without a timeout.
_EMBEDDED_TIMEOUT = 900


def _to_stderr(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@asynccontextmanager
async def connect(
    config: ModelConfig, notify: Callable[[str], None] = _to_stderr
) -> AsyncIterator[ChatModel]:
    """Does not wait for the model: the embedded one starts in the background, and calls wait."""
    async with AsyncExitStack() as stack:
        embedded = None
        if not config.url:
            embedded = await stack.enter_async_context(aclosing(EmbeddedServer(config, notify)))
        # Imported only now, so that the child loads its model meanwhile.
        from model.serving.client import ChatModel
        from model.serving.wire import Wire

        _forbid_tracing()
        remote = Endpoint(config.url or "", config.key, config.name, config.adapter)
        wires: dict[Endpoint, Wire] = {}

        async def reach() -> Wire:
            endpoint = await embedded.endpoint() if embedded else remote
            if endpoint not in wires:
                wires[endpoint] = Wire(endpoint, timeout_of(config))
                stack.push_async_callback(wires[endpoint].aclose)
            return wires[endpoint]

        yield ChatModel(reach, slots=slots_of(config), languages=config.languages)


def slots_of(config: ModelConfig) -> int:
    return config.slots or (_REMOTE_SLOTS if config.url else SLOTS)


def timeout_of(config: ModelConfig) -> float:
    return config.timeout if config.url else max(config.timeout, _EMBEDDED_TIMEOUT)


def _forbid_tracing() -> None:
    """A variable left in the shell by other work must not send pupils' words to LangSmith."""
    import langsmith

    langsmith.configure(enabled=False)
    for retired in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):  # these make LangChain raise
        os.environ.pop(retired, None)
