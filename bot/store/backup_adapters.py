"""The promoted adapters in a backup: a table that only a backup has."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import (
    Column,
    Connection,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    insert,
    inspect,
    select,
)

from model.serving.promoted import KEPT_FILES, Promotions

# An adapter can be larger than a value of SQLite.
_PIECE_BYTES = 2**24

_pieces = Table(
    "promoted_adapters",
    MetaData(),
    Column("id", Integer, primary_key=True),
    # In the order of promotion.
    Column("place", Integer, nullable=False),
    Column("file", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)


def pack(promotions: Promotions, backup: Connection) -> None:
    _pieces.create(backup)
    # One whose folder was deleted must not stop the backup of everything else.
    for place, adapter in enumerate(promotions.history()):
        for path in filter(Path.is_file, (adapter / name for name in KEPT_FILES)):
            with path.open("rb") as file:
                for data in iter(partial(file.read, _PIECE_BYTES), b""):
                    backup.execute(
                        insert(_pieces), {"place": place, "file": path.name, "data": data}
                    )


def unpack(backup: Connection, promotions: Promotions) -> list[Path]:
    """Copies them into the home, and returns the history that would put them into service."""
    if not inspect(backup).has_table(_pieces.name):
        return promotions.history()
    history = []
    for place in backup.scalars(select(_pieces.c.place).distinct().order_by("place")).all():
        # A name from the file is never taken as a path.
        its = (_pieces.c.place == place) & _pieces.c.file.in_(KEPT_FILES)
        with TemporaryDirectory(prefix=".meno-") as folder:
            for piece in backup.execute(select(_pieces).where(its).order_by(_pieces.c.id)):
                with Path(folder, piece.file).open("ab") as file:
                    file.write(piece.data)
            history.append(promotions.keep(Path(folder)))
    return history
