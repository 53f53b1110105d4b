"""`meno serve` inside the test's own event loop, on a free port."""

import asyncio
import inspect
import socket
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot import server
from bot.delivery.post import Post
from bot.services import Services
from bot.store.database import Database


@dataclass
class Served:
    url: str
    post: Post


@asynccontextmanager
async def serving(settings, toolkit, port=0):
    with Database.open(settings) as database, socket.create_server(("127.0.0.1", port)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with server.running(Services(settings, database, toolkit), listener) as post:
            yield Served(url, post)


async def until(condition, seconds=30):
    """Wait for `condition()`, plain or async, to give something true, and return that."""
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.02)
