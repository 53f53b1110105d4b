"""What an HTTP call to a platform can come to, in the terms that delivery knows."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import aiohttp

from bot.channels.channel import MaybeSent, TryLater
from bot.documents import UnreadableFile
from bot.messages import MAX_FILE_BYTES
from prompts import Language, phrase

OUTAGE_WAIT_SECONDS = 2
DOWNLOAD_TIMEOUT = aiohttp.ClientTimeout(total=120, sock_connect=5, sock_read=20)


class NotFetched(UnreadableFile):
    """`cause` is a key of `prompts/phrases/fetching.toml`."""

    def say(self, language: Language) -> str:
        return phrase(f"fetching.{self.cause}", language, name=self.name, **self.details)


def new_session() -> aiohttp.ClientSession:
    timeout = aiohttp.ClientTimeout(sock_connect=5, sock_read=20)
    return aiohttp.ClientSession(timeout=timeout, trust_env=True)


@contextmanager
def translated(*, repeatable: bool) -> Iterator[None]:
    """A call that is not `repeatable` may have had its effect before the connection failed.

    The cause is dropped, since its message may hold an address with a token in it.
    """
    try:
        yield
    except (aiohttp.ClientError, TimeoutError) as error:
        never_taken = (
            aiohttp.ClientConnectorError,
            aiohttp.ConnectionTimeoutError,
            aiohttp.ClientResponseError,
        )
        if repeatable or isinstance(error, never_taken):
            raise TryLater(OUTAGE_WAIT_SECONDS) from None
        raise MaybeSent from None


async def read_file(response: aiohttp.ClientResponse, name: str) -> bytes:
    """Stops as soon as the file is known to be too large."""
    if response.status == 429 or response.status >= 500:
        raise TryLater(OUTAGE_WAIT_SECONDS)
    check_size(name, response.content_length or 0)
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        check_size(name, len(data))
    return bytes(data)


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise NotFetched(name, "too_large", megabytes=MAX_FILE_BYTES // 10**6)


def is_served_by(url: str, api_url: str, domains: tuple[str, ...]) -> bool:
    """Whether a file's address is at the configured API, or under one of the platform's domains."""
    try:
        place, api = urlsplit(url), urlsplit(api_url)
    except ValueError:
        return False
    if (place.scheme, place.netloc) == (api.scheme, api.netloc):
        return True
    # The whole of `netloc`, so that no port, user name or backslash can redirect the call.
    is_bare_host = place.netloc.replace(".", "").replace("-", "").isalnum()
    is_theirs = any(f".{place.netloc}".endswith(f".{domain}") for domain in domains)
    return place.scheme == "https" and is_bare_host and is_theirs
