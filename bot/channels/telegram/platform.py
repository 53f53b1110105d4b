"""The Telegram channel: its start, its checks and its files."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from fastapi import APIRouter
from telegram import User
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError

from bot.channels.calling import NotFetched
from bot.channels.channel import Platform, TryLater
from bot.channels.telegram import api
from bot.channels.telegram.intake import Intake
from bot.channels.telegram.menu import Menus
from bot.channels.telegram.parts import Part, QuizPoll, parts_of
from bot.channels.telegram.polling import Poller
from bot.channels.telegram.polls import Polls
from bot.channels.telegram.sender import RETRY_SECONDS, Sender
from bot.channels.telegram.updates import MAX_DOWNLOAD_BYTES, NAME, TOO_LARGE
from bot.channels.telegram.webhook import Webhook
from bot.delivery.post import Post
from bot.messages import Address, Attachment, Reply
from model.errors import MenoError

log = logging.getLogger(__name__)

# How long the other channels wait at start for Telegram to say whether the token is right.
START_SECONDS = 3.0


class Telegram(Platform[Part]):
    name = NAME

    def __init__(self, post: Post) -> None:
        settings = post.services.settings
        assert settings.telegram_token is not None
        self._post = post
        self._bot = api.make_bot(
            settings.telegram_token.get_secret_value(), settings.telegram_api_url
        )
        self._sender = Sender(self._bot)
        self._polls = Polls(self._sender, post.services.database)
        url = settings.telegram_webhook_url
        self._webhook = Webhook(self._bot, url, settings.telegram_webhook_secret) if url else None
        # Both are known once Telegram has answered.
        self._me: User | None = None
        self._intake: Intake | None = None

    async def check(self) -> str:
        try:
            me = await self._who_am_i()
            how = await self._webhook.check() if self._webhook else "by polling"
        except TelegramError:
            raise MenoError(api.OUT_OF_REACH) from None
        finally:
            await self._bot.request.shutdown()
        return f"@{me.username}, {how}"

    def routes(self) -> APIRouter | None:
        return self._webhook.routes(lambda: self._intake) if self._webhook else None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            try:
                async with asyncio.timeout(START_SECONDS):
                    await self._connect()
            except (TelegramError, TimeoutError):
                log.warning("%s Meno goes on trying.", api.OUT_OF_REACH)
            listening = asyncio.create_task(self._listen())
            try:
                yield
            finally:
                listening.cancel()
                await asyncio.wait([listening])
        finally:
            await self._bot.request.shutdown()

    def split(self, reply: Reply) -> Sequence[Part]:
        return parts_of(reply)

    async def send(self, address: Address, part: Part, draft: str | None) -> None:
        if isinstance(part, QuizPoll):
            await self._polls.send(address, part)
        else:
            await self._sender.send(address, part, draft)

    async def show_typing(self, address: Address) -> None:
        await self._sender.show_typing(address)

    async def preview(
        self, address: Address, turn: int, text: str, draft: str | None
    ) -> str | None:
        return await self._sender.preview(address, turn, text, draft)

    async def download(self, attachment: Attachment) -> bytes:
        too_large = NotFetched(attachment.name, "too_large", megabytes=MAX_DOWNLOAD_BYTES // 2**20)
        if attachment.reference == TOO_LARGE:
            raise too_large
        try:
            file = await self._bot.get_file(attachment.reference)
            return bytes(await file.download_as_bytearray())
        except BadRequest as refusal:
            gone = NotFetched(attachment.name, "gone")
            raise too_large if api.says(refusal, "too big") else gone from None
        except RetryAfter as flood:
            raise TryLater(api.seconds_to_wait(flood)) from None
        except TelegramError:
            raise TryLater(RETRY_SECONDS) from None

    def join_link(self, code: str) -> str | None:
        return f"https://t.me/{self._me.username}?start={code}" if self._me else None

    async def _who_am_i(self) -> User:
        api.check_form(self._bot.token)
        if self._webhook:
            self._webhook.check_form()
        try:
            return await self._bot.get_me()
        except InvalidToken:
            raise MenoError(api.WRONG_TOKEN) from None
        except (KeyError, TypeError, AttributeError):
            raise MenoError(
                "MENO_TELEGRAM_API_URL is not a Bot API. Correct or unset it."
            ) from None

    async def _connect(self) -> User:
        me = await self._who_am_i()
        if self._webhook:
            await self._webhook.register()
        self._me = me
        return me

    async def _listen(self) -> None:
        me = self._me or await self._connect_when_possible()
        async with asyncio.TaskGroup() as tasks:
            self._intake = Intake(self._post, self._bot, me, self._polls, tasks)
            tasks.create_task(Menus(self._bot, self._post.services.database).keep_current())
            if not self._webhook:
                tasks.create_task(Poller(self._bot, self._intake).run())

    async def _connect_when_possible(self) -> User:
        while True:
            try:
                return await self._connect()
            except MenoError as error:
                log.error("%s", error)
                await asyncio.sleep(60)
            except TelegramError:
                await asyncio.sleep(1)
