"""One client for any OpenAI-compatible server. Calls raise ModelUnavailable or ModelError."""

from collections.abc import AsyncGenerator, Sequence
from typing import TypeVar

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import BaseTool
from pydantic import BaseModel

from prompts import Language

Schema = TypeVar("Schema", bound=BaseModel)
Messages = Sequence[BaseMessage]


class ChatModel:
    async def writes(self, language: Language) -> bool:
        raise NotImplementedError

    def stream(
        self,
        messages: Messages,
        *,
        max_tokens: int,
        temperature: float = 0.0,
        stop: Sequence[str] = (),
    ) -> AsyncGenerator[str, None]:
        """Closing the generator stops the server's work."""
        raise NotImplementedError

    async def complete(
        self,
        messages: Messages,
        *,
        max_tokens: int,
        temperature: float = 0.0,
        stop: Sequence[str] = (),
    ) -> str:
        raise NotImplementedError

    async def structured(
        self, messages: Messages, schema: type[Schema], *, max_tokens: int
    ) -> Schema:
        raise NotImplementedError

    async def first_token_odds(self, messages: Messages) -> dict[str, float]:
        """The likeliest first tokens of the reply, with their probabilities."""
        raise NotImplementedError

    async def call_tools(
        self, messages: Messages, tools: Sequence[BaseTool], *, max_tokens: int
    ) -> AIMessage:
        raise NotImplementedError
