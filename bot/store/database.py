"""Connections and transactions. Queries are plain functions of a `Connection`."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from bot.settings import Settings
from bot.store.group_commit import WaitingWrites
from bot.store.schema import migrate, revisions, stored_revision
from model.errors import MenoError

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[Connection, P], T]

_SQLITE_PRAGMAS = (
    "journal_mode = WAL",
    # A message is on the disk before the platform is told that it arrived.
    "synchronous = FULL",
    "foreign_keys = ON",
    # Deleted words are overwritten, so that /forget leaves none in the file.
    "secure_delete = ON",
)
_THREADS = 4
_SQLITE_FIX = "Check that the disk is not full and that MENO_HOME is writable."
_POSTGRES_FIX = "Check MENO_DATABASE_URL."


class StoreError(MenoError):
    """The database cannot be used now. The transaction was rolled back."""


class Database:
    def __init__(self, engine: Engine, fix: str = _SQLITE_FIX) -> None:
        self.engine = engine
        self._fix = fix
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._readers = ThreadPoolExecutor(_THREADS, "store-read")
        self._writers = ThreadPoolExecutor(1 if self.is_sqlite else _THREADS, "store-write")
        self._waiting = WaitingWrites()

    @classmethod
    @contextmanager
    def open(cls, settings: Settings) -> Iterator[Self]:
        url = settings.database_url
        if url:
            database = cls(postgres_engine(url.get_secret_value()), _POSTGRES_FIX)
        else:
            database = cls(sqlite_engine(_home_file(settings)))
        try:
            database.upgrade()
            yield database
        finally:
            database.close()

    def upgrade(self) -> None:
        try:
            with self.reading() as tx:
                if stored_revision(tx) == revisions()[-1]:
                    return
            with self.writing() as tx:
                migrate(tx)
        except DatabaseError as error:
            # An unknown option in the address, a read-only server, or a role without rights.
            raise self._unusable(error) from error

    def close(self) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self.engine.connect() as tx:
            yield tx

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For several reads that must see one moment."""
        with self.reading() as tx:
            tx.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield tx

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._explained(), self.engine.begin() as tx:
            if self.is_sqlite:
                # A reader that turns writer fails at once if another process wrote meanwhile.
                tx.exec_driver_sql("BEGIN IMMEDIATE")
            yield tx

    async def read(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            with self.reading() as tx:
                return query(tx, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    async def look_up(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As `read`, for a few rows found by an index.

        SQLite never makes a reader wait, and finds them sooner than a thread could be woken.
        """
        if not self.is_sqlite:
            return await self.read(query, *args, **kwargs)
        with self.reading() as tx:
            return query(tx, *args, **kwargs)

    async def write(self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Returns once it is committed. If it raises, nothing of it is kept."""
        if self.is_sqlite:
            done = self._waiting.add(lambda tx: query(tx, *args, **kwargs))
            self._writers.submit(self._waiting.commit, self.writing)
            return await asyncio.wrap_future(done)

        def run() -> T:
            with self.writing() as tx:
                return query(tx, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._writers, run)

    async def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which still holds the words of deleted rows."""
        if self.is_sqlite:
            await self.read(lambda tx: tx.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            # Its other subclasses are faults in a query, not in the database.
            if type(error) is not DatabaseError and not isinstance(error, OperationalError):
                raise
            raise self._unusable(error) from error

    def _unusable(self, error: DatabaseError) -> StoreError:
        name = self.engine.url.database if self.is_sqlite else "PostgreSQL"
        return StoreError(f"Cannot use {name}: {str(error.orig).splitlines()[0]}. {self._fix}")


def upsert(tx: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert with `on_conflict_do_...`, which both databases spell alike."""
    return sqlite.insert(table) if tx.dialect.name == "sqlite" else postgresql.insert(table)


def sqlite_engine(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def postgres_engine(url: str) -> Engine:
    try:
        return create_engine(
            make_url(url).set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            pool_size=2 * _THREADS,
            connect_args={"connect_timeout": 5},
        )
    except ImportError:
        raise MenoError("PostgreSQL needs an extra: pip install '.[postgres]'.") from None
    except (ArgumentError, ValueError):
        raise MenoError(
            "MENO_DATABASE_URL is not valid. Write it as postgresql://USER:PASSWORD@HOST:5432/NAME."
        ) from None


def _home_file(settings: Settings) -> Path:
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = settings.home / "meno.db"
        # Touching an open database would drop this process's locks on it.
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StoreError(
            f"Cannot use {settings.home}: {error.strerror}. Set MENO_HOME to a writable folder."
        ) from None
    return path
