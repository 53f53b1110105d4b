"""SQLite has one writer, and each commit waits for the disk. So writes that queue share one."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

T = TypeVar("T")
Write = Callable[[Connection], T]

# The first write of a group waits for the last.
MOST_IN_A_COMMIT = 64


class WaitingWrites:
    def __init__(self) -> None:
        self._queue: deque[tuple[Write[Any], Future[Any]]] = deque()

    def add(self, write: Write[T]) -> Future[T]:
        done: Future[T] = Future()
        self._queue.append((write, done))
        return done

    def commit(self, writing: Callable[[], AbstractContextManager[Connection]]) -> None:
        """Call it once for each `add`, from one thread. No result is told before the commit."""
        taken = [self._queue.popleft() for _ in range(min(len(self._queue), MOST_IN_A_COMMIT))]
        group = [(write, done) for write, done in taken if done.set_running_or_notify_cancel()]
        if not group:
            return
        try:
            with writing() as tx:
                reports = [_attempt(tx, write, done) for write, done in group]
        except Exception as error:
            reports = [partial(done.set_exception, error) for _, done in group]
        for report in reports:
            report()


def _attempt(tx: Connection, write: Write[T], done: Future[T]) -> Callable[[], None]:
    """A write that fails is undone alone. A database that fails ends the whole transaction."""
    tx.exec_driver_sql("SAVEPOINT write")
    try:
        return partial(done.set_result, write(tx))
    except OperationalError:
        raise
    except Exception as error:
        tx.exec_driver_sql("ROLLBACK TO write")
        return partial(done.set_exception, error)
