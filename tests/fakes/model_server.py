"""A scripted model that speaks OpenAI's protocol on loopback.

`python -m tests.fakes.model_server PORT [DELAY]` runs one for benchmarks.
"""

import asyncio
import json
import math
import re
import sys
import threading
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.fakes.own_loop import OwnLoop

DEFAULT_REPLY = "Let us think about it together. What do you notice first?"


@dataclass
class ToolCall:
    name: str
    arguments: dict = field(default_factory=dict)


@dataclass
class HttpError:
    """With status 200 the error comes in the body, or as an event of the stream."""

    status: int
    message: str = "the scripted model failed"


@dataclass
class Odds:
    """The probabilities of the first token."""

    tokens: dict


@dataclass
class CutOff:
    """Streams its text and then stops short, or sends `error` if there is one."""

    text: str
    error: str | None = None


@dataclass
class Page:
    """A 200 that is no completion at all, such as a proxy's sign-in page."""

    text: str
    content_type: str = "application/json"


class Request(dict):
    """A request's JSON body."""

    @property
    def prompt(self):
        return "\n".join(block["text"] for block in self._blocks if "text" in block)

    @property
    def images(self):
        return [block["image_url"]["url"] for block in self._blocks if "image_url" in block]

    @property
    def _blocks(self):
        for message in self["messages"]:
            content = message.get("content") or ""
            yield from [{"text": content}] if isinstance(content, str) else content

    @property
    def schema(self):
        return self.get("response_format", {}).get("json_schema", {}).get("schema")


class ScriptedModel(OwnLoop):
    """A reply is text, a list of streamed pieces, a dict (as JSON) or one of the classes above."""

    def __init__(self, name="scripted", *, port=0, key=None, adapters=()):
        self.name, self.port, self.key, self.adapters = name, port, key, list(adapters)
        self.requests = []
        self.delay = 0.0  # seconds before each reply
        self.piece_delay = 0.0  # seconds between streamed pieces
        self.window = None  # in words; a longer prompt is refused as vLLM refuses it
        self.in_flight = 0
        self.lists_models = True
        self._script = deque()
        self._fallback = _harmless
        self._down = False
        self._released = asyncio.Event()
        self._released.set()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def last_prompt(self):
        return self.requests[-1].prompt

    def will_say(self, *replies):
        self._script.extend(replies)

    def always_say(self, reply):
        """What it says when the script is empty: a reply, or a function from Request to one."""
        self._fallback = reply

    def hold(self):
        """Take requests, but answer none until `release`."""
        self._released.clear()

    def release(self):
        self._loop.call_soon_threadsafe(self._released.set)

    def go_down(self):
        """Drop every connection; the port stays ours, so that it can come back."""
        self._down = True
        self._loop.call_soon_threadsafe(self._hang_up)

    def come_back(self):
        self._down = False

    async def until_asked(self, times=1, seconds=20):
        async with asyncio.timeout(seconds):
            while len(self.requests) < times:  # noqa: ASYNC110 - another thread appends
                await asyncio.sleep(0.005)

    async def _start(self):
        self._server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        self._listener = await self._loop.create_server(
            self._server, "127.0.0.1", self.port, backlog=2048
        )
        self.port = self._listener.sockets[0].getsockname()[1]

    async def _stop(self):
        self._listener.close()
        self._hang_up()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _hang_up(self):
        for connection in self._server.connections:
            if connection.transport:
                connection.transport.abort()

    async def _handle(self, http):
        if self._down:
            http.transport.abort()
            return web.Response(status=503)
        if self.key and http.headers.get("Authorization") != f"Bearer {self.key}":
            return _refusal(HttpError(401, "Unauthorized"))
        if http.path == "/v1/models" and self.lists_models:
            adapters = [{"id": name, "parent": self.name} for name in self.adapters]
            return web.json_response({"object": "list", "data": [{"id": self.name}, *adapters]})
        if http.path != "/v1/chat/completions":
            return _refusal(HttpError(404, "Not Found"))
        request = Request(json.loads(await http.content.read()))
        self.in_flight += 1
        try:
            reply = self._choose(request)
            self.requests.append(request)
            await self._released.wait()
            await asyncio.sleep(self.delay)
            return await self._answer(http, request, reply)
        finally:
            self.in_flight -= 1

    def _choose(self, request):
        if request["model"] not in {self.name, *self.adapters}:
            return HttpError(404, f"The model `{request['model']}` does not exist.")
        if self.window and (words := len(request.prompt.split())) > (
            self.window - request["max_tokens"]
        ):
            return HttpError(
                400,
                f"This model's maximum context length is {self.window} tokens. "
                f"However, your request has {words} input tokens.",
            )
        reply = self._script.popleft() if self._script else self._fallback
        return reply(request) if callable(reply) else reply

    async def _answer(self, http, request, reply):
        if isinstance(reply, Page):
            return web.Response(text=reply.text, content_type=reply.content_type)
        if isinstance(reply, HttpError):
            if reply.status != 200 or not request.get("stream"):
                return _refusal(reply)
            reply = CutOff("", reply.message)
        pieces = _pieces(reply)
        prompt_tokens = len(request.prompt.split())
        usage = {
            "prompt_tokens": prompt_tokens,
            "completion_tokens": len(pieces),
            "total_tokens": prompt_tokens + len(pieces),
        }
        if not request.get("stream"):
            choices = [_choice(reply, "".join(pieces), len(self.requests))]
            return web.json_response({"model": self.name, "choices": choices, "usage": usage})

        events = [{"choices": [{"index": 0, "delta": {"content": piece}}]} for piece in pieces]
        if not isinstance(reply, CutOff):
            last = {"index": 0, "delta": {}, "finish_reason": "stop"}
            events += [{"choices": [last]}, {"choices": [], "usage": usage}]
        elif reply.error:
            events.append({"error": {"message": reply.error}})
        lines = [
            f"data: {json.dumps(event, ensure_ascii=False)}\n\n".encode(errors="backslashreplace")
            for event in events
        ]
        if not isinstance(reply, CutOff):
            lines.append(b"data: [DONE]\n\n")
        if not self.piece_delay:
            return web.Response(body=b"".join(lines), content_type="text/event-stream")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(http)
        for line in lines:
            await response.write(line)
            await asyncio.sleep(self.piece_delay)
        return response


