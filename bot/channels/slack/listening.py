"""What Slack sends, by either road. Each message is stored before Slack hears that it arrived."""

import asyncio
import logging
import re
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from slack_bolt import BoltResponse
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.signature import SignatureVerifier
from slack_sdk.web.async_client import AsyncWebClient

from agents.outcome import Button
from bot.channels.bodies import read_body
from bot.channels.channel import TryLater
from bot.channels.slack import dialogs, threads, typed
from bot.channels.slack.client import Client, SlackError
from bot.channels.slack.history import has_begun
from bot.channels.slack.inbound import OnMessage, Press, Said, Shortcut, Slash, Submission
from bot.delivery.post import Post
from bot.messages import printable
from prompts import detect_language, phrase

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 1_000_000
# Slack wants its acknowledgement within three.
IDENTIFY_SECONDS = 1.0
CALL_SECONDS = 1.5

_ANY = re.compile(".*")
# What reading a payload of the wrong shape raises, in Bolt or in pydantic.
_MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError)


class Listener:
    def __init__(self, post: Post, client: Client) -> None:
        self._post = post
        self._client = client
        self._own_id: str | None = None
        self._app = AsyncApp(
            name="meno",
            client=AsyncWebClient(base_url=f"{post.services.settings.slack_api_url}/"),
            authorize=_one_workspace,
            process_before_response=True,
            # Bolt parses a body before it checks the signature, so `routes` checks it first.
            request_verification_enabled=False,
        )
        self._app.event(_ANY)(self._on_event)
        self._app.command(_ANY)(self._on_slash)
        self._app.block_action(_ANY)(self._on_press)
        self._app.message_shortcut(_ANY)(self._on_shortcut)
        self._app.view_submission(dialogs.CALLBACK)(self._on_submission)
        self._app.error(_on_error)

    def routes(self, signing_secret: str) -> APIRouter:
        router, verifier = APIRouter(), SignatureVerifier(signing_secret)

        @router.post("/slack/events")
        async def receive(request: Request) -> Response:
            body = await read_body(request, MAX_BODY_BYTES)
            if not verifier.is_valid_request(body, dict(request.headers)):
                raise HTTPException(401, "The signature is wrong, or over five minutes old.")
            try:
                parsed = AsyncBoltRequest(body=body.decode(), headers=dict(request.headers))
                answer = await self._app.async_dispatch(parsed)
            except _MALFORMED:
                raise HTTPException(400, "The body is not one of Slack's payloads.") from None
            return Response(answer.body, answer.status, answer.first_headers_without_set_cookie())

        return router

    async def hold_socket(self, app_token: str) -> None:
        """Connects, and connects again after each failure, until cancelled."""
        socket = AsyncSocketModeHandler(self._app, app_token)
        try:
            await socket.connect_async()  # type: ignore[no-untyped-call]
            await asyncio.Event().wait()
        finally:
            await socket.close_async()  # type: ignore[no-untyped-call]

    async def own_id(self) -> str | None:
        """None while Slack cannot say, which is no reason to refuse a message."""
        if self._own_id is None:
            try:
                async with asyncio.timeout(IDENTIFY_SECONDS):
                    self._own_id = (await self._client.identify()).get("user_id")
            except (TryLater, TimeoutError, SlackError):
                log.warning("Slack does not answer or refuses the token. Run `meno doctor`.")
        return self._own_id

    async def _on_event(self, event: dict[str, Any]) -> None:
        said = Said.found_in(event)
        if said is None or said.user == (meno := await self.own_id()):
            return
        message = said.incoming(meno)
        if said.is_private:
            self._client.private_chats[said.user] = said.channel
        elif not said.mentions(meno):
            for_meno = said.thread_ts and not said.text.startswith("<@")
            database = self._post.services.database
            if not (for_meno and await database.look_up(has_begun, message.conversation)):
                return
        if meno and said.thread_ts and not message.quoted and threads.may_point_back(said, meno):
            thread = await self._thread(said.channel, said.thread_ts)
            message = message.model_copy(
                update={"quoted": printable(threads.meant_by(said, thread, meno))}
            )
        await self._post.accept(message)

    async def _thread(self, chat: str, ts: str) -> list[dict[str, Any]]:
        """Her message must be stored whatever Slack says, since it may tell of danger."""
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return await self._client.thread(chat, ts)
        except (TryLater, TimeoutError, SlackError):
            log.warning("Slack did not give a thread, so a command in it points at no message.")
            return []

    async def _on_slash(self, command: dict[str, Any], ack: AsyncAck) -> None:
        slash = Slash.model_validate(command)
        await self._post.accept(slash.incoming())
        elsewhere = slash.channel_id.startswith(("C", "G"))
        note = phrase("slack.answer_in_private", detect_language(slash.text))
        await ack(note if elsewhere else "")

    async def _on_press(self, body: dict[str, Any], ack: AsyncAck) -> None:
        press = Press.model_validate(body)
        await self._do(press, press.button, press.actions[0].action_ts)
        await ack()

    async def _on_shortcut(self, body: dict[str, Any], ack: AsyncAck) -> None:
        shortcut = Shortcut.model_validate(body)
        quoted = typed.as_written(shortcut.message.text)
        button = dialogs.for_shortcut(shortcut.callback_id, detect_language(quoted))
        await self._do(shortcut, button, shortcut.trigger_id, quoted)
        await ack()

    async def _do(self, act: OnMessage, button: Button, serial: str, quoted: str = "") -> None:
        """If its dialog will not open, the bare command is sent, as on other channels."""
        if button.form:
            view = dialogs.modal(button, act.address, private=act.is_private, quoted=quoted)
            try:
                async with asyncio.timeout(CALL_SECONDS):
                    await self._client.open_dialog(act.trigger_id, view)
                return
            except (TryLater, TimeoutError, SlackError) as error:
                log.warning("Slack did not open a dialog: %r", error)
        await self._post.accept(act.saying(button.command, serial, quoted))

    async def _on_submission(self, body: dict[str, Any], ack: AsyncAck) -> None:
        """Until it is acknowledged the dialog stays open, with her words in it."""
        await self._post.accept(Submission.model_validate(body).incoming())
        await ack()


async def _one_workspace() -> AuthorizeResult:
    """Bolt would call Slack here, and acknowledge a message unread if the call were refused."""
    return AuthorizeResult(enterprise_id=None, team_id=None)


async def _on_error(error: Exception) -> BoltResponse:
    if isinstance(error, _MALFORMED):
        log.warning("Slack sent a payload that cannot be read (%s)", type(error).__name__)
        return BoltResponse(status=400)
    log.error("A message from Slack was not stored, so Slack will send it again", exc_info=error)
    return BoltResponse(status=503)
