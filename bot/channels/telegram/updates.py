"""Telegram's updates as neutral messages. In a group, only those that are meant for the tutor."""

import re

from cachetools import TTLCache
from telegram import CallbackQuery, Chat, MaybeInaccessibleMessage, Message, Update, User

from bot.channels.markup import utf16_length
from bot.messages import Address, Attachment, Incoming, printable
from bot.school import commands
from prompts import LANGUAGES, Language

NAME = "telegram"
# Bots cannot download more.
MAX_DOWNLOAD_BYTES = 20 * 2**20
TOO_LARGE = ""
# A client cuts a long paste at the best break that it finds past half the limit of 4,096.
CUT_PASTE_UNITS = 2000
DOUBLE_TAP_SECONDS = 1.0
NEXT_PART_SECONDS = 1.5

_COMMAND_FOR = re.compile(r"\s*/\w+@(\w+)")


class Translator:
    def __init__(self, me: User) -> None:
        self._me = me
        self._mention = re.compile(
            rf"(?<![A-Za-z0-9_])@{me.username}(?![A-Za-z0-9_])[,:，：]? ?", re.IGNORECASE
        )
        self._presses: TTLCache[tuple[str, int, str], str] = TTLCache(1024, DOUBLE_TAP_SECONDS)
        # Only the first part of a paste or an album says whom it is for.
        self._unfinished: TTLCache[str, bool] = TTLCache(1024, NEXT_PART_SECONDS)

    def incoming(self, update: Update) -> Incoming | None:
        if update.callback_query:
            return self._pressed(update.callback_query)
        message = update.message or update.edited_message
        return self._written(message, update) if message else None

    def _written(self, message: Message, update: Update) -> Incoming | None:
        text = printable(message.text or message.caption or "")
        author = _author(message)
        is_service_notice = not text and not message.effective_attachment
        if author is None or is_service_notice:
            return None
        private = message.chat.type == Chat.PRIVATE
        incoming = Incoming(
            # An update's id alone may come round again after a quiet week.
            id=f"{update.update_id:d}:{message.chat.id:d}:{message.message_id:d}",
            address=_address(message),
            user=author,
            text=text if private else self._mention.sub("", text).strip(),
            attachments=_attachments(message),
            quoted=self._quoted(message),
            private=private,
            display_name=_display_name(message),
            language_hint=_language(message.from_user),
            more_may_follow=bool(message.media_group_id) or utf16_length(text) >= CUT_PASTE_UNITS,
            sent_at=message.date.timestamp(),
            edited=update.edited_message is not None,
        )
        if private:
            return incoming
        goes_on = self._unfinished.pop(incoming.conversation, False)
        if not goes_on and not self._is_addressed(message, text):
            return None
        self._unfinished[incoming.conversation] = incoming.more_may_follow
        return incoming

    def _quoted(self, message: Message) -> str:
        earlier = message.reply_to_message
        if earlier is None or earlier.from_user != self._me:
            return ""
        if poll := earlier.poll:
            return "\n".join([poll.question, *(option.text for option in poll.options)])
        return earlier.text or earlier.caption or ""

    def _is_addressed(self, message: Message, text: str) -> bool:
        if named := _COMMAND_FOR.match(text):
            return named[1].lower() == str(self._me.username).lower()
        earlier = message.reply_to_message
        # In a topic, every message is a reply to the notice that opened it.
        if earlier and earlier.from_user == self._me and not earlier.forum_topic_created:
            return True
        # A command that Meno does not know may be another bot's.
        return bool(self._mention.search(text) or commands.parse(text).command)

    def _pressed(self, query: CallbackQuery) -> Incoming | None:
        if not query.message or not query.data:
            return None
        user = str(query.from_user.id)
        # A double tap takes the id of the first, and so is dropped as a redelivery.
        press = self._presses.setdefault((user, query.message.message_id, query.data), query.id)
        return Incoming(
            id=printable(f"press:{user}:{press}"),
            address=_address(query.message),
            user=user,
            text=query.data,
            private=query.message.chat.type == Chat.PRIVATE,
            display_name=query.from_user.full_name,
            language_hint=_language(query.from_user),
        )


def _author(message: Message) -> str | None:
    if message.is_automatic_forward:
        return None
    if message.sender_chat:
        # Anonymous admins share one account across all groups, and have no private chat.
        return f"anonymous{message.sender_chat.id}"
    user = message.from_user
    return str(user.id) if user and not user.is_bot else None


def _display_name(message: Message) -> str:
    author = message.sender_chat or message.from_user
    return (author.full_name if author else None) or message.chat.title or ""


def _address(message: MaybeInaccessibleMessage) -> Address:
    # Outside a topic, a thread's id marks a mere chain of replies.
    topic = isinstance(message, Message) and message.is_topic_message and message.message_thread_id
    return Address(
        channel=NAME, chat=f"{message.chat.id:d}", thread=f"{topic:d}" if topic else None
    )


def _attachments(message: Message) -> tuple[Attachment, ...]:
    if message.photo:
        photo = max(message.photo, key=lambda size: size.width * size.height)
        return (Attachment(name="photo.jpg", reference=printable(photo.file_id)),)
    # An animation comes with a document, for the sake of old bots.
    if (document := message.document) and not message.animation:
        fits = (document.file_size or 0) <= MAX_DOWNLOAD_BYTES
        reference = printable(document.file_id) if fits else TOO_LARGE
        return (Attachment(name=document.file_name or "file", reference=reference),)
    return ()


def _language(user: User | None) -> Language | None:
    code = (user.language_code if user else None) or ""
    return next((language for language in LANGUAGES if code.startswith(language)), None)
