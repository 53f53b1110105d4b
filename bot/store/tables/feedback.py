"""Queries for a teacher, her corrections and preferences, and when she last had a digest."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Table, Text

from bot.store.tables.columns import (
    RowId,
    belongs_to_class,
    belongs_to_person,
    expires_from,
    metadata,
    row_id,
)

queries = Table(
    "queries",
    metadata,
    row_id(),
    belongs_to_person(),
    belongs_to_class(),
    Column("is_dispute", Boolean, nullable=False),
    Column("text", Text, nullable=False),
    # The exchange with the tutor that it is about, if any.
    Column("skill", Text, nullable=False, default="qa"),
    Column("problem", Text, nullable=False, default=""),
    Column("said", Text, nullable=False, default=""),
    Column("replied", Text, nullable=False, default=""),
    Column("is_open", Boolean, nullable=False, default=True),
    expires_from(),
    # Buttons name a row by its id, which must never pass to another.
    sqlite_autoincrement=True,
)

corrections = Table(
    "corrections",
    metadata,
    row_id(),
    belongs_to_class(),
    Column("question", Text, nullable=False),
    Column("answer", Text, nullable=False),
    # For a key: whether of a "problem" or a "quiz" question, which one, and what it was before.
    Column("key_of", Text),
    Column("target", RowId),
    Column("previous", Text),
    sqlite_autoincrement=True,
)

preferences = Table(
    "preferences",
    metadata,
    row_id(),
    belongs_to_class(),
    # The pupil whose words the prompt holds.
    belongs_to_person(nullable=True),
    Column("correction_id", RowId, ForeignKey("corrections.id", ondelete="CASCADE"), index=True),
    Column("skill", Text, nullable=False),
    Column("prompt", Text, nullable=False),
    Column("reply", Text, nullable=False),
    # Null for a rating, which judges one reply alone.
    Column("alternative", Text),
    # Null until she has picked.
    Column("reply_is_better", Boolean),
    expires_from(),
    sqlite_autoincrement=True,
)

morning_digests = Table(
    "morning_digests",
    metadata,
    Column("class_id", RowId, ForeignKey("classes.id", ondelete="CASCADE"), primary_key=True),
    Column("sent_at", Double, nullable=False),
)
