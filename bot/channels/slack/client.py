"""Slack's Web API, with its failures in the terms that delivery knows."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from cachetools import LRUCache
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.channels import calling
from bot.channels.channel import TryLater
from bot.channels.slack.history import private_chat_of
from bot.channels.slack.inbound import SharedFile
from bot.channels.slack.markup import Text
from bot.messages import Address, File
from bot.settings import Settings
from bot.store.database import Database
from model.errors import MenoError

_FILE_DOMAINS = ("files.slack.com", "files.slack-gov.com")
_LONGEST_THREAD = 1000
_BUSY = {"ratelimited", "rate_limited", "service_unavailable", "internal_error", "fatal_error"}


class SlackError(MenoError):
    def __init__(self, code: str) -> None:
        super().__init__(f"Slack answered {code}.")
        self.code = code


class Client:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._api_url = settings.slack_api_url
        self._token = (
            settings.slack_bot_token.get_secret_value() if settings.slack_bot_token else ""
        )
        # Delivery does the retrying, since it alone can tell a restart from a second copy.
        self._web = AsyncWebClient(self._token, f"{self._api_url}/", retry_handlers=[])
        self.private_chats: LRUCache[str, str] = LRUCache(10_000)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with calling.new_session() as self._session:
            self._web.session = self._session
            yield

    async def identify(self) -> AsyncSlackResponse:
        with _translated(repeatable=True):
            return await self._web.auth_test()

    async def open_socket(self, app_token: str) -> None:
        with _translated(repeatable=True):
            await self._web.apps_connections_open(app_token=app_token)

    async def post(self, address: Address, text: Text) -> str:
        """Returns what `edit` needs to find the message."""
        chat = await self._chat_id(address)
        with _translated(repeatable=False):
            posted = await self._web.chat_postMessage(
                channel=chat,
                thread_ts=address.thread,
                unfurl_links=False,
                unfurl_media=False,
                **_content(text),
            )
        return f"{posted.get('channel', chat)} {posted['ts']}"

    async def edit(self, message: str, text: Text) -> None:
        chat, ts = message.split()
        with _translated(repeatable=True):
            await self._web.chat_update(channel=chat, ts=ts, **_content(text))

    async def open_dialog(self, trigger: str, view: dict[str, Any]) -> None:
        with _translated(repeatable=True):
            await self._web.views_open(trigger_id=trigger, view=view)

    async def thread(self, chat: str, ts: str) -> list[dict[str, Any]]:
        """Its messages, the oldest first."""
        with _translated(repeatable=True):
            replies = await self._web.conversations_replies(
                channel=chat, ts=ts, limit=_LONGEST_THREAD
            )
        return replies.get("messages", [])

    async def upload(self, address: Address, file: File) -> None:
        chat = await self._chat_id(address)
        with _translated(repeatable=False):
            await self._web.files_upload_v2(
                channel=chat, thread_ts=address.thread, filename=file.name, file=file.content
            )

    async def download(self, name: str, file: SharedFile) -> bytes:
        calling.check_size(name, file.size)
        url = file.url_private_download or file.url_private
        # A shared link, to a cloud drive say, looks like a file too, and must not get the token.
        if not calling.is_served_by(url, self._api_url, _FILE_DOMAINS):
            raise calling.NotFetched(name, "gone")
        with calling.translated(repeatable=True):
            async with self._session.get(
                url,
                headers={"Authorization": f"Bearer {self._token}"},
                allow_redirects=False,
                timeout=calling.DOWNLOAD_TIMEOUT,
            ) as response:
                data = await calling.read_file(response, name)
        # Without the scope, Slack answers with its sign-in page or with the way to it.
        is_page = response.content_type == "text/html" and len(data) != file.size
        if response.status in (302, 401, 403) or (response.status == 200 and is_page):
            raise calling.NotFetched(name, "no_scope")
        if response.status != 200:
            raise calling.NotFetched(name, "gone")
        return data

    async def _chat_id(self, address: Address) -> str:
        """A person's id will do for a message, but a file needs the id of the chat with her."""
        chat = address.chat
        if chat.startswith(("U", "W")) and chat not in self.private_chats:
            found = await self._database.look_up(private_chat_of, chat) or await self._open(chat)
            if found:
                self.private_chats[chat] = found
        return self.private_chats.get(chat, chat)

    async def _open(self, user: str) -> str | None:
        """The last resort, since the whole workspace may do this only 50 times a minute."""
        with suppress(SlackError, TryLater), _translated(repeatable=True):
            match (await self._web.conversations_open(users=user)).get("channel"):
                case {"id": str(chat)}:
                    return chat
        return None


def _content(text: Text) -> dict[str, Any]:
    # With any other `parse`, Slack would turn "@channel" into a ping.
    return {"text": text.mrkdwn, "blocks": text.blocks() or None, "parse": "none"}


@contextmanager
def _translated(*, repeatable: bool) -> Iterator[None]:
    try:
        with calling.translated(repeatable=repeatable):
            yield
    except SlackRequestError:
        raise TryLater(calling.OUTAGE_WAIT_SECONDS) from None
    except SlackApiError as error:
        # The SDK gives the bare HTTP response when the body is not JSON.
        response = error.response
        is_json = isinstance(response, AsyncSlackResponse) and isinstance(response.data, dict)
        status = response.status_code if hasattr(response, "status_code") else response.status
        code = (response.get("error") if is_json else None) or f"status {status}"
        if status == 429 or status >= 500 or code in _BUSY:
            wait = response.headers.get("Retry-After", calling.OUTAGE_WAIT_SECONDS)
            raise TryLater(float(wait)) from None
        raise SlackError(code) from None
