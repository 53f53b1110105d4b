"""Course material, cut into passages."""

import time

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Table, Text

from bot.store.tables.columns import RowId, belongs_to_class, metadata, row_id

documents = Table(
    "library_documents",
    metadata,
    row_id(),
    # Without a class it serves the whole school.
    belongs_to_class(nullable=True),
    Column("name", Text, nullable=False, index=True),
    Column("passages", Integer, nullable=False),
    # The embedder and the recipe that made its passages' keys and vectors.
    Column("indexed_with", Text, nullable=False),
    # False while its passages are being written, a few to a transaction.
    Column("shelved", Boolean, nullable=False, default=False),
    Column("added_at", Double, nullable=False, default=time.time),
    # A button that removes a document must never come to mean another.
    sqlite_autoincrement=True,
)

passages = Table(
    "library_passages",
    metadata,
    row_id(),
    Column(
        "document_id",
        RowId,
        ForeignKey("library_documents.id", ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    Column("locator", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("term_keys", LargeBinary, nullable=False),
    Column("windows", Integer, nullable=False),
    Column("vectors", LargeBinary, nullable=False),
)
