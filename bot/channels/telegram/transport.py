"""The SDK's requests over aiohttp, which takes a fraction of the CPU of its own httpx pool."""

from functools import cached_property
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData

CONNECT_SECONDS = 5.0
READ_SECONDS = 20.0
# Time enough for a file of 20 MB on a school's line.
TOTAL_SECONDS = 300.0


class Unanswered(NetworkError):
    """The request may have reached Telegram, though no answer came back."""

    def __init__(self, *, timed_out: bool) -> None:
        super().__init__("No answer")
        self.timed_out = timed_out


class Transport(BaseRequest):
    """aiohttp's errors quote the address, which holds the token, so none is passed on."""

    def __init__(self, api_url: str) -> None:
        self._address = urlsplit(api_url)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        # Found once: `trust_env` would go to a thread for it on every request.
        direct = proxy_bypass(self._address.netloc)
        return aiohttp.ClientSession(
            proxy=None if direct else getproxies().get(self._address.scheme)
        )

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        """The session opens with the first request."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        timeout = aiohttp.ClientTimeout(
            TOTAL_SECONDS,
            connect=CONNECT_SECONDS,
            # The SDK's mark for "not given" is false.
            sock_read=read_timeout or READ_SECONDS,
        )
        body = _form(request_data) if request_data else None
        try:
            async with self._session.request(method, url, data=body, timeout=timeout) as response:
                return response.status, await response.read()
        except (
            aiohttp.ClientConnectorError,
            aiohttp.ConnectionTimeoutError,
            aiohttp.ClientHttpProxyError,
        ):
            raise NetworkError("No connection") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unanswered(timed_out=isinstance(error, TimeoutError)) from None


def _form(request: RequestData) -> aiohttp.FormData:
    # Quoting would turn a Chinese file name into percent signs.
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, content, kind) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return form
