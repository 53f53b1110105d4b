"""Replies as pages of plain text, which wait in the outbox until WeChat will take them."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection, RowMapping, bindparam, select

from bot.channels.markup import plain_text, split_text, utf8_length
from bot.messages import Address, File, Incoming, Reply, printable
from bot.store import outbox, wechat
from bot.store.database import upsert
from bot.store.inbox import OPEN, Stage
from bot.store.tables import delivery
from prompts import Language, detect_language, phrase
from prompts.markup import unescape

MAX_BYTES = 2047
# The rest is kept for the line that says how to fetch more.
PAGE_BYTES = MAX_BYTES - 80

# No digit or letter is among them, since that may be her answer to a question.
_FETCH_WORDS = {"", "more", "continue", "next", "继续", "更多", "下一页", "查看", "好了吗"}
_AROUND_A_WORD = ' \n/／.。!！?？~～…“”"'
_TEXT_FILES = {".txt", ".md", ".csv", ".jsonl"}
# The one tag that WeChat obeys in a text message.
_OPENS_LINK = re.compile(r"<(?=a\s[^<]*(?:href|data-miniprogram))", re.IGNORECASE)

_OPEN_MESSAGES = select(delivery.inbox.c.external_id, delivery.inbox.c.stage).where(
    delivery.inbox.c.conversation == bindparam("conversation"), delivery.inbox.c.stage.in_(OPEN)
)
_URGENCY = select(delivery.outbox.c.urgent).where(
    delivery.outbox.c.chat_key == bindparam("chat_key"), ~delivery.outbox.c.set_aside
)


class Page(NamedTuple):
    text: str
    is_last: bool
    urgent: bool


class Taken(NamedTuple):
    page: str
    outbox_before: Sequence[RowMapping]


class Backlog(NamedTuple):
    """What a chat is still owed."""

    # The ids of her messages that have no answer yet.
    unanswered: frozenset[str]
    # Whether one of them may yet turn out to need a crisis reply.
    unscreened: bool
    replies: int
    urgent: bool

    def __bool__(self) -> bool:
        return bool(self.unanswered or self.replies)


def pages_of(reply: Reply) -> list[Page]:
    text = plain_text(reply)
    if reply.file:
        text += "\n\n" + _in_place_of(reply.file, detect_language(text))
    texts = split_text(_OPENS_LINK.sub("＜", text), PAGE_BYTES, utf8_length)
    return [Page(text, number == len(texts), reply.urgent) for number, text in enumerate(texts, 1)]


def with_way_to_more(text: str) -> str:
    return f"{text}\n\n{phrase('wechat.more', detect_language(text, 'zh'))}"


def asks_for_more(message: Incoming) -> bool:
    """Whether it could be a fetch word. With nothing to fetch, it is an ordinary message."""
    return bool(message.text) and message.text.lower().strip(_AROUND_A_WORD) in _FETCH_WORDS


def backlog_of(tx: Connection, address: Address) -> Backlog:
    her = Incoming(id="", address=address, user=address.chat)
    # The inbox first, so that a turn which commits between the two reads is seen in one of them.
    messages = tx.execute(_OPEN_MESSAGES, {"conversation": her.conversation})
    stages = {row.external_id: row.stage for row in messages}
    urgency = tx.scalars(_URGENCY, {"chat_key": address.chat_key}).all()
    unscreened = any(stage != Stage.ANSWER for stage in stages.values())
    return Backlog(frozenset(stages), unscreened, len(urgency), any(urgency))


def take_page(tx: Connection, message: Incoming) -> Taken | None:
    """As much as one passive reply holds. Every retry of the message gets the same."""
    chat_key = message.address.chat_key
    wechat.lock_chat(tx, chat_key)
    if given := wechat.page_given(tx, message.id):
        return Taken(given, [])
    before = tx.execute(select(delivery.outbox).filter_by(chat_key=chat_key)).mappings().all()
    text = _take_what_fits(tx, message.address)
    if not text:
        return None
    page = with_way_to_more(text) if backlog_of(tx, message.address) else text
    wechat.give_page(tx, message.id, page)
    return Taken(page, before)


def put_back(tx: Connection, taken: Taken, abandoned: wechat.Delivery) -> None:
    """Undo `take_page`, unless a retry has come for the page meanwhile."""
    if taken.outbox_before and wechat.withdraw_page(tx, abandoned):
        for row in taken.outbox_before:
            restored = upsert(tx, delivery.outbox).values(**row)
            progress = {"parts_sent": row["parts_sent"]}
            tx.execute(restored.on_conflict_do_update(index_elements=["id"], set_=progress))


def _take_what_fits(tx: Connection, address: Address) -> str:
    waiting = outbox.unsent(tx, address.chat_key)
    # A crisis reply stands alone.
    text, replies = "", [each for each in waiting if each.reply.urgent] or waiting
    for unsent in replies:
        pages = pages_of(unsent.reply)
        for number in range(unsent.parts_sent, len(pages)):
            longer = "\n\n".join(filter(None, (text, pages[number].text)))
            if utf8_length(longer) > PAGE_BYTES:
                outbox.change(tx, unsent.id, parts_sent=number)
                return text
            text = longer
        outbox.remove(tx, unsent.id)
    return text


def _in_place_of(file: File, language: Language) -> str:
    if PurePath(file.name).suffix in _TEXT_FILES:
        return printable(file.content.decode("utf-8-sig", errors="replace"))
    return unescape(phrase("wechat.no_files", language, name=file.name))
