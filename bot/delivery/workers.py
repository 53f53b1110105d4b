"""Running lanes in several processes on PostgreSQL, with Procrastinate.

A job only says "drain this lane": the inbox and outbox stay the one record of what is owed, so
a job that is lost or runs twice does no harm. Procrastinate supplies the lock on each lane, and
notices a worker that has died.
"""

import asyncio
from contextlib import suppress

from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager
from sqlalchemy import Connection, inspect

from bot.delivery.dispatch import every
from bot.delivery.lanes import TURNS_AT_ONCE, Lane
from bot.delivery.post import Post
from bot.store.inbox import Stage
from bot.store.schema import lock_schema

SWEEP_SECONDS = 1.0
HEARTBEAT_SECONDS = 1.0
DEAD_AFTER_SECONDS = 10.0
# Slow turns have workers of their own, so that they cannot hold up the screen or a send.
_TURNS, _QUICK = "turns", "quick"


class SharedDispatcher:
    def __init__(self, post: Post, url: str) -> None:
        self._post = post
        self._app = App(connector=PsycopgConnector(conninfo=url, min_size=1, max_size=4))
        self._task = self._app.task(name="drain")(self._drain)
        self._woken: asyncio.Queue[Lane] = asyncio.Queue()

    async def run(self) -> None:
        await self._post.services.database.write(_create_tables)
        self._post.desk.dispatch = self._woken.put_nowait
        async with self._app.open_async(), asyncio.TaskGroup() as tasks:
            tasks.create_task(every(SWEEP_SECONDS, self._sweep))
            # Each of these ends only when the database is lost, and starts again when it is back.
            tasks.create_task(every(1, self._defer_woken))
            tasks.create_task(every(1, lambda: self._work(_TURNS)))
            tasks.create_task(every(1, lambda: self._work(_QUICK)))

    async def _drain(self, lane: str) -> None:
        await self._post.drain(Lane.parse(lane))

    async def _work(self, queue: str) -> None:
        await self._app.run_worker_async(
            queues=[queue],
            concurrency=TURNS_AT_ONCE,
            delete_jobs="always",
            install_signal_handlers=False,
            shutdown_graceful_timeout=1,
            fetch_job_polling_interval=0.25,
            update_heartbeat_interval=HEARTBEAT_SECONDS,
            stalled_worker_timeout=DEAD_AFTER_SECONDS,
        )

    async def _defer_woken(self) -> None:
        while True:
            lane = await self._woken.get()
            name, queue = str(lane), _TURNS if lane.work == Stage.ANSWER else _QUICK
            with suppress(AlreadyEnqueued):
                job = self._task.configure(lock=name, queueing_lock=name, queue=queue)
                await job.defer_async(lane=name)

    async def _sweep(self) -> None:
        jobs = self._app.job_manager
        for job in await jobs.get_stalled_jobs(seconds_since_heartbeat=DEAD_AFTER_SECONDS):
            await jobs.finish_job(job, Status.ABORTED, delete_job=True)
        if self._woken.empty():
            taken = {lock["name"] for lock in await jobs.list_locks_async()}
            for lane in await self._post.due_lanes():
                if str(lane) not in taken:
                    self._woken.put_nowait(lane)


def _create_tables(tx: Connection) -> None:
    lock_schema(tx)
    if not inspect(tx).has_table("procrastinate_jobs"):
        tx.exec_driver_sql(SchemaManager.get_schema(), execution_options={"no_parameters": True})
