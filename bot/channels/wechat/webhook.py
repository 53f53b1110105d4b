"""`/wechat`: the handshake, and each delivery of a message."""

import time
from collections.abc import Callable

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from sqlalchemy import Connection

from bot.channels.bodies import read_body
from bot.channels.wechat import inbound
from bot.channels.wechat.envelope import Envelope
from bot.channels.wechat.pages import asks_for_more, backlog_of
from bot.channels.wechat.passive import Window, ask_to_fetch, passive_reply
from bot.delivery.lanes import SEND, Lane
from bot.delivery.post import Post
from bot.messages import Incoming
from bot.store import outbox, wechat
from bot.store.wechat import Delivery, Quota

MAX_BODY_BYTES = 256_000
# The share of its window that a request waits, to learn whether a new account may push.
_FIRST_PUSH_SHARE = 0.5
# WeChat renews her quota when she writes, which is before Meno hears of it. Unless the pushes in
# between are allowed for, her last one would not say that there is more to fetch.
_PUSHES_THAT_MAY_CROSS = 2


class Webhook:
    def __init__(self, post: Post, envelope: Envelope, expects_refusal: Callable[[], bool]) -> None:
        self._post = post
        self._settings, self._database = post.services.settings, post.services.database
        self._envelope = envelope
        self._expects_refusal = expects_refusal

    def routes(self) -> APIRouter:
        router = APIRouter()
        router.get("/wechat")(self._handshake)
        router.post("/wechat")(self._receive)
        return router

    async def _handshake(self, request: Request) -> Response:
        self._envelope.verify(request.query_params)
        return PlainTextResponse(request.query_params.get("echostr", ""))

    async def _receive(self, request: Request) -> Response:
        window, query = Window(request, time.monotonic()), request.query_params
        self._envelope.verify_address(query)
        body = await read_body(request, MAX_BODY_BYTES)
        fields = self._envelope.open(query, body)
        message = inbound.incoming(fields)
        # A plain signature does not cover the body, so it is good for one body only.
        if not self._envelope.safe_mode and not await self._database.write(
            wechat.bind_signature, query["signature"], body
        ):
            raise HTTPException(403, "This signature has been used for another message.")
        if message and (text := await self._handle(message, inbound.quota_after(fields), window)):
            return Response(self._envelope.reply_to(fields, text), media_type="application/xml")
        return PlainTextResponse("success")

    async def _handle(self, message: Incoming, quota: Quota, window: Window) -> str | None:
        is_fetch = asks_for_more(message) and await self._database.look_up(self._is_fetch, message)
        if await self._database.look_up(_is_being_pushed_to, message):
            quota = quota._replace(pushes=quota.pushes - _PUSHES_THAT_MAY_CROSS)
        if not is_fetch:
            # Before the quota is renewed, or older pages could spend it ahead of a crisis reply.
            await self._post.accept(message)
        delivery, released = await self._database.write(_note_delivery, message, quota, is_fetch)
        if released:
            self._post.desk.wake(Lane(SEND, message.address.chat_key))
        will_push = await self._will_push(window)
        if will_push is False:
            return await passive_reply(self._database, message, delivery, window)
        if will_push is None and self._expects_refusal():
            return await self._database.look_up(ask_to_fetch, message)
        return None

    async def _will_push(self, window: Window) -> bool | None:
        # If the first push is refused, this response is the only way left to reach her.
        while (allowed := await self._database.look_up(self._may_push)) is None:
            if window.used >= _FIRST_PUSH_SHARE:
                break
            await window.pause(_FIRST_PUSH_SHARE)
        return allowed

    def _may_push(self, tx: Connection) -> bool | None:
        if not self._settings.wechat_app_secret:
            return False
        return wechat.may_push(tx, self._settings.wechat_app_id or "")

    def _is_fetch(self, tx: Connection, message: Incoming) -> bool:
        if (settled := wechat.was_fetch(tx, message.id)) is not None:
            return settled
        # Her last push, which tells her to fetch, may have arrived before it is counted.
        comes_unasked = self._may_push(tx) and wechat.pushes_left(tx, message.address.chat_key) > 1
        return not comes_unasked and bool(backlog_of(tx, message.address))


def _is_being_pushed_to(tx: Connection, message: Incoming) -> bool:
    chat_key = message.address.chat_key
    waiting = outbox.unsent(tx, chat_key)
    # With one push left she has just been told to fetch, and nothing more can go.
    return (
        bool(waiting) and waiting[0].not_before is not None and wechat.pushes_left(tx, chat_key) > 1
    )


def _note_delivery(
    tx: Connection, message: Incoming, quota: Quota, is_fetch: bool
) -> tuple[Delivery, bool]:
    """Also says whether the chat has replies that may now be pushed."""
    delivery = wechat.count_delivery(tx, message.id, is_fetch=is_fetch)
    if delivery.attempt == 1:
        wechat.renew_quota(tx, message.address.chat_key, quota)
    return delivery, outbox.release(tx, message.address.chat_key)
