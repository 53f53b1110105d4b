"""People, their classes, and what they have said and learnt."""

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, Table, Text, UniqueConstraint

from bot.store.tables.columns import (
    belongs_to_class,
    belongs_to_person,
    expires_from,
    metadata,
    row_id,
)

people = Table(
    "people",
    metadata,
    row_id(),
    Column("channel", Text, nullable=False),
    Column("account", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("asked_for_name", Boolean, nullable=False, default=False),
    Column("named_by_teacher", Boolean, nullable=False, default=False),
    Column("language", Text),
    Column("language_is_chosen", Boolean, nullable=False, default=False),
    Column("grade", Integer),
    Column("is_teacher", Boolean, nullable=False, default=False),
    Column("is_safeguarding", Boolean, nullable=False, default=False),
    UniqueConstraint("channel", "account"),
    # A forgotten person's id must never pass to someone else.
    sqlite_autoincrement=True,
)

classes = Table(
    "classes",
    metadata,
    row_id(),
    Column("name", Text, nullable=False),
    Column("code", Text, nullable=False, unique=True),
    Column("grade", Integer),
    # Null follows the school's.
    Column("timezone", Text),
    # Fields of `Switches`.
    Column("switched_off", JSON, nullable=False, default=list),
    Column("shares_data", Boolean, nullable=False, default=False),
    Column("morning_digest", Boolean, nullable=False, default=True),
    # The chat key of the Slack channel or Telegram group that is bound to it.
    Column("room", Text, unique=True),
    # Buttons and alerts name a class by its id, which must never pass to another.
    sqlite_autoincrement=True,
)

memberships = Table(
    "memberships",
    metadata,
    row_id(),
    belongs_to_person(),
    belongs_to_class(),
    Column("teaches", Boolean, nullable=False),
    UniqueConstraint("person_id", "class_id"),
)

invitations = Table(
    "invitations",
    metadata,
    Column("code_hash", Text, primary_key=True),
    Column("safeguarding", Boolean, nullable=False),
    # Set when it invites a teacher of the school to share this class.
    belongs_to_class(nullable=True),
    Column("valid_until", Double, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("key", Text, primary_key=True),
    belongs_to_person(),
    Column("state", Text, nullable=False),
    expires_from("updated_at"),
)

transcript = Table(
    "transcript",
    metadata,
    row_id(),
    belongs_to_person(),
    Column("skill", Text, nullable=False),
    Column("said", Text, nullable=False),
    Column("replied", Text, nullable=False),
    expires_from(),
)

learning_events = Table(
    "learning_events",
    metadata,
    row_id(),
    belongs_to_person(),
    Column("kind", Text, nullable=False),
    Column("about", Text, nullable=False),
    Column("details", JSON, nullable=False),
    expires_from(),
    Index(None, "person_id", "kind", "about"),
    Index(None, "person_id", "kind", "created_at"),
)
