"""The ways in to a running Meno. Each takes a message, and gives the time of the reply's end."""

import asyncio
import json
import socket
import time
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from aiohttp import ClientError, ClientSession, ClientTimeout
from sqlalchemy import Connection

from bot.bench.platforms import Platforms
from bot.bench.school import School
from bot.store import inbox, outbox

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Interface:
    process: Process
    # From her account and her words.
    say: Callable[[str, str], Awaitable[float]]
    # A number goes in the braces.
    account: str = "{}"
    # The platform lets a chat have one message in this time.
    pace_seconds: float = 0.0


@asynccontextmanager
async def open_interfaces(
    names: Collection[str], school: School, platforms: Platforms, platforms_url: str
) -> AsyncIterator[dict[str, Interface]]:
    """Only the processes and channels that are asked for are started."""
    channels = {name: on for name, on in platforms.settings(platforms_url).items() if name in names}
    found = {}
    async with AsyncExitStack() as stack:
        if "terminal" in names:
            chat = await stack.enter_async_context(school.running("chat", "--json"))
            found["terminal"] = Interface(chat, partial(_type, school, chat))
        if channels:
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            settings = {name: value for each in channels.values() for name, value in each.items()}
            process = await stack.enter_async_context(
                school.running("serve", port=port, **settings)
            )
            http = ClientSession(f"http://127.0.0.1:{port}", timeout=ClientTimeout())
            server = _Server(school, process, await stack.enter_async_context(http), platforms)
            await server.until(server.is_healthy)
            found |= {
                "api": Interface(process, server.complete, "user {}"),
                "telegram": Interface(process, partial(server.deliver, "telegram"), "{}", 1.0),
                "slack": Interface(process, partial(server.deliver, "slack"), "U{}", 1.0),
                "wechat": Interface(process, partial(server.deliver, "wechat")),
            }
        yield found


async def _type(school: School, chat: Process, account: str, text: str) -> float:
    assert chat.stdin and chat.stdout
    chat.stdin.write(json.dumps({"user": account, "text": text}).encode() + b"\n")
    if not await chat.stdout.readline():
        raise school.failure("chat")
    return time.perf_counter()


class _Server:
    def __init__(
        self, school: School, process: Process, http: ClientSession, platforms: Platforms
    ) -> None:
        self._school, self._process, self._http, self._platforms = school, process, http, platforms
        self._chats: dict[str, list[object]] = {}

    async def until(self, is_so: Callable[[], Awaitable[bool]]) -> None:
        while not await is_so():
            if self._process.returncode is not None:
                raise self._school.failure("server")
            await asyncio.sleep(_POLL_SECONDS)

    async def is_healthy(self) -> bool:
        with suppress(ClientError):
            async with self._http.get("/healthz") as response:
                return response.ok
        return False

    async def complete(self, account: str, text: str) -> float:
        messages = self._chats.setdefault(account, [])
        messages.append({"role": "user", "content": text})
        async with self._http.post(
            "/v1/chat/completions",
            json={"messages": messages, "user": account.removeprefix("user ")},
            headers={"Authorization": f"Bearer {self._platforms.secret}"},
        ) as response:
            messages += [each["message"] for each in (await response.json()).get("choices", ())]
        return time.perf_counter()

    async def deliver(self, channel: str, account: str, text: str) -> float:
        async with self._http.post(**self._platforms.deliveries[channel](account, text)) as sent:
            if not sent.ok:
                raise self._school.failure(f"delivery to {channel}")
        await self.until(partial(self._school.database.read, self._is_over, channel, account))
        return self._platforms.last_reply_at

    def _is_over(self, tx: Connection, channel: str, account: str) -> bool:
        """Asked of the store, since a platform cannot tell a reply's last part from a preview."""
        waiting = inbox.pending(tx, f"{channel}:{account}::{account}")
        if any(item.told_of_outage for item in waiting):
            raise self._school.failure("model")
        # What WeChat's quota holds back has no time to be sent.
        unsent = outbox.unsent(tx, f"{channel}:{account}")
        return not waiting and all(each.not_before is None for each in unsent)
