"""Set problems and their keys. A pupil's progress on them is in her learning events."""

from sqlalchemy import Column, Double, Table, Text

from bot.store.tables.columns import belongs_to_class, metadata, row_id

assignments = Table(
    "assignments",
    metadata,
    row_id(),
    belongs_to_class(),
    Column("problem", Text, nullable=False),
    Column("answer", Text, nullable=False),
    # Seconds since 1970. Unlocking brings it forward; with none, only that ends the lock.
    Column("due_at", Double),
    # Events name a problem by its id, which must never pass to another.
    sqlite_autoincrement=True,
)
