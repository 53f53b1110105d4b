"""A vote names only its poll, so Telegram's channel must remember what each poll asked."""

from sqlalchemy import JSON, Column, Table, Text

from bot.store.tables.columns import expires_from, metadata

polls = Table(
    "telegram_polls",
    metadata,
    # Of the poll's id with its pupil's: the row names nobody, and no one else's vote finds it.
    Column("digest", Text, primary_key=True),
    Column("thread", Text),
    # What each option sends.
    Column("commands", JSON, nullable=False),
    expires_from(),
)
