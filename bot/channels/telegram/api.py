"""The Bot API client, and what its failures mean."""

import re
import warnings
from datetime import timedelta

from telegram import Bot
from telegram.error import RetryAfter, TelegramError
from telegram.warnings import PTBUserWarning

from bot.channels.telegram.transport import Transport
from model.errors import MenoError

UPDATE_KINDS = ["message", "edited_message", "callback_query", "poll_answer"]

WRONG_TOKEN = (
    "Telegram does not know the token in MENO_TELEGRAM_TOKEN. Copy it again from @BotFather; "
    "if MENO_TELEGRAM_API_URL is set, it must not end in /bot."
)
OUT_OF_REACH = "Telegram cannot be reached. Check the network, any proxy and MENO_TELEGRAM_API_URL."


def make_bot(token: str, api_url: str) -> Bot:
    # The library warns at each look at `retry_after`, and when updates are fetched unparsed.
    warnings.filterwarnings("ignore", category=PTBUserWarning)
    request = Transport(api_url)
    return Bot(
        token,
        base_url=f"{api_url}/bot",
        base_file_url=f"{api_url}/file/bot",
        request=request,
        get_updates_request=request,
    )


def check_form(token: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9:_-]+", token):
        raise MenoError(
            "MENO_TELEGRAM_TOKEN holds a space or another character that no token has. "
            "Copy it again from @BotFather."
        )


def seconds_to_wait(flood: RetryAfter) -> float:
    wait = flood.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def says(error: TelegramError, words: str) -> bool:
    """The Bot API tells its refusals apart by their description alone."""
    return words in error.message.lower()
