"""A chat model that writes down what a skill asks of it.

An example is made by running the skill itself, so its prompt cannot drift from the one served.
"""

import json
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ValidationError

from model.data.messages import as_stored
from model.data.rows import ChatRow
from model.errors import ModelError
from model.serving.client import ChatModel, Messages, Schema
from prompts import Language

# The reply to a prompt, taken from the material. None leaves it to the drafting model.
Script = Callable[[Messages], str | AIMessage | None]


@dataclass(frozen=True)
class Call:
    messages: Messages
    reply: AIMessage
    tools: list[dict[str, Any]] = field(default_factory=list)

    def example(self, task: str, reply: str | None = None) -> ChatRow:
        """`reply` is the part of what was written that the skill went on to use."""
        last = self.reply if reply is None else AIMessage(reply)
        messages = as_stored([*self.messages, last])
        return ChatRow(messages=messages, tools=self.tools or None, task=task)


class Scribe(ChatModel):
    """With neither a scripted reply nor a drafter, a call fails as a model's may: ModelError."""

    def __init__(self, script: Script, drafter: ChatModel | None) -> None:
        super().__init__(_no_server, slots=1)
        self.calls: list[Call] = []
        self._script, self._drafter = script, drafter

    async def writes(self, language: Language) -> bool:
        return True

    async def stream(
        self,
        messages: Messages,
        *,
        max_tokens: int,
        temperature: float = 0.0,
        stop: Sequence[str] = (),
    ) -> AsyncGenerator[str, None]:
        yield await self.complete(
            messages, max_tokens=max_tokens, temperature=temperature, stop=stop
        )

    async def complete(
        self,
        messages: Messages,
        *,
        max_tokens: int,
        temperature: float = 0.0,
        stop: Sequence[str] = (),
    ) -> str:
        reply = self._script(messages) or await self._drafting().complete(
            messages, max_tokens=max_tokens, temperature=temperature, stop=stop
        )
        return self._note(messages, reply).text

    async def structured(
        self, messages: Messages, schema: type[Schema], *, max_tokens: int
    ) -> Schema:
        if written := self._script(messages):
            try:
                filled = schema.model_validate_json(str(getattr(written, "text", written)))
            except ValidationError:
                raise ModelError("The material is not in the form asked for.") from None
        else:
            drafter = self._drafting()
            filled = await drafter.structured(messages, schema, max_tokens=max_tokens)
        self._note(messages, json.dumps(filled.model_dump(mode="json"), ensure_ascii=False))
        return filled

    async def first_token_odds(self, messages: Messages) -> dict[str, float]:
        if not (reply := self._script(messages)):
            odds = await self._drafting().first_token_odds(messages)
            reply = max(odds, key=odds.__getitem__).strip()
        return {self._note(messages, reply).text: 1.0}

    async def call_tools(
        self, messages: Messages, tools: Sequence[BaseTool], *, max_tokens: int
    ) -> AIMessage:
        reply = self._script(messages) or await self._drafting().call_tools(
            messages, tools, max_tokens=max_tokens
        )
        return self._note(messages, reply, tools)

    def _drafting(self) -> ChatModel:
        if self._drafter is None:
            raise ModelError("The material has no reply to this, and no model is drafting.")
        return self._drafter

    def _note(
        self, messages: Messages, reply: str | AIMessage, tools: Sequence[BaseTool] = ()
    ) -> AIMessage:
        said = AIMessage(reply) if isinstance(reply, str) else reply
        self.calls.append(Call(list(messages), said, list(map(convert_to_openai_tool, tools))))
        return said


async def _no_server() -> NoReturn:
    raise ModelError("A scribe has no server.")
