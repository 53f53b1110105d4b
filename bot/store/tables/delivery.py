"""Messages on their way in and out."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text, UniqueConstraint

from bot.store.tables.columns import belongs_to_person, expires_from, metadata, row_id

inbox = Table(
    "inbox",
    metadata,
    row_id(),
    Column("channel", Text, nullable=False),
    Column("external_id", Text, nullable=False),
    Column("sender", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("stage", Text, nullable=False, index=True),
    # Emptied once answered: the row then only serves to recognise a redelivery.
    Column("message", Text),
    Column("file_text", Text),
    Column("refusal", Text),
    Column("attempts", Integer, nullable=False, default=0),
    Column("not_before", Double, nullable=False, default=0.0),
    Column("told_of_outage", Boolean, nullable=False, default=False),
    Column("draft", Text),
    expires_from("received_at"),
    UniqueConstraint("channel", "external_id"),
    Index(None, "conversation", "stage"),
    Index(None, "sender", "received_at"),
    sqlite_autoincrement=True,
)

outbox = Table(
    "outbox",
    metadata,
    row_id(),
    Column("channel", Text, nullable=False),
    Column("chat_key", Text, nullable=False, index=True),
    belongs_to_person(nullable=True),
    Column("address", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("draft", Text),
    Column("urgent", Boolean, nullable=False, default=False),
    Column("parts_sent", Integer, nullable=False, default=0),
    Column("attempts", Integer, nullable=False, default=0),
    # Null while the platform takes nothing until the person writes again.
    Column("not_before", Double, default=0.0),
    Column("set_aside", Boolean, nullable=False, default=False),
    expires_from(),
    sqlite_autoincrement=True,
)