def _harmless(request):
    return _example(request.schema, request.schema) if request.schema else DEFAULT_REPLY


def _example(schema, root):
    """The plainest value that fits a JSON schema."""
    if "$ref" in schema:
        return _example(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return _example(schema["anyOf"][0], root)
    if "const" in schema or "enum" in schema:
        return schema["const"] if "const" in schema else schema["enum"][0]
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {})
            return {name: _example(part, root) for name, part in fields.items()}
        case "array":
            return [_example(schema.get("items", {}), root)] * schema.get("minItems", 1)
        case "integer" | "number":
            return schema.get("minimum", 1)
        case "boolean":
            return False
    return DEFAULT_REPLY[: schema.get("maxLength")]


def _pieces(reply):
    match reply:
        case list():
            return reply
        case dict():
            return [json.dumps(reply, ensure_ascii=False)]
        case ToolCall():
            return []
        case Odds(tokens):
            return [max(tokens, key=tokens.get)]
        case CutOff(text):
            return _pieces(text)
    return re.findall(r"\s*[!-~]+|\s*\S|\s+", reply)


def _choice(reply, text, number):
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    match reply:
        case ToolCall(name, arguments):
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            message.update(content=None, tool_calls=[call])
            choice["finish_reason"] = "tool_calls"
        case Odds(tokens):
            rivals = [{"token": token, "logprob": math.log(p)} for token, p in tokens.items()]
            first = {"token": text, "logprob": math.log(tokens[text]), "top_logprobs": rivals}
            choice["logprobs"] = {"content": [first]}
        case CutOff():
            choice["finish_reason"] = "abort"
    return choice


def _refusal(error):
    body = {"error": {"message": error.message, "code": error.status}}
    return web.json_response(body, status=error.status)


if __name__ == "__main__":
    with ScriptedModel(port=int(sys.argv[1])) as model:
        model.requests = deque(maxlen=1)
        model.delay = float(sys.argv[2]) if sys.argv[2:] else 0.0
        print(model.url, flush=True)
        threading.Event().wait()
