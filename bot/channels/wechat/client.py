"""WeChat's own API: the access token, pushed messages and photos."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from bot.channels import calling
from bot.channels.channel import Held, TryLater, Undeliverable
from bot.settings import Settings
from model.errors import MenoError

T = TypeVar("T")

_BUSY = {-1: 1, 45009: 60, 45011: 5}
_TOKEN_EXPIRED = {40001, 40014, 42001}
_NOT_PERMITTED = {48001, 48004, 50001, 50002}
_QUOTA_SPENT = {45015, 45047}
_NO_SUCH_USER = 40003
_NEVER_TAKEN = {_NO_SUCH_USER, 43004, 45002, 48002}
_TOKEN_FIXES = {
    40013: "Check MENO_WECHAT_APP_ID",
    40164: "Add this server's address to the account's IP allowlist",
}
_PHOTO_DOMAINS = ("qpic.cn",)


class WeChatError(MenoError):
    def __init__(self, code: int) -> None:
        super().__init__(f"WeChat answered with error {code}.")
        self.code = code


class CannotPush(MenoError):
    """Nobody can be pushed to until the account or its settings change."""


class NoToken(CannotPush):
    pass


class Client:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._token = ""
        self._token_until = 0.0
        self._fetching_token = asyncio.Lock()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with calling.new_session() as self._session:
            yield

    async def push(self, user: str, text: str) -> None:
        message = {"touser": user, "msgtype": "text", "text": {"content": text}}
        try:
            await self._with_token(lambda token: self._post("message/custom/send", message, token))
        except WeChatError as error:
            if error.code in _NOT_PERMITTED:
                raise CannotPush(f"The account may not push (error {error.code}).") from None
            if error.code in _QUOTA_SPENT:
                raise Held from None
            if error.code in _NEVER_TAKEN:
                raise Undeliverable from None
            raise

    async def may_push(self) -> bool | None:
        """Asks to show "typing" to nobody, which needs the same permission. None if unclear."""
        await self._access_token()
        nobody = {"touser": "nobody", "command": "CancelTyping"}
        try:
            with suppress(TryLater):
                await self._with_token(
                    lambda token: self._post(
                        "message/custom/typing", nobody, token, repeatable=True
                    )
                )
        except WeChatError as error:
            if error.code in {_NO_SUCH_USER, *_NOT_PERMITTED}:
                return error.code == _NO_SUCH_USER
        return None

    async def photo(self, name: str, media_id: str, url: str) -> bytes:
        """An account with no secret, or no permission, still has the photo's public address."""
        api_url = self._settings.wechat_api_url
        if self._settings.wechat_app_secret and media_id:
            media = URL(f"{api_url}/cgi-bin/media/get") % {"media_id": media_id}
            with suppress(WeChatError, NoToken, calling.NotFetched):
                return await self._with_token(
                    lambda token: self._get(name, media % {"access_token": token})
                )
        secure_url = url.replace("http://", "https://", 1)
        for candidate in (url, secure_url):
            if calling.is_served_by(candidate, api_url, _PHOTO_DOMAINS):
                return await self._get(name, URL(candidate))
        raise calling.NotFetched(name, "gone")

    async def _with_token(self, call: Callable[[str], Awaitable[T]]) -> T:
        for _ in range(2):
            token = await self._access_token()
            try:
                return await call(token)
            except WeChatError as error:
                if error.code not in _TOKEN_EXPIRED:
                    raise
                if token == self._token:
                    self._token_until = 0.0
        raise TryLater(calling.OUTAGE_WAIT_SECONDS)

    async def _access_token(self) -> str:
        """A stable token, so that one worker's fetch does not void the others'."""
        secret = self._settings.wechat_app_secret
        credentials = {
            "grant_type": "client_credential",
            "appid": self._settings.wechat_app_id,
            "secret": secret and secret.get_secret_value(),
        }
        async with self._fetching_token:
            if time.monotonic() >= self._token_until:
                try:
                    issued = await self._post("stable_token", credentials, repeatable=True)
                except WeChatError as error:
                    fix = _TOKEN_FIXES.get(error.code, "Check MENO_WECHAT_APP_SECRET")
                    raise NoToken(f"WeChat gave no token (error {error.code}). {fix}.") from None
                self._token = issued["access_token"]
                self._token_until = time.monotonic() + issued["expires_in"] - 60
            return self._token

    async def _post(
        self, method: str, body: object, token: str | None = None, *, repeatable: bool = False
    ) -> dict[str, Any]:
        with calling.translated(repeatable=repeatable):
            async with self._session.post(
                f"{self._settings.wechat_api_url}/cgi-bin/{method}",
                params={"access_token": token} if token else None,
                # WeChat would show a \u escape as it stands.
                data=json.dumps(body, ensure_ascii=False).encode(),
                headers={aiohttp.hdrs.CONTENT_TYPE: "application/json"},
                raise_for_status=True,
            ) as response:
                return _result(await response.read())

    async def _get(self, name: str, url: URL) -> bytes:
        with calling.translated(repeatable=True):
            async with self._session.get(
                url, allow_redirects=False, timeout=calling.DOWNLOAD_TIMEOUT
            ) as response:
                data = await calling.read_file(response, name)
        if data.startswith(b"{"):
            _result(data)
        if response.status != 200:
            raise calling.NotFetched(name, "gone")
        return data


def _result(body: bytes) -> dict[str, Any]:
    """Errors, too, come with status 200."""
    try:
        result: dict[str, Any] = json.loads(body)
    except ValueError:
        raise TryLater(calling.OUTAGE_WAIT_SECONDS) from None
    code = result.get("errcode")
    if code in _BUSY:
        raise TryLater(_BUSY[code])
    if code:
        raise WeChatError(code)
    return result
