"""A platform's fake, with a thread and an event loop of its own, so that Meno cannot stall it."""

import asyncio
import time

import aiohttp
from aiohttp import web

from tests.fakes.own_loop import OwnLoop


class Loopback(OwnLoop):
    def __init__(self, meno_url, speed=1):
        self.meno_url, self.speed = meno_url, speed
        self.refused = []
        # The name of each API method called, in order.
        self.calls = []
        # How long Meno took over each delivery that it answered, in seconds.
        self.ack_seconds = []
        # The deliveries that the platform gave up waiting on, and counted as failures.
        self.unanswered = 0
        self.is_down = False
        self._flood_seconds = self._flood_until = 0
        self._last_delivery = {}

    def throttle(self, seconds):
        self._flood_seconds = seconds

    def flood_wait(self):
        """The seconds for which sends are still refused."""
        if self._flood_seconds:
            self._flood_until, self._flood_seconds = time.monotonic() + self._flood_seconds, 0
        return max(0, self._flood_until - time.monotonic())

    async def inside(self, work):
        """Await a coroutine on the fake's loop."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    async def in_turn(self, user, deliver):
        """Start `deliver(arrived)` once her last message has set its own `arrived`."""

        async def start():
            before, arrived = self._last_delivery.get(user), asyncio.Event()
            self._last_delivery[user] = arrived

            async def wait_and_deliver():
                if before:
                    await before.wait()
                try:
                    await deliver(arrived)
                finally:
                    arrived.set()

            self.spawn(wait_and_deliver())

        await self.inside(start())

    def spawn(self, work):
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def settled(self):
        """Wait until every delivery that has been started is over."""

        async def wait():
            while self._tasks:
                await asyncio.gather(*self._tasks)

        await self.inside(wait())

    async def _start(self):
        async def handle(request):
            if self.is_down:
                return web.Response(status=503, text="<h1>Unavailable</h1>")
            return await self.handle(request)

        app = web.Application(client_max_size=50_000_000)
        app.router.add_route("*", "/{path:.*}", handle)
        self._tasks = set()
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        connector = aiohttp.TCPConnector(limit=0, force_close=True)
        self.http = aiohttp.ClientSession(connector=connector)

    async def _stop(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.http.close()
        await self._runner.cleanup()
