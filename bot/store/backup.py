"""A backup is a SQLite file of every table and promoted adapter, whichever database is in use."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from shutil import copyfile

from sqlalchemy import Connection, Table, delete, func, insert, select, text

from bot.store import backup_adapters
from bot.store.database import Database, StoreError, sqlite_engine
from bot.store.schema import stored_revision
from bot.store.sole_use import sole_use
from bot.store.tables import metadata
from model.errors import MenoError
from model.serving.promoted import Promotions

_ROWS_AT_ONCE = 1000


def back_up(database: Database, path: Path, promotions: Promotions | None = None) -> int:
    """Returns the number of rows. The file appears whole or not at all."""
    if database.is_sqlite and path.exists() and path.samefile(str(database.engine.url.database)):
        raise MenoError(f"{path} is the live database. Name another file.")
    if not path.parent.is_dir():
        raise MenoError(f"There is no folder {path.parent}. Make it, or name another file.")
    with _scratch_file(path.parent) as scratch:
        fix = f"Check that there is room for {path}."
        with closing(Database(sqlite_engine(scratch), fix)) as copy:
            copy.upgrade()
            with database.snapshot() as source, copy.writing() as target:
                rows = _copy_tables(source, target)
                if promotions:
                    backup_adapters.pack(promotions, target)
        scratch.replace(path)
    return rows


def restore(
    database: Database, path: Path, promotions: Promotions | None = None, *, replace: bool
) -> int:
    """All in one transaction, so a failure leaves the present data as it was."""
    with _unserved(database), _scratch_file(None) as scratch:
        # An older backup is migrated, which must not change the original.
        copyfile(path, scratch)
        with closing(Database(sqlite_engine(scratch))) as backup:
            _check_whole(backup, path)
            backup.upgrade()
            with backup.snapshot() as source, database.writing() as target:
                history = backup_adapters.unpack(source, promotions) if promotions else []
                present = promotions.history() if promotions else []
                has_rows = any(_has_rows(target, table) for table in metadata.sorted_tables)
                if not replace and (has_rows or present not in ([], history)):
                    raise MenoError("There is data here already. Add --replace to overwrite it.")
                for table in reversed(metadata.sorted_tables):
                    target.execute(delete(table))
                rows = _copy_tables(source, target)
    if promotions and history != present:
        promotions.record(history)
    return rows


def _unserved(database: Database) -> AbstractContextManager[None]:
    if not database.is_sqlite:
        return nullcontext()
    return sole_use(Path(str(database.engine.url.database)).parent, "Stop it before a restore.")


def _check_whole(backup: Database, path: Path) -> None:
    try:
        with backup.reading() as tx:
            is_whole = stored_revision(tx) and tx.scalar(text("PRAGMA integrity_check")) == "ok"
    except StoreError:
        is_whole = False
    if not is_whole:
        raise MenoError(f"{path} is damaged, or was not made by `meno backup`. Nothing changed.")


def _has_rows(tx: Connection, table: Table) -> bool:
    return tx.execute(select(table).limit(1)).first() is not None


def _copy_tables(source: Connection, target: Connection) -> int:
    copied = 0
    for table in metadata.sorted_tables:
        rows = source.execute(select(table), execution_options={"yield_per": _ROWS_AT_ONCE})
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
            copied += len(batch)
        if target.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
            # New rows must be numbered after the restored ones.
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            target.execute(select(func.setval(sequence, func.max(key))))
    return copied


@contextmanager
def _scratch_file(folder: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=folder, prefix=".meno-") as scratch:
        path = Path(scratch) / "backup.db"
        path.touch(mode=0o600)
        yield path
