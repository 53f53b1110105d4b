"""Alerts, who was told of them, and check-ins that wait for an answer."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from bot.store.tables.columns import RowId, belongs_to_person, expires_from, metadata, row_id

# An alert outlasts `/forget`, so it keeps its own copy of who she is.
alerts = Table(
    "alerts",
    metadata,
    row_id(),
    Column("pupil_id", RowId, ForeignKey("people.id", ondelete="SET NULL"), index=True),
    Column("pupil_name", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("account", Text, nullable=False),
    Column("class_ids", JSON, nullable=False),
    Column("class_names", JSON, nullable=False),
    Column("message", Text, nullable=False),
    # The part of a long message that raised the alert.
    Column("passage", Text),
    Column("about_staff", Boolean, nullable=False),
    Column("raised_at", Double, nullable=False),
    Column("reminders", Integer, nullable=False, default=0),
    Column("remind_at", Double, index=True),
    Column("acknowledged_by", Text),
    # The retention period starts here, so an alert that nobody has seen never expires.
    Column("acknowledged_at", Double, index=True, info={"expires": True}),
    sqlite_autoincrement=True,
)

alerted = Table(
    "alerted",
    metadata,
    Column("alert_id", RowId, ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True),
    Column("adult_id", RowId, ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
)

check_ins = Table(
    "check_ins",
    metadata,
    row_id(),
    belongs_to_person(),
    Column("inbox_id", RowId, nullable=False),
    Column("message", Text, nullable=False),
    Column("about_staff", Boolean, nullable=False),
    expires_from(),
)
