"""`/v1`: each request is one turn, on the same path as every other channel's."""

import asyncio
import hashlib
import hmac
import logging
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from bot.channels.api import chats
from bot.channels.api.growing import GrowingReply
from bot.channels.api.request import ChatRequest
from bot.channels.api.response import DONE, ApiError, Completion, event, model_list
from bot.channels.bodies import read_body
from bot.channels.channel import Channel
from bot.delivery.dispatch import every
from bot.delivery.post import Post
from bot.messages import Address, Incoming
from bot.store.database import StoreError
from model.errors import MenoError, ModelUnavailable

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 1_000_000
MIN_KEY_CHARACTERS = 16

# Whoever has the key can claim any name, so no command here shows what is stored of a person.
_FOR_ANYONE = ("ask", "socratic", "essay", "talk", "reset", "start", "help", "sos")
_FOR_A_USER = (*_FOR_ANYONE, "join", "name", "forget")

Handler = Callable[[Request], Awaitable[Response]]


class Api(Channel):
    name = chats.CHANNEL

    def __init__(self, post: Post) -> None:
        self._post, self._database = post, post.services.database
        key = post.services.settings.api_key
        self._key = key.get_secret_value() if key else ""
        self._turns: set[asyncio.Task[ApiError | None]] = set()

    async def check(self) -> str:
        if not self._key.isascii() or self._key != self._key.strip():
            raise MenoError("MENO_API_KEY cannot go in a header. Use plain letters and digits.")
        if len(self._key) < MIN_KEY_CHARACTERS:
            return "at /v1, with a key short enough to guess: `openssl rand -hex 24` makes one"
        return "at /v1"

    def routes(self) -> APIRouter:
        router = APIRouter(prefix="/v1")
        router.get("/models")(self._behind_key(_models))
        router.post("/chat/completions")(self._behind_key(self._complete))
        return router

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tidying = asyncio.create_task(every(3600, lambda: self._database.write(chats.drop_old)))
        try:
            yield
        finally:
            tasks = [tidying, *self._turns]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _behind_key(self, handler: Handler) -> Handler:
        async def guarded(request: Request) -> Response:
            scheme, _, key = request.headers.get("authorization", "").partition(" ")
            try:
                if scheme.lower() != "bearer" or not _is_same(key.strip(), self._key):
                    raise ApiError(401, "The API key is wrong.", code="invalid_api_key")
                return await handler(request)
            except HTTPException as error:
                return ApiError(error.status_code, error.detail).response()
            except ApiError as error:
                return error.response()

        return guarded

    async def _complete(self, http: Request) -> Response:
        request = ChatRequest.read(await read_body(http, MAX_BODY_BYTES))
        message = self._incoming(request)
        reply = GrowingReply(message.address, message.may_use or (), streamed=bool(request.stream))
        # A task of its own: a client that hangs up must not stop an alert from going out.
        turn = asyncio.create_task(self._take_turn(request, message, reply))
        self._turns.add(turn)
        turn.add_done_callback(self._turns.discard)
        turn.add_done_callback(lambda _: reply.end())

        completion, pieces = Completion(request.model, request.turns), reply.pieces()
        # The status line waits for the first words, so that a failure before them can set it.
        if request.stream and (first := await anext(pieces, None)):
            with_usage = bool(request.stream_options and request.stream_options.include_usage)

            async def events() -> AsyncIterator[str]:
                yield completion.chunk(role="assistant", content=first)
                async for piece in pieces:
                    yield completion.chunk(content=piece)
                if error := turn.result():
                    yield event(error.body)
                    return
                yield completion.chunk("stop")
                if with_usage:
                    yield completion.usage_chunk(reply.text)
                yield DONE

            unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
            return StreamingResponse(events(), headers=unbuffered, media_type="text/event-stream")
        if error := await asyncio.shield(turn):
            raise error
        return JSONResponse(completion.whole(reply.text))

    def _incoming(self, request: ChatRequest) -> Incoming:
        serial = uuid.uuid4().hex
        account = f"user {request.user}" if request.user else f"{chats.GUEST} {serial}"
        return Incoming(
            id=serial,
            address=Address(channel=self.name, chat=account, thread=serial),
            user=account,
            display_name=request.user or chats.GUEST,
            text=request.turns[-1],
            trusted=True,
            requested=request.skill,
            switched_off=request.tools_off,
            may_use=_FOR_A_USER if request.user else _FOR_ANYONE,
        )

    async def _take_turn(
        self, request: ChatRequest, message: Incoming, reply: GrowingReply
    ) -> ApiError | None:
        try:
            past = await self._database.read(chats.so_far, request)
            message = message.model_copy(update={"past": past})
            await self._post.ask(message, reply.caller)
            said = None if reply.has_failed else reply.text
            await self._database.write(chats.keep, request, message, said)
        except StoreError as error:
            log.error("%s", error)
            return ApiError(503, "Meno's database is not available. Try again later.")
        if said:
            return None
        log.warning("A request to /v1 got no reply: %s", reply.caller.failure)
        if isinstance(reply.caller.failure, ModelUnavailable):
            return ApiError(503, "Meno's language model is not available. Try again later.")
        return ApiError(502, "Meno got no usable answer. Try putting it another way.")


async def _models(request: Request) -> Response:
    return JSONResponse(model_list())


def _is_same(given: str, key: str) -> bool:
    """By digest, so that the time taken tells nothing even of the key's length."""
    return hmac.compare_digest(*(hashlib.sha256(each.encode()).digest() for each in (given, key)))
