"""A class's essays while they are being marked, and the standard that its teacher approved."""

from sqlalchemy import Boolean, Column, ForeignKey, Table, Text, UniqueConstraint

from bot.store.tables.columns import (
    RowId,
    belongs_to_class,
    belongs_to_person,
    expires_from,
    metadata,
    row_id,
)

essay_batches = Table(
    "essay_batches",
    metadata,
    row_id(),
    belongs_to_class(),
    # The set essay that its marks go to in the gradebook, for as long as it has that topic.
    Column("assignment_id", RowId, ForeignKey("assignments.id", ondelete="SET NULL")),
    Column("scale", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("rubric", Text),
    # What the latest scores were made with. Pupils' own estimates use it only after approval.
    Column("standard", Text),
    Column("approved", Boolean, nullable=False, default=False),
    expires_from("updated_at"),
    UniqueConstraint("class_id"),
)

batch_essays = Table(
    "batch_essays",
    metadata,
    row_id(),
    Column("batch_id", RowId, ForeignKey("essay_batches.id", ondelete="CASCADE"), nullable=False),
    belongs_to_person(nullable=True),
    # The id that the teacher knows it by.
    Column("label", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("mark", Text, nullable=False),
    Column("from_photo", Boolean, nullable=False),
    Column("problem", Text, nullable=False),
    # The model's, as JSON; null until it has been asked.
    Column("remarks", Text),
    Column("score", Text, nullable=False, default=""),
    # What the pupil is to be sent, and what she has been sent.
    Column("feedback", Text, nullable=False, default=""),
    Column("sent_score", Text),
    # Flagged, and not marked by the teacher herself.
    Column("held", Boolean, nullable=False, default=False),
    UniqueConstraint("batch_id", "label"),
)

essay_standards = Table(
    "essay_standards",
    metadata,
    row_id(),
    belongs_to_class(),
    Column("standard", Text, nullable=False),
    UniqueConstraint("class_id"),
)
