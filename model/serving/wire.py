"""Single requests to one OpenAI-compatible server, with every failure turned into ours."""

import json
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_openai import ChatOpenAI

from model.errors import MenoError, ModelError, ModelUnavailable
from model.serving.config import Endpoint
from model.serving.control_tokens import as_plain_text
from model.serving.failures import Hiccup, explain, not_a_model_server
from model.serving.usage import Usage

_CONNECT_SECONDS = 3.0
# A whole reply may take the timeout, and then as long as a busy CPU needs to write it.
_SECONDS_A_TOKEN = 0.5
# In characters, for a server that ignores max_tokens.
_LONGEST_REPLY = 100_000
_ENDLESS = "The model's reply does not end. Try another model."
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
_BROKEN_OFF = {"abort", "error"}
_NO_SUCH_ROUTE = {404, 405, 501}
# A server that lists no model most likely has one, and answers to any name.
_ANY_MODEL = "default"


class Wire:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self.endpoint = endpoint
        self._timeout = timeout
        address = urlsplit(endpoint.url)
        self.label = f"The model server at {address.netloc.rpartition('@')[2]}"
        self._http = httpx2.AsyncClient(
            # A proxy named in the environment must not see what is meant for this machine.
            trust_env=address.hostname not in {"127.0.0.1", "localhost", "::1"},
            limits=httpx2.Limits(max_connections=None, keepalive_expiry=4),
        )
        self._openai = openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or "none",
            max_retries=0,
            timeout=httpx2.Timeout(timeout, connect=_CONNECT_SECONDS),
            http_client=self._http,
        )
        self._chat = ChatOpenAI(
            base_url=endpoint.url,
            api_key=self._key,
            openai_proxy=None,
            # Or it builds a transport that is never used, and warns of it wherever a proxy is set.
            http_socket_options=(),
            http_async_client=self._http,
            root_async_client=self._openai,
            async_client=self._openai.chat.completions,
            use_responses_api=False,
            disable_streaming=True,
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    async def models(self) -> list[dict[str, Any]]:
        """Empty for a server that has no such route."""
        with self._translating(model=""):
            try:
                listing: Any = await self._openai.get("/models", cast_to=object)
            except openai.APIStatusError as error:
                if error.status_code in _NO_SUCH_ROUTE:
                    return []
                raise
            return [{**card, "id": card["id"]} for card in listing["data"]]

    async def reply(
        self, model: str, messages: Sequence[BaseMessage], options: Mapping[str, Any]
    ) -> AIMessage:
        with self._translating(model):
            # No callbacks: a graph that streams messages would pass this one on unguarded.
            result = await self._chat.agenerate(
                [_as_text(messages)],
                model=model or _ANY_MODEL,
                extra_body=options,
                timeout=httpx2.Timeout(self._patience(options), connect=_CONNECT_SECONDS),
            )
            reply = getattr(result.generations[0][0], "message", None)
        if not isinstance(reply, AIMessage):
            raise not_a_model_server(self.label)
        if reply.response_metadata.get("finish_reason") in _BROKEN_OFF:
            raise self._broke_off()
        if len(reply.text) > _LONGEST_REPLY:
            raise ModelError(_ENDLESS)
        return reply.model_copy(update={"content": _storable(reply.text)})

    async def stream(
        self, model: str, messages: Sequence[BaseMessage], options: Mapping[str, Any]
    ) -> AsyncGenerator[str | Usage, None]:
        """Read as plain JSON: a LangChain message for each token costs many times the CPU."""
        body = {
            "model": model or _ANY_MODEL,
            "messages": convert_to_openai_messages(_as_text(messages)),
            "stream": True,
            "stream_options": {"include_usage": True},
            **options,
        }
        finished, length, deadline = False, 0, time.monotonic() + self._patience(options)
        with self._translating(model):
            response = await self._openai.post(
                "/chat/completions", body=body, cast_to=httpx2.Response, stream=True
            )
            async with aclosing(response):
                async for data in _events(response):
                    if data == b"[DONE]":
                        finished = True
                        continue
                    event = json.loads(data or b"{}")
                    text, last = self._read(event, model)
                    finished, length = finished or last, length + len(text)
                    if length > _LONGEST_REPLY:
                        raise ModelError(_ENDLESS)
                    if time.monotonic() > deadline:
                        raise self._too_slow()
                    if text:
                        yield text
                    if event.get("usage"):
                        yield Usage.reported(event["usage"])
        if not finished:
            raise self._broke_off()

    def _read(self, event: Mapping[str, Any], model: str) -> tuple[str, bool]:
        """An event's text, and whether the reply ends with it."""
        if event.get("error") or "message" in event:
            raise explain(200, str(event), server=self.label, model=model)
        choice = (event.get("choices") or [{}])[0]
        if choice.get("finish_reason") in _BROKEN_OFF:
            raise self._broke_off()
        said = choice.get("delta") or choice.get("message") or {}
        return _storable(said.get("content") or ""), bool(choice.get("finish_reason"))

    def _patience(self, options: Mapping[str, Any]) -> float:
        return self._timeout + _SECONDS_A_TOKEN * int(options["max_tokens"])

    async def _key(self) -> str:
        # Given a coroutine for its key, LangChain builds no blocking client beside ours.
        return self._openai.api_key

    def _broke_off(self) -> MenoError:
        return Hiccup(f"{self.label} broke off its reply. Its log says why.")

    def _too_slow(self) -> MenoError:
        return ModelUnavailable(
            f"{self.label} did not answer in time. Check it, or raise MENO_MODEL_TIMEOUT."
        )

    @contextmanager
    def _translating(self, model: str) -> Iterator[None]:
        # `from None` throughout: the original may quote a pupil, and tracebacks are logged.
        try:
            yield
        except openai.APIStatusError as error:
            raise explain(error.status_code, str(error), server=self.label, model=model) from None
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise self._too_slow() from None
        except (openai.APIConnectionError, httpx2.RequestError):
            raise Hiccup(
                f"{self.label} cannot be reached. Start it, or check MENO_MODEL_URL."
            ) from None
        except (openai.APIError, ValueError) as error:  # LangChain's form of an error in a 200
            raise explain(200, str(error), server=self.label, model=model) from None
        except (TypeError, LookupError, AttributeError):
            raise not_a_model_server(self.label) from None


async def _events(response: httpx2.Response) -> AsyncIterator[bytes]:
    if "json" in response.headers.get("content-type", ""):  # asked to stream, it sent one body
        yield await response.aread()
        return
    unfinished = b""
    async for received in response.aiter_bytes():
        *lines, unfinished = (unfinished + received).split(b"\n")
        for line in lines:
            if line.startswith((b"data:", b"error:")):
                yield line.partition(b":")[2].strip()


def _storable(text: str) -> str:
    """JSON can carry characters that UTF-8 or PostgreSQL cannot."""
    return _UNSTORABLE.sub("\ufffd", text)


def _as_text(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    cleaned = []
    for message in messages:
        text = _storable(as_plain_text(message.text))
        blocks = () if isinstance(message.content, str) else message.content
        images = [each for each in blocks if isinstance(each, dict) and "image_url" in each]
        content = [*images, {"type": "text", "text": text}] if images else text
        same = content == message.content
        cleaned.append(message if same else message.model_copy(update={"content": content}))
    return cleaned
