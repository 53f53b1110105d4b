"""`meno serve`: the channels, a dispatcher and the HTTP server, in one process."""

import asyncio
import gc
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from importlib import import_module

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import Connection, select

from bot import metrics
from bot.channels.configured import configured_channels
from bot.delivery.dispatch import LocalDispatcher, do_chores
from bot.delivery.post import Post
from bot.services import Services, open_services, warm_up
from bot.settings import Settings
from bot.store import inbox, outbox
from bot.store.database import StoreError
from bot.store.sole_use import sole_use
from model.errors import MenoError

log = logging.getLogger(__name__)

# uvloop accepts one connection from each socket in a pass of the loop. While turns keep the loop
# busy, webhooks on a single socket would queue past their platform's deadline.
ACCEPTS_AT_ONCE = 16


async def serve(settings: Settings) -> None:
    """Run until cancelled."""
    with _listening(settings) as listener:
        # The terminal leaves this until an equation comes; here a whole class would wait for it.
        import_module("sympy")
        async with open_services(settings) as services, running(services, listener):
            # What is loaded by now stays for good, so the collector need never walk it again.
            gc.freeze()
            log.info(
                "Serving %s on port %d", ", ".join(services.channels) or "no channel", settings.port
            )
            await asyncio.Event().wait()


@asynccontextmanager
async def running(services: Services, listener: socket.socket) -> AsyncIterator[Post]:
    post = Post(services)
    services.channels.update({channel.name: channel for channel in configured_channels(post)})
    async with AsyncExitStack() as stack:
        url = services.settings.database_url
        if url:
            from bot.delivery.workers import SharedDispatcher

            dispatch = SharedDispatcher(post, url.get_secret_value()).run
        else:
            fix = "For several workers, set MENO_DATABASE_URL to PostgreSQL."
            stack.enter_context(sole_use(services.settings.home, fix))
            dispatch = LocalDispatcher(post).run
        await asyncio.to_thread(warm_up, services.toolkit)
        for channel in services.channels.values():
            await stack.enter_async_context(channel.running())
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        for work in (dispatch(), do_chores(post)):
            stack.callback(tasks.create_task(work).cancel)
        http = _HttpServer(_http_config(services))
        tasks.create_task(http.serve([listener.dup() for _ in range(ACCEPTS_AT_ONCE)]))
        stack.callback(setattr, http, "should_exit", True)
        yield post


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals stop the whole of `serve`, not the HTTP server alone."""
        yield


def _http_config(services: Services) -> uvicorn.Config:
    app = FastAPI(openapi_url=None)

    @app.exception_handler(StoreError)
    async def not_stored(request: Request, error: StoreError) -> Response:
        # The platform takes this as "not delivered", and sends the message again.
        log.error("%s", error)
        return PlainTextResponse("The database is not available.", 503)

    @app.get("/healthz")
    async def health() -> Response:
        await services.database.read(lambda tx: tx.scalar(select(1)))
        return PlainTextResponse("ok")

    @app.get("/metrics")
    async def report() -> Response:
        await services.database.read(_count_queues)
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    for channel in services.channels.values():
        if routes := channel.routes():
            app.include_router(routes)
    return uvicorn.Config(
        app, lifespan="off", log_config=None, access_log=False, timeout_graceful_shutdown=3
    )


def _count_queues(tx: Connection) -> None:
    for stage, count in inbox.count_by_stage(tx).items():
        metrics.inbox.labels(stage).set(count)
    metrics.outbox.labels("waiting").set(outbox.count(tx, set_aside=False))
    metrics.outbox.labels("set aside").set(outbox.count(tx, set_aside=True))


def _listening(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        raise MenoError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Change MENO_HOST or MENO_PORT."
        ) from None
