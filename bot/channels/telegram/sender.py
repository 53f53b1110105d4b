"""Sending within the rate limits. A reply may give up its styles or topic, but not its words."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, cast

from telegram import Bot, LinkPreviewOptions
from telegram.constants import ChatAction, PollType
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
)

from bot.channels.channel import MaybeSent, TryLater, Undeliverable
from bot.channels.markup import parse
from bot.channels.pacing import Pace
from bot.channels.telegram.api import says, seconds_to_wait
from bot.channels.telegram.parts import Part, QuizPoll, Text, texts_of
from bot.channels.telegram.transport import Unanswered
from bot.messages import Address, File

RETRY_SECONDS = 2.0
# A longer wait is spent in the outbox, where it holds no worker.
LONGEST_WAIT_SECONDS = 5.0
# The reply waits for a preview that is on its way.
PREVIEW_TIMEOUT_SECONDS = 5.0

# A preview would show pupils a page that nobody has looked at.
_NO_LINK_PREVIEW = LinkPreviewOptions(is_disabled=True)


class Sender:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        # The limits: one message a second in a chat, 20 a minute in a group, 30 a second in all.
        self._chats = Pace(1.0)
        self._groups = Pace(3.5, burst=3)
        self._places = asyncio.Semaphore(28)
        self._urgent_places = asyncio.Semaphore(2)
        # Typing and drafts, which are dropped when the bot is busy.
        self._passing = Pace(1 / 20, burst=20)
        self._floods = Pace(0)
        self._has_drafts = True

    async def send(self, address: Address, part: Text | File, draft: str | None) -> None:
        self._check_wait(address)
        async with self._failures_told(address):
            overwritten = isinstance(part, Text) and await self._overwrite(address, part, draft)
            if not overwritten:
                await self._post(address, part)

    async def send_poll(self, address: Address, part: QuizPoll) -> str | None:
        """Returns the poll's id, or None if Telegram will not take it."""
        self._check_wait(address)
        poll = part.poll
        assert poll.answer is not None
        async with self._failures_told(address), self._turn_to_send(address, part):
            try:
                sent = await self._bot.send_poll(
                    address.chat,
                    poll.stem,
                    poll.options,
                    type=PollType.QUIZ,
                    correct_option_ids=[cast(Any, poll.answer)],
                    # Or Telegram would not say who has voted.
                    is_anonymous=False,
                    message_thread_id=_topic(address),
                )
            except (BadRequest, InvalidToken):
                return None
        return sent.poll.id if sent.poll else None

    async def show_typing(self, address: Address) -> None:
        if await self._may_pass(address):
            with suppress(TelegramError):
                await self._bot.send_chat_action(
                    address.chat,
                    ChatAction.TYPING,
                    message_thread_id=_topic(address),
                    read_timeout=PREVIEW_TIMEOUT_SECONDS,
                )

    async def preview(
        self, address: Address, turn: int, markup: str, draft: str | None
    ) -> str | None:
        texts = texts_of(parse(markup))
        if not texts:
            return draft
        async with self._failures_told(address):
            if self._has_drafts and not draft and not _is_group(address):
                await self._show_draft(address, turn, texts[0])
                return None
            if self._delay(address) or self._places.locked():
                return draft
            if await self._overwrite(address, texts[0], draft):
                return draft
            return await self._post(address, texts[0])

    async def _show_draft(self, address: Address, turn: int, part: Text) -> None:
        if not await self._may_pass(address):
            return
        try:
            await self._bot.send_message_draft(
                int(address.chat),
                turn,
                part.text,
                message_thread_id=_topic(address),
                entities=part.entities or None,
                read_timeout=PREVIEW_TIMEOUT_SECONDS,
            )
        except (BadRequest, InvalidToken):
            # An older Bot API server has no drafts. Its 404 is raised as InvalidToken.
            self._has_drafts = False

    async def _overwrite(self, address: Address, part: Text, draft: str | None) -> bool:
        """Whether the message `draft` now shows the part."""
        if draft is None:
            return False
        try:
            async with self._turn_to_send(address, part):
                await self._bot.edit_message_text(
                    part.text,
                    address.chat,
                    int(draft),
                    entities=part.entities or None,
                    reply_markup=part.keyboard,
                    link_preview_options=_NO_LINK_PREVIEW,
                )
        except (BadRequest, ChatMigrated, InvalidToken) as refusal:
            return says(refusal, "not modified")
        except Unanswered:
            # An edit, unlike a send, can be repeated without harm.
            raise TryLater(RETRY_SECONDS) from None
        return True

    async def _post(self, address: Address, part: Text | File) -> str:
        """Returns the new message's id."""
        try:
            async with self._turn_to_send(address, part):
                return await self._post_once(address, part)
        except ChatMigrated as moved:
            address = address.model_copy(update={"chat": str(moved.new_chat_id)})
        except BadRequest as refusal:
            if address.thread and (says(refusal, "thread not found") or says(refusal, "topic")):
                address = address.model_copy(update={"thread": None})
            elif isinstance(part, Text) and part.entities:
                part = replace(part, entities=())
            elif isinstance(part, Text) and part.keyboard:
                part = replace(part, keyboard=None)
            else:
                raise
        return await self._post(address, part)

    async def _post_once(self, address: Address, part: Text | File) -> str:
        if isinstance(part, File):
            sent = await self._bot.send_document(
                address.chat, part.content, filename=part.name, message_thread_id=_topic(address)
            )
        else:
            sent = await self._bot.send_message(
                address.chat,
                part.text,
                entities=part.entities or None,
                reply_markup=part.keyboard,
                message_thread_id=_topic(address),
                link_preview_options=_NO_LINK_PREVIEW,
            )
        return str(sent.message_id)

    def _check_wait(self, address: Address) -> None:
        if (wait := self._delay(address)) > LONGEST_WAIT_SECONDS:
            raise TryLater(wait)

    def _delay(self, address: Address) -> float:
        return max(pace.delay(address.chat) for pace in (self._floods, self._chats, self._groups))

    async def _may_pass(self, address: Address) -> bool:
        if self._floods.delay(address.chat) or self._places.locked() or self._passing.delay():
            return False
        await self._passing.wait()
        return True

    @asynccontextmanager
    async def _turn_to_send(self, address: Address, part: Part) -> AsyncIterator[None]:
        await self._floods.wait(address.chat)
        if _is_group(address):
            await self._groups.wait(address.chat)
        await self._chats.wait(address.chat)
        places = self._urgent_places if isinstance(part, Text) and part.urgent else self._places
        await places.acquire()
        try:
            yield
        finally:
            # Telegram counts from a message's arrival, which only its answer is sure to follow.
            self._chats.pause(address.chat, self._chats.seconds)
            asyncio.get_running_loop().call_later(self._chats.seconds, places.release)

    @asynccontextmanager
    async def _failures_told(self, address: Address) -> AsyncIterator[None]:
        """Raises those of `bot.channels.channel` instead, as Telegram's may hold the token."""
        try:
            yield
        except RetryAfter as flood:
            self._floods.pause(address.chat, seconds_to_wait(flood))
            raise TryLater(seconds_to_wait(flood)) from None
        except (BadRequest, Forbidden):
            raise Undeliverable from None
        except Unanswered as silence:
            # A dropped connection is an outage, and uses up no attempt, if the next one fails too.
            if silence.timed_out or await self._is_up():
                raise MaybeSent from None
            raise TryLater(RETRY_SECONDS) from None
        except TelegramError:
            raise TryLater(RETRY_SECONDS) from None

    async def _is_up(self) -> bool:
        try:
            await self._bot.get_me()
        except TelegramError:
            return False
        return True


def _is_group(address: Address) -> bool:
    return address.chat.startswith("-")


def _topic(address: Address) -> int | None:
    return int(address.thread) if address.thread else None
