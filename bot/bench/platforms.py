"""Stand-ins for Telegram, Slack and WeChat. They sign what they deliver, and take every reply."""

import json
import secrets
import time
from collections.abc import Callable
from itertools import count
from typing import Any
from xml.sax.saxutils import escape

from aiohttp import web
from slack_sdk.signature import SignatureVerifier

from bot.channels.wechat.crypto import signature

_SERIALS = count(1)
_SHOW_A_REPLY = frozenset(
    """sendMessage editMessageText sendDocument sendPoll
    chat.postMessage chat.update files.completeUploadExternal send""".split()
)


class Platforms:
    def __init__(self) -> None:
        self.secret = secrets.token_hex(16)
        self.last_reply_at = 0.0
        # Each gives the arguments of a request to the school's server.
        self.deliveries: dict[str, Callable[[str, str], dict[str, Any]]] = {
            "telegram": self._telegram,
            "slack": self._slack,
            "wechat": self._wechat,
        }

    def settings(self, url: str) -> dict[str, dict[str, str]]:
        """What switches each channel on, with this at `url` in the platform's place."""
        secret = self.secret
        return {
            "api": {"api_key": secret},
            "telegram": {
                "telegram_token": "1:bench",
                "telegram_api_url": url,
                "telegram_webhook_url": f"{url}/webhook",
                "telegram_webhook_secret": secret,
            },
            "slack": {
                "slack_bot_token": "xoxb-bench",
                "slack_signing_secret": secret,
                "slack_api_url": f"{url}/api",
            },
            "wechat": {
                "wechat_token": secret,
                "wechat_app_id": "bench",
                "wechat_app_secret": secret,
                "wechat_api_url": url,
            },
        }

    async def handle(self, request: web.Request) -> web.Response:
        await request.read()
        method = request.path.rpartition("/")[2]
        if method in _SHOW_A_REPLY:
            self.last_reply_at = time.perf_counter()
        telegram: object = True
        if method == "getMe":
            telegram = {"id": 1, "is_bot": True, "first_name": "Meno", "username": "bench_bot"}
        elif method in _SHOW_A_REPLY:
            telegram = {"message_id": 1, "date": 0, "chat": {"id": 1, "type": "private"}}
        # One body does for every call, since each client reads only the fields that it knows.
        slack = {"user_id": "UMENO", "ts": "1.0", "file_id": "F1", "files": [{"id": "F1"}]}
        upload = {"upload_url": str(request.url.with_path("/upload"))}
        wechat = {"access_token": "bench", "expires_in": 7200}
        return web.json_response({"ok": True, "result": telegram, **slack, **upload, **wechat})

    def _telegram(self, user: str, text: str) -> dict[str, Any]:
        serial = next(_SERIALS)
        message = {
            "message_id": serial,
            "date": int(time.time()),
            "chat": {"id": int(user), "type": "private"},
            "from": {"id": int(user), "is_bot": False, "first_name": "Pupil"},
            "text": text,
        }
        return {
            "url": "/telegram",
            "json": {"update_id": serial, "message": message},
            "headers": {"X-Telegram-Bot-Api-Secret-Token": self.secret},
        }

    def _slack(self, user: str, text: str) -> dict[str, Any]:
        now = str(int(time.time()))
        place = {"channel": f"D{user}", "user": user, "ts": f"{now}.{next(_SERIALS)}"}
        event = {"type": "message", "text": escape(text), **place}
        body = json.dumps({"type": "event_callback", "event": event})
        signed = SignatureVerifier(self.secret).generate_signature(timestamp=now, body=body)
        headers = {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": signed}
        return {
            "url": "/slack/events",
            "data": body,
            "headers": {"Content-Type": "application/json", **headers},
        }

    def _wechat(self, user: str, text: str) -> dict[str, Any]:
        now, serial = str(int(time.time())), str(next(_SERIALS))
        fields = {"ToUserName": "bench", "FromUserName": user, "MsgId": serial, "MsgType": "text"}
        elements = (f"<{k}>{escape(v)}</{k}>" for k, v in {**fields, "Content": text}.items())
        signed = signature(self.secret, now, serial)
        return {
            "url": "/wechat",
            "data": f"<xml>{''.join(elements)}</xml>",
            "params": {"timestamp": now, "nonce": serial, "signature": signed},
        }
