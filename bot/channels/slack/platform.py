"""Slack as delivery sees it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager

from fastapi import APIRouter

from bot.channels.channel import Platform, TryLater, Undeliverable
from bot.channels.pacing import Pace
from bot.channels.slack import inbound
from bot.channels.slack.client import Client, SlackError
from bot.channels.slack.listening import Listener
from bot.channels.slack.markup import Text, messages_of
from bot.delivery.post import Post
from bot.messages import Address, Attachment, File, Reply
from model.errors import MenoError
from prompts import Language, detect_language, phrase

log = logging.getLogger(__name__)

SCOPES = frozenset(
    """app_mentions:read channels:history chat:write commands files:read files:write
    groups:history im:history im:write mpim:history""".split()
)
BAD_TOKEN_WAIT_SECONDS = 30

_BAD_TOKEN = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
_NOBODY_THERE = {"channel_not_found", "not_in_channel", "is_archived", "user_not_found"}

Part = Text | tuple[File, Language]


class Slack(Platform[Part]):
    name = inbound.CHANNEL

    def __init__(self, post: Post) -> None:
        self._settings = post.services.settings
        self._client = Client(self._settings, post.services.database)
        self._listener = Listener(post, self._client)
        self._posts = Pace(1.0)
        # The workspace may edit 50 times a minute, and finished replies need their share.
        self._previews = Pace(3.0, burst=5)
        self._floods = Pace(0.0)

    async def check(self) -> str:
        app_token, setting = self._settings.slack_app_token, "MENO_SLACK_BOT_TOKEN"
        try:
            async with self._client.connected():
                meno = await self._client.identify()
                if app_token:
                    setting = "MENO_SLACK_APP_TOKEN"
                    await self._client.open_socket(app_token.get_secret_value())
        except TryLater:
            raise MenoError(
                f"Cannot reach Slack at {self._settings.slack_api_url}. "
                "Check the network and MENO_SLACK_API_URL."
            ) from None
        except SlackError as error:
            raise MenoError(f"{error} Copy {setting} again from the app's settings.") from None
        granted = meno.headers.get("x-oauth-scopes")
        if granted and (missing := SCOPES - set(granted.replace(",", " ").split())):
            raise MenoError(
                f"The Slack app lacks the scopes {', '.join(sorted(missing))}. "
                "Add them under OAuth & Permissions, then reinstall the app."
            )
        road = "Socket Mode" if app_token else "events at /slack/events"
        return f"@{meno.get('user')} in {meno.get('team')}; {road}"

    def routes(self) -> APIRouter | None:
        secret = self._settings.slack_signing_secret
        return self._listener.routes(secret.get_secret_value()) if secret else None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._client.connected():
            listening = asyncio.create_task(self._listen())
            try:
                yield
            finally:
                listening.cancel()
                await asyncio.gather(listening, return_exceptions=True)

    def split(self, reply: Reply) -> Sequence[Part]:
        files = [(reply.file, detect_language(reply.text))] if reply.file else []
        return [*messages_of(reply), *files]

    async def send(self, address: Address, part: Part, draft: str | None) -> None:
        try:
            with self._heeding_floods(address):
                if isinstance(part, Text):
                    await self._say(address, part.in_thread() if address.thread else part, draft)
                else:
                    await self._upload(address, *part)
        except SlackError as error:
            if error.code in _BAD_TOKEN:
                log.error("%s Replies wait until MENO_SLACK_BOT_TOKEN is mended.", error)
                raise TryLater(BAD_TOKEN_WAIT_SECONDS) from None
            if error.code in _NOBODY_THERE:
                raise Undeliverable from error
            raise

    async def preview(
        self, address: Address, turn: int, text: str, draft: str | None
    ) -> str | None:
        if self._previews.delay() or self._posts.delay(address.chat):
            return draft
        await self._previews.wait()
        shown = messages_of(Reply(text=f"{text} …"))[0]
        with self._heeding_floods(address):
            if draft is None:
                return await self._post(address, shown)
            await self._client.edit(draft, shown)
        return draft

    async def download(self, attachment: Attachment) -> bytes:
        file = inbound.SharedFile.model_validate_json(attachment.reference)
        return await self._client.download(attachment.name, file)

    async def _listen(self) -> None:
        await self._listener.own_id()
        if app_token := self._settings.slack_app_token:
            await self._listener.hold_socket(app_token.get_secret_value())

    @contextmanager
    def _heeding_floods(self, address: Address) -> Iterator[None]:
        """When Slack asks for a wait, that chat gets nothing and no chat gets a preview."""
        if wait := self._floods.delay(address.chat):
            raise TryLater(wait)
        try:
            yield
        except TryLater as busy:
            self._floods.pause(address.chat, busy.seconds)
            self._previews.pause("", busy.seconds)
            raise

    async def _say(self, address: Address, text: Text, draft: str | None) -> None:
        try:
            await (self._client.edit(draft, text) if draft else self._post(address, text))
        except SlackError as error:
            if error.code == "invalid_blocks" and text.buttons:
                await self._say(address, text.without_buttons(), draft)
            elif draft and error.code not in _BAD_TOKEN:
                # Someone has deleted the preview, or the workspace forbids edits.
                await self._say(address, text, None)
            else:
                raise

    async def _post(self, address: Address, text: Text) -> str:
        await self._posts.wait(address.chat)
        return await self._client.post(address, text)

    async def _upload(self, address: Address, file: File, language: Language) -> None:
        try:
            await self._client.upload(address, file)
        except SlackError as error:
            apology = phrase("slack.not_uploaded", language, name=file.name, reason=error.code)
            await self._post(address, messages_of(Reply(text=apology))[0])
