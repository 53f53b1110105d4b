"""What the inbox remembers of Slack's chats, for every worker and across restarts."""

from sqlalchemy import Connection, select

from bot.channels.slack.inbound import CHANNEL
from bot.store.tables.delivery import inbox


def has_begun(tx: Connection, conversation: str) -> bool:
    earlier = select(inbox.c.id).filter_by(conversation=conversation).limit(1)
    return tx.scalar(earlier) is not None


def private_chat_of(tx: Connection, user: str) -> str | None:
    """Where she last sent Meno a direct message, whose id opens with its chat's."""
    hers = select(inbox.c.external_id).filter_by(sender=f"{CHANNEL}:{user}")
    direct = hers.where(inbox.c.external_id.like("D%:%"))
    latest: str | None = tx.scalar(direct.order_by(inbox.c.received_at.desc()).limit(1))
    return latest and latest.partition(":")[0]
