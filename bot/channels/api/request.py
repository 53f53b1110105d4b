"""What a client asks. Of its system prompt only the switches count, and the rest is dropped."""

from functools import cached_property
from itertools import groupby
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from bot.channels.api.response import MODEL, ApiError
from bot.messages import MAX_CHARACTERS, Text
from prompts import Switches
from prompts.switches import Mode

MAX_MESSAGES = 1000

_TOOLS = ("web_search", "calculators", "inner_thought")


class _Part(BaseModel):
    type: str
    text: Text = ""


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Text | list[_Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.type == "text").strip()
        return (self.content or "").strip()


class _StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(BaseModel):
    """Sampling options and tools are ignored: each skill sets its own."""

    model: Text = Field(default=MODEL, max_length=256)
    messages: list[_Message] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    user: Text | None = Field(default=None, max_length=256)
    n: Literal[1] | None = None

    @classmethod
    def read(cls, body: bytes) -> Self:
        try:
            request = cls.model_validate_json(body)
        except ValidationError as error:
            problem = error.errors(include_input=False)[0]
            place = ".".join(map(str, problem["loc"][:3]))
            raise ApiError(400, f"{place or 'The body'}: {problem['msg']}.", param=place) from None
        request._check_question()
        return request

    @cached_property
    def turns(self) -> list[str]:
        """The pupil's and the tutor's words by turns, from her first to her latest."""
        runs = groupby(self._spoken, key=lambda message: message.role)
        turns = ["\n\n".join(message.text for message in run) for _, run in runs]
        # Some clients open the chat with a greeting of their own.
        return turns[1:] if self._spoken[0].role == "assistant" else turns

    @cached_property
    def skill(self) -> Mode | None:
        enabled = {name: True for name, on in self._switches.items() if on and name not in _TOOLS}
        return Switches(**enabled).mode if enabled else None

    @property
    def tools_off(self) -> tuple[str, ...]:
        return tuple(name for name in _TOOLS if self._switches.get(name) is False)

    @cached_property
    def _spoken(self) -> list[_Message]:
        return [message for message in self.messages if message.role in ("user", "assistant")]

    @cached_property
    def _switches(self) -> dict[str, bool]:
        system = (each.text for each in self.messages if each.role in ("system", "developer"))
        return Switches.stated_in("\n".join(system))

    def _check_question(self) -> None:
        if not self._spoken or self._spoken[-1].role != "user":
            raise ApiError(400, "The last message must be the user's.", param="messages")
        content = self._spoken[-1].content
        if isinstance(content, list) and any(part.type != "text" for part in content):
            raise ApiError(400, "Meno reads only text parts here.", param="messages")
        if not self._spoken[-1].text:
            raise ApiError(400, "The last message is empty.", param="messages")
        if len(self.turns[-1]) > MAX_CHARACTERS:
            raise ApiError(
                400,
                f"The last message is over {MAX_CHARACTERS:,} characters. Send a shorter part.",
                param="messages",
                code="context_length_exceeded",
            )
