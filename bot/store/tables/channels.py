"""What a channel must remember across workers and restarts."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, Text

from bot.store.tables.columns import belongs_to_person, expires_from, metadata

wechat_signatures = Table(
    "wechat_signatures",
    metadata,
    Column("signature", Text, primary_key=True),
    Column("body_digest", Text, nullable=False),
    expires_from(),
)

wechat_deliveries = Table(
    "wechat_deliveries",
    metadata,
    Column("message_id", Text, primary_key=True),
    Column("attempt", Integer, nullable=False),
    Column("is_fetch", Boolean, nullable=False),
    # The passive reply, which a retry must get again.
    Column("page", Text),
    expires_from(),
)

wechat_quotas = Table(
    "wechat_quotas",
    metadata,
    # A digest, since this row must outlast /forget for the confirmation to be sent.
    Column("chat_digest", Text, primary_key=True),
    Column("pushes_left", Integer, nullable=False),
    Column("valid_until", Double, nullable=False),
    expires_from("renewed_at"),
)

wechat_accounts = Table(
    "wechat_accounts",
    metadata,
    Column("app_id", Text, primary_key=True),
    Column("may_push", Boolean, nullable=False),
)

api_chats = Table(
    "api_chats",
    metadata,
    # Of all that has been said in the chat, which is how its client names it next time.
    Column("digest", Text, primary_key=True),
    belongs_to_person(nullable=True),
    Column("state", Text, nullable=False),
    expires_from(),
)
