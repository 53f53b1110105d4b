"""One client for any OpenAI-compatible server. Calls raise ModelUnavailable or ModelError."""

from __future__ import annotations

import asyncio
import json
import math
import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from pydantic import BaseModel

from model.errors import MenoError, ModelError, ModelUnavailable
from model.serving import prompted_tools
from model.serving.config import Endpoint, in_words
from model.serving.failures import Hiccup, Overflow, ServerFault, Unwelcome
from model.serving.fair_queue import FairQueue
from model.serving.thinking import ThinkingFilter, without_thinking
from model.serving.usage import Usage
from model.serving.window import shortened
from prompts import LANGUAGES, Language

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

    from model.serving.wire import Wire

Schema = TypeVar("Schema", bound=BaseModel)
Messages = Sequence[BaseMessage]

# Seconds before each retry. They are short because delivery runs the whole turn again later.
_PAUSES = (0.1, 0.3)
_MOST_SHORTENINGS = 6
# SmolLM before version 3 writes no Chinese, and its chat template drops the tools on offer.
_EARLY_SMOLLM = re.compile(r"smollm(?!3)", re.IGNORECASE)
_NOTHING_SAID = "The model gave an empty reply. Try other words, or another model."


def _form(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": name, "schema": schema}}


@dataclass
class _Call:
    """A request, as its retries have left it."""

    messages: Messages
    options: dict[str, Any]
    hiccups: int = 0
    shortenings: int = 0

    def __post_init__(self) -> None:
        self.options = {
            "temperature": 0.0,
            "chat_template_kwargs": {"enable_thinking": False},
            **{name: value for name, value in self.options.items() if value != []},
        }

    def shorten(self, overflow: Overflow) -> None:
        self.shortenings += 1
        if self.shortenings > _MOST_SHORTENINGS:
            raise overflow
        if overflow.window and self.options["max_tokens"] > overflow.window // 2:
            self.options["max_tokens"] = overflow.window // 2
            return
        messages = shortened(self.messages, overflow.share_that_fits(self.options["max_tokens"]))
        if messages is None:
            raise overflow
        self.messages = messages


class ChatModel:
    """Made by `connect`. `reach` gives the way to the server, once there is one."""

    def __init__(
        self,
        reach: Callable[[], Awaitable[Wire]],
        *,
        slots: int,
        languages: frozenset[Language] | None = None,
    ) -> None:
        self.usage = Usage()
        self.queue = FairQueue(slots)
        self._reach = reach
        self._languages = languages
        self._listed: dict[str, Any] | None = None

    async def ready(self) -> None:
        """Wait until the embedded server has started; with a URL there is nothing to wait for."""
        await self._reach()

    async def endpoint(self) -> Endpoint:
        return (await self._reach()).endpoint

    async def check(self) -> str:
        """Describe the model, having seen it answer."""
        wire = await self._reach()
        self._listed = None
        await self._probe()
        name, adapter = await self._base_name(wire) or "an unnamed model", wire.endpoint.adapter
        # llama.cpp answers to any name, so an answer does not show that the adapter is there.
        listed = {card["id"] for card in await wire.models()} if adapter else None
        if listed and adapter not in listed:
            raise ModelUnavailable(
                f"{wire.label} has no adapter named {adapter}. "
                "Start it with `meno model serve`, or correct MENO_ADAPTER."
            )
        written = in_words(frozenset([each for each in LANGUAGES if await self.writes(each)]))
        return f"{name}{f' with the adapter {adapter}' if adapter else ''}, which writes {written}"

    async def writes(self, language: Language) -> bool:
        if self._languages:
            return language in self._languages
        if language == "en":
            return True
        wire = await self._reach()
        if wire.endpoint.languages:
            return language in wire.endpoint.languages
        return not await self._is_early_smollm(wire)

    async def stream(
        self,
        messages: Messages,
        *,
        max_tokens: int,
        temperature: float = 0.0,
        stop: Sequence[str] = (),
    ) -> AsyncGenerator[str, None]:
        """Closing the generator stops the server's work."""
        options = {"max_tokens": max_tokens, "temperature": temperature, "stop": list(stop)}
        call, begun = _Call(messages, options), False
        async with self.queue.slot():
            while True:
                try:
                    async with aclosing(self._stream_once(call)) as pieces:
                        async for piece in pieces:
                            begun = True
                            yield piece
                    break
                except (Hiccup, Overflow, Unwelcome) as failure:
                    if begun:
                        raise
                    await self._recover(call, failure)
        if not begun:
            raise ModelError(_NOTHING_SAID)

    async def complete(
        self,
        messages: Messages,
        *,
        max_tokens: int,
        temperature: float = 0.0,
        stop: Sequence[str] = (),
    ) -> str:
        reply = await self._ask(
            messages, max_tokens=max_tokens, temperature=temperature, stop=list(stop)
        )
        if not reply.text:
            raise ModelError(_NOTHING_SAID)
        return str(reply.text)

    async def structured(
        self, messages: Messages, schema: type[Schema], *, max_tokens: int
    ) -> Schema:
        """The schema is enforced but not shown to the model: the prompt must say what to write."""
        form = _form(schema.__name__, schema.model_json_schema())
        reply = await self._ask(messages, max_tokens=max_tokens, response_format=form)
        # A server that ignores the schema may wrap the object in a fence or a sentence.
        for opening in list(re.finditer(r"\{", reply.text))[:5]:
            with suppress(ValueError, RecursionError):
                found, _ = json.JSONDecoder(strict=False).raw_decode(reply.text, opening.start())
                return schema.model_validate_json(json.dumps(found).replace(r"\u0000", ""))
        if reply.response_metadata.get("finish_reason") == "length":
            raise ModelError(f"The model's reply was still unfinished after {max_tokens} tokens.")
        raise ModelError("The model's reply was not in the form asked for. Try another model.")

    async def first_token_odds(self, messages: Messages) -> dict[str, float]:
        """The likeliest first tokens of the reply, with their probabilities."""
        reply = await self._ask(messages, max_tokens=1, logprobs=True, top_logprobs=20)
        tokens = (reply.response_metadata.get("logprobs") or {}).get("content")
        odds: dict[str, float] = {}
        for rival in (tokens[0].get("top_logprobs") or ()) if tokens else ():
            if rival["logprob"] is not None:
                odds[rival["token"]] = odds.get(rival["token"], 0) + math.exp(rival["logprob"])
        if not (odds or reply.text):
            raise ModelError(_NOTHING_SAID)
        return odds or {reply.text.split()[0]: 1.0}

    async def call_tools(
        self, messages: Messages, tools: Sequence[BaseTool], *, max_tokens: int
    ) -> AIMessage:
        from langchain_core.utils.function_calling import convert_to_openai_tool

        offered = [convert_to_openai_tool(tool) for tool in tools]
        if await self._reads_tools():
            reply = await self._ask(messages, max_tokens=max_tokens, tools=offered)
        else:
            functions = [tool["function"] for tool in offered]
            options: dict[str, Any] = {"max_tokens": max_tokens}
            if not any(isinstance(message, ToolMessage) for message in messages):
                options["response_format"] = _form("Call", prompted_tools.call_schema(functions))
            written = await self._ask(prompted_tools.as_prompt(messages, functions), **options)
            reply = prompted_tools.as_reply(written)
        if not (reply.text or reply.tool_calls):
            raise ModelError(_NOTHING_SAID)
        return reply

    async def _ask(self, messages: Messages, **options: Any) -> AIMessage:
        call = _Call(messages, options)
        async with self.queue.slot():
            while True:
                try:
                    return await self._ask_once(call)
                except (Hiccup, Overflow, Unwelcome) as failure:
                    await self._recover(call, failure)

    async def _ask_once(self, call: _Call) -> AIMessage:
        wire = await self._reach()
        reply = await wire.reply(await self._name(wire), call.messages, call.options)
        self.usage += Usage(calls=1)
        self.usage += Usage.reported(reply.response_metadata.get("token_usage") or {})
        return reply.model_copy(update={"content": without_thinking(reply.text)})

    async def _stream_once(self, call: _Call) -> AsyncGenerator[str, None]:
        wire, spoken, answering = await self._reach(), ThinkingFilter(), False
        name = await self._name(wire)
        async with aclosing(wire.stream(name, call.messages, call.options)) as events:
            async for event in events:
                if not answering:
                    answering = True
                    self.usage += Usage(calls=1)
                if isinstance(event, Usage):
                    self.usage += event
                elif piece := spoken.feed(event):
                    yield piece
        if piece := spoken.finish():
            yield piece

    async def _recover(self, call: _Call, failure: Hiccup | Overflow | Unwelcome) -> None:
        """Make ready for another attempt, or raise why there will be none."""
        if isinstance(failure, Overflow):
            call.shorten(failure)
            return
        if isinstance(failure, Unwelcome):
            if call.options.pop(failure.option, None) is None:
                raise failure
            return
        call.hiccups += 1
        if call.hiccups <= len(_PAUSES):
            await asyncio.sleep(_PAUSES[call.hiccups - 1])
        elif not isinstance(failure, ServerFault):
            raise failure
        elif call.hiccups > len(_PAUSES) + 1:
            # It answered the probe, so waiting for it to recover would block this pupil for good.
            raise ModelError("The model server fails on this one message. Its log says why.")
        else:
            try:
                await self._probe()
            except MenoError:
                raise failure from None

    async def _probe(self) -> None:
        call = _Call([HumanMessage("Hello")], {"max_tokens": 1})
        del call.options["chat_template_kwargs"]  # no server may have cause to refuse this one
        await self._ask_once(call)

    async def _reads_tools(self) -> bool:
        wire = await self._reach()
        known = wire.endpoint.reads_tools
        return not await self._is_early_smollm(wire) if known is None else known

    async def _is_early_smollm(self, wire: Wire) -> bool:
        name = await self._base_name(wire)
        return bool(_EARLY_SMOLLM.search(f"{name} {(self._listed or {}).get('root')}"))

    async def _name(self, wire: Wire) -> str:
        return wire.endpoint.adapter or await self._base_name(wire)

    async def _base_name(self, wire: Wire) -> str:
        """Empty if neither the settings nor the server give one."""
        if wire.endpoint.model:
            return wire.endpoint.model
        if self._listed is None:
            # vLLM lists each adapter as a model with a parent.
            bases = [card for card in await wire.models() if not card.get("parent")]
            if not bases:
                return ""
            self._listed = bases[0]
        return str(self._listed["id"])
