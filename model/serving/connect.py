"""From settings to a chat model: the server at a URL, or the embedded one."""

import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field

from model.errors import ModelUnavailable
from model.serving.client import ChatModel
from prompts import Language

_REMOTE_SLOTS = 64


@dataclass(frozen=True)
class ModelConfig:
    url: str | None = None
    name: str | None = None
    key: str | None = field(default=None, repr=False)
    adapter: str | None = None
    languages: frozenset[Language] | None = None
    slots: int | None = None
    timeout: float = 120
    hub_url: str | None = None


def _to_stderr(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@asynccontextmanager
async def connect(
    config: ModelConfig, notify: Callable[[str], None] = _to_stderr
) -> AsyncIterator[ChatModel]:
    """Returns at once. The embedded server starts in the background, and calls wait for it."""
    from model.serving.wire import Endpoint, Wire

    _forbid_tracing()
    if not config.url:
        raise ModelUnavailable("No model server is set. Set MENO_MODEL_URL.")
    endpoint = Endpoint(config.url, config.key, config.name, config.adapter)
    async with aclosing(Wire(endpoint, config.timeout)) as wire:

        async def reach() -> Wire:
            return wire

        yield ChatModel(reach, slots=config.slots or _REMOTE_SLOTS, languages=config.languages)


def _forbid_tracing() -> None:
    """A variable left in the shell by other work must not send pupils' words to LangSmith."""
    import langsmith

    langsmith.configure(enabled=False)
    for retired in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):  # these make LangChain raise
        os.environ.pop(retired, None)
