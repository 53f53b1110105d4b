"""WeChat as delivery sees it. A reply that cannot be pushed is held for the webhook to give."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from fastapi import APIRouter
from sqlalchemy import Connection

from bot.channels.channel import Held, MaybeSent, Platform, TryLater
from bot.channels.wechat import inbound
from bot.channels.wechat.client import CannotPush, Client
from bot.channels.wechat.crypto import SafeMode
from bot.channels.wechat.envelope import Envelope
from bot.channels.wechat.pages import Backlog, Page, backlog_of, pages_of, with_way_to_more
from bot.channels.wechat.webhook import Webhook
from bot.delivery.dispatch import every
from bot.delivery.post import Post
from bot.messages import Address, Attachment, Reply
from bot.store import wechat
from model.errors import MenoError

log = logging.getLogger(__name__)

SCREEN_WAIT_SECONDS = 0.1


class WeChat(Platform[Page]):
    name = inbound.CHANNEL

    def __init__(self, post: Post) -> None:
        self._post = post
        self._settings, self._database = post.services.settings, post.services.database
        self._app_id = self._settings.wechat_app_id or ""
        self._client = Client(self._settings)
        self._refusal_expected = False

    async def check(self) -> str:
        mode = "safe mode" if self._envelope().safe_mode else "plain mode (safe mode is advised)"
        if not self._settings.wechat_app_secret:
            return f"{mode}; passive replies, since MENO_WECHAT_APP_SECRET is not set"
        try:
            async with self._client.connected():
                allowed = await self._client.may_push()
        except TryLater:
            raise MenoError(
                f"Cannot reach WeChat at {self._settings.wechat_api_url}. "
                "Check the network and MENO_WECHAT_API_URL."
            ) from None
        if allowed is None:
            allowed = await self._database.look_up(wechat.may_push, self._app_id)
        if allowed is False:
            return f"{mode}; passive replies, since WeChat lets only verified accounts push"
        return f"{mode}; pushed replies"

    def routes(self) -> APIRouter:
        return Webhook(self._post, self._envelope(), lambda: self._refusal_expected).routes()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # A bad key stops the start here, with its own message.
        self._envelope()
        async with self._client.connected():
            chores = asyncio.gather(
                every(60, lambda: self._database.write(wechat.drop_old)),
                every(3600, self._ask_about_pushing),
            )
            try:
                yield
            finally:
                chores.cancel()
                await asyncio.gather(chores, return_exceptions=True)

    def split(self, reply: Reply) -> Sequence[Page]:
        return pages_of(reply)

    async def send(self, address: Address, part: Page, draft: str | None) -> None:
        if not self._settings.wechat_app_secret:
            raise Held
        allowed, left, backlog = await self._database.look_up(self._standing, address)
        if allowed is False or left < 1:
            raise Held
        if not part.urgent and (backlog.urgent or backlog.unscreened):
            # Older pages must not use up the pushes that a crisis reply may need.
            raise TryLater(SCREEN_WAIT_SECONDS)
        more_waits = not part.is_last or backlog.replies > 1 or backlog.unanswered
        text = with_way_to_more(part.text) if left == 1 and more_waits else part.text
        try:
            await self._client.push(address.chat, text)
        except CannotPush as refusal:
            log.warning("%s Replies on WeChat will be passive.", refusal)
            await self._database.write(wechat.set_may_push, self._app_id, False)
            raise Held from None
        except MaybeSent:
            await self._database.write(wechat.spend_push, address.chat_key)
            raise
        await self._database.write(wechat.spend_push, address.chat_key)
        if allowed is None:
            await self._database.write(wechat.set_may_push, self._app_id, True)

    async def download(self, attachment: Attachment) -> bytes:
        return await self._client.photo(attachment.name, *json.loads(attachment.reference))

    def _standing(self, tx: Connection, address: Address) -> tuple[bool | None, int, Backlog]:
        left = wechat.pushes_left(tx, address.chat_key)
        return wechat.may_push(tx, self._app_id), left, backlog_of(tx, address)

    async def _ask_about_pushing(self) -> None:
        """WeChat's answer is only a sign: nothing but a real push settles whether it may."""
        allowed = await self._database.look_up(wechat.may_push, self._app_id)
        if allowed or not self._settings.wechat_app_secret:
            return
        try:
            refused = await self._client.may_push() is False
        except CannotPush:
            refused = True
        except TryLater:
            return
        self._refusal_expected |= refused or allowed is False
        if allowed is False and not refused:
            # The account may have been verified, or its secret mended, since it was refused.
            await self._database.write(wechat.forget_refusal, self._app_id)

    def _envelope(self) -> Envelope:
        token, key = self._settings.wechat_token, self._settings.wechat_aes_key
        safe_mode = SafeMode(key.get_secret_value(), self._app_id) if key else None
        return Envelope(token.get_secret_value() if token else "", safe_mode)
