"""`POST /telegram`. Telegram sends an update again until it gets a 2xx."""

import hashlib
import hmac
import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import SecretStr
from telegram import Bot
from telegram.error import BadRequest

from bot.channels.bodies import read_body
from bot.channels.telegram.api import UPDATE_KINDS
from bot.channels.telegram.intake import Intake, is_update
from model.errors import MenoError

PATH = "/telegram"
MAX_BODY_BYTES = 1_000_000
RECENT_ERROR_SECONDS = 600


class Webhook:
    def __init__(self, bot: Bot, url: str, secret: SecretStr | None) -> None:
        self._bot = bot
        self.url = url if urlsplit(url).path else url + PATH
        # Derived from the token, so that every worker and every restart has the same one.
        derived = hmac.new(bot.token.encode(), b"webhook", hashlib.sha256).hexdigest()
        self._secret = secret.get_secret_value() if secret else derived

    def routes(self, intake: Callable[[], Intake | None]) -> APIRouter:
        router = APIRouter()

        @router.post(PATH)
        async def receive(request: Request) -> Response:
            offered = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
            if not hmac.compare_digest(offered.encode(), self._secret.encode()):
                raise HTTPException(403, "The secret token is wrong.")
            body, update = await read_body(request, MAX_BODY_BYTES), {}
            with suppress(ValueError, RecursionError):
                update = json.loads(body)
            if not is_update(update):
                raise HTTPException(400, "The body is not an update.")
            if (ready := intake()) is None:
                raise HTTPException(503, "Meno has not reached Telegram yet.")
            await ready.accept([update])
            return Response()

        return router

    def check_form(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", self._secret):
            raise MenoError(
                "MENO_TELEGRAM_WEBHOOK_SECRET may hold only letters, digits, - and _, "
                "and at most 256 of them. Change it, or leave it unset."
            )

    async def register(self) -> None:
        try:
            await self._bot.set_webhook(
                self.url, secret_token=self._secret, allowed_updates=UPDATE_KINDS
            )
        except BadRequest as refusal:
            raise MenoError(
                f"Telegram refuses MENO_TELEGRAM_WEBHOOK_URL ({refusal.message}). "
                "It needs a public https:// address on port 443, 80, 88 or 8443."
            ) from None

    async def check(self) -> str:
        known = await self._bot.get_webhook_info()
        if known.url != self.url:
            return f"`meno serve` will register the webhook {self.url}"
        failed_at = known.last_error_date.timestamp() if known.last_error_date else 0
        if known.pending_update_count and time.time() - failed_at < RECENT_ERROR_SECONDS:
            raise MenoError(
                f"Telegram cannot deliver to {self.url} ({known.last_error_message}). "
                f"Start `meno serve`, and have your proxy pass that address on to {PATH}."
            )
        return f"by webhook at {self.url}"
