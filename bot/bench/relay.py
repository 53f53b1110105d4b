"""Stands between the bench's school and the model server, and notes each call's time and tokens."""

import json
import math
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from aiohttp import ClientError, ClientSession, web

from model.serving.config import Endpoint
from model.serving.usage import Usage

_IN_REHEARSAL = {"role": "assistant", "content": "Let us see. What do you notice first?"}


@dataclass
class Call:
    request: dict[str, Any]
    began: float
    ended: float = math.inf
    received: bytes = b""

    @property
    def events(self) -> Iterator[dict[str, Any]]:
        """A whole reply is one event."""
        is_stream = not self.received.lstrip().startswith(b"{")
        for line in self.received.splitlines() if is_stream else [self.received]:
            with suppress(ValueError):
                yield json.loads(line.removeprefix(b"data:"))

    @property
    def usage(self) -> Usage | None:
        reported = [event["usage"] for event in self.events if event.get("usage")]
        return Usage.reported(reported[-1]) if reported else None


def seconds_at_model(calls: Sequence[Call], until: float) -> float:
    """Calls that overlap count once."""
    total = counted_to = 0.0
    for call in sorted(calls, key=lambda call: call.began):
        ended = min(call.ended, until)
        total += max(0.0, ended - max(call.began, counted_to))
        counted_to = max(counted_to, ended)
    return total


class Relay:
    def __init__(self, endpoint: Endpoint, http: ClientSession) -> None:
        self.endpoint = endpoint
        # It adds the model's key, so other users of the machine must not be able to guess the way.
        self.path = f"/{secrets.token_hex(16)}/v1"
        self.calls: list[Call] = []
        self._http = http
        self._headers = {"Authorization": f"Bearer {endpoint.key or 'none'}"}
        self._rehearsing = False

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """For untimed turns that load what a running school has loaded. No model is asked."""
        self._rehearsing = True
        try:
            yield
        finally:
            self._rehearsing = False

    async def handle(self, request: web.Request) -> web.StreamResponse:
        body = await request.json() if request.can_read_body else None
        if body and self._rehearsing:
            choice = {"index": 0, "message": _IN_REHEARSAL, "finish_reason": "stop"}
            return web.json_response({"choices": [choice]})
        call = Call(body or {}, time.perf_counter())
        if body:
            self.calls.append(call)
        url = self.endpoint.url + request.path.removeprefix(self.path)
        try:
            async with self._http.request(
                request.method, url, json=body, headers=self._headers
            ) as reply:
                kind = {"Content-Type": reply.content_type}
                response = web.StreamResponse(status=reply.status, headers=kind)
                await response.prepare(request)
                async for piece in reply.content.iter_any():
                    call.received += piece
                    await response.write(piece)
                return response
        except ClientError:
            return web.Response(status=502)
        finally:
            call.ended = time.perf_counter()

    async def cost(self, calls: Sequence[Call]) -> Usage:
        total = Usage(calls=len(calls))
        for call in calls:
            total += call.usage or await self._recount(call)
        return total

    async def _recount(self, call: Call) -> Usage:
        """A server reports no tokens for a reply that was stopped early, so it is asked again."""
        again = {name: value for name, value in call.request.items() if "stream" not in name}
        url = f"{self.endpoint.url}/chat/completions"
        async with self._http.post(
            url, json=again | {"max_tokens": 1}, headers=self._headers
        ) as reply:
            usage = Call(again, 0.0, received=await reply.read()).usage or Usage()
        choices = (choice for event in call.events for choice in event.get("choices", ()))
        pieces = sum(bool(choice.get("delta", {}).get("content")) for choice in choices)
        return Usage(prompt_tokens=usage.prompt_tokens, completion_tokens=pieces)
