"""Bringing a database up to this version's tables."""

from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from model.errors import MenoError

MIGRATIONS = Path(__file__).with_name("migrations")
_SCHEMA_LOCK = int.from_bytes(b"meno")


def revisions() -> list[str]:
    """Read from the file names, since importing Alembic would slow every start."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(tx: Connection) -> str | None:
    if not inspect(tx).has_table("alembic_version"):
        return None
    revision: str | None = tx.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def lock_schema(tx: Connection) -> None:
    """Workers that start together take turns. SQLite's one writer does that by itself."""
    if tx.dialect.name == "postgresql":
        tx.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))


def migrate(tx: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    lock_schema(tx)
    if stored_revision(tx) not in (None, *revisions()):
        raise MenoError("This data was written by a newer Meno. Upgrade Meno to open it.")
    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
