"""Columns that give a table its part in `/forget` and in the retention period."""

import time

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, MetaData

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# SQLite numbers rows only in a column that is declared INTEGER.
RowId = BigInteger().with_variant(Integer, "sqlite")


def row_id() -> Column[int]:
    return Column("id", RowId, primary_key=True)


def belongs_to_person(*, nullable: bool = False) -> Column[int]:
    """The row goes when she asks to be forgotten."""
    owner = ForeignKey("people.id", ondelete="CASCADE")
    return Column("person_id", RowId, owner, nullable=nullable, index=True)


def belongs_to_class(*, nullable: bool = False) -> Column[int]:
    owner = ForeignKey("classes.id", ondelete="CASCADE")
    return Column("class_id", RowId, owner, nullable=nullable, index=True)


def expires_from(name: str = "created_at") -> Column[float]:
    """Seconds since 1970. The row goes when this is older than the retention period."""
    return Column(
        name, Double, nullable=False, default=time.time, index=True, info={"expires": True}
    )
