"""The rows of training files, read from the usual formats and written in OpenAI's."""

import json
from typing import Any, Literal

from pydantic import BaseModel, JsonValue, field_validator, model_validator
from pydantic_core import PydanticCustomError

Role = Literal["system", "user", "assistant", "tool"]

_NAMES_OF_ROLES: dict[Role, str] = {
    "system": "system developer",
    "user": "user human prompter student pupil seeker",
    "assistant": "assistant gpt chatgpt bot model tutor teacher supporter function_call",
    "tool": "tool function observation",
}
_ROLES = {name: role for role, names in _NAMES_OF_ROLES.items() for name in names.split()}


class Function(BaseModel):
    name: str
    # An object, as chat templates want it; OpenAI's API has it as a string.
    arguments: dict[str, JsonValue]

    @field_validator("arguments", mode="before")
    @classmethod
    def _parsed(cls, arguments: object) -> object:
        return _from_json(arguments)


class ToolCall(BaseModel):
    id: str | None = None
    type: Literal["function"] = "function"
    function: Function


class Message(BaseModel):
    role: Role
    content: str
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_any_format(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        speaker = str(given.get("role", given.get("from"))).lower()
        content = next((given[key] for key in ("content", "value", "text") if key in given), None)
        calls = given.get("tool_calls") or None
        if speaker == "function_call":
            called = _from_json(content)
            several = called if isinstance(called, list) else [called]
            content, calls = "", [{"function": function} for function in several]
        if isinstance(content, list) and all(map(_is_text_part, content)):
            content = "\n".join(part["text"] for part in content)
        if content is None and calls:
            content = ""
        return {**given, "role": _ROLES.get(speaker), "content": content, "tool_calls": calls}


class ChatRow(BaseModel):
    """A dialogue, from `messages`, ShareGPT's `conversations` or Alpaca's `instruction`."""

    id: JsonValue = None
    messages: list[Message]
    # OpenAI's descriptions of the tools on offer.
    tools: list[dict[str, JsonValue]] | None = None
    # Set by `meno data build`: its part of the mix, and what the model is asked to do.
    skill: str | None = None
    task: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_any_format(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        messages = _dialogue_in(given)
        if isinstance(messages, list) and given.get("system"):
            messages = [{"role": "system", "content": given["system"]}, *messages]
        return {**given, "messages": messages}

    @field_validator("tools", mode="before")
    @classmethod
    def _as_functions(cls, tools: object) -> object:
        """ShareGPT keeps bare functions, in a string."""
        if not isinstance(listed := _from_json(tools or None), list):
            return listed
        return [
            {"type": "function", "function": tool} if "name" in tool else tool
            for tool in listed
            if isinstance(tool, dict)
        ] or None


class Pair(BaseModel):
    """Two replies to one prompt, of which a person preferred the first."""

    id: JsonValue = None
    prompt: str | list[Message]
    chosen: str
    rejected: str

    @property
    def messages(self) -> list[Message]:
        """The prompt as a dialogue."""
        if isinstance(self.prompt, str):
            return [Message(role="user", content=self.prompt)]
        return self.prompt

    @model_validator(mode="before")
    @classmethod
    def _from_any_format(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        row = dict(given)
        if isinstance(ranked := row.get("ranked_replies"), list) and len(ranked) > 1:
            row |= {"chosen": ranked[0], "rejected": ranked[-1]}
        for side in ("chosen", "rejected"):
            match row.get(side):
                case [*earlier, dict(reply)]:
                    row[side] = Message.model_validate(reply).content
                    if earlier:
                        row["prompt"] = earlier
                case dict(reply):
                    row[side] = Message.model_validate(reply).content
        if "prompt" not in row:
            row["prompt"] = ChatRow.model_validate(given).messages
        return row


class TextRow(BaseModel):
    """Plain text, such as a section of a textbook."""

    id: JsonValue = None
    text: str


TrainingRow = ChatRow | Pair | TextRow

_CHAT_KEYS = frozenset({"messages", "conversations", "conversation", "instruction", "completion"})


class AnyRow(BaseModel):
    """Whichever kind of row a line holds."""

    row: TrainingRow

    @model_validator(mode="wrap")
    @classmethod
    def _by_its_fields(cls, given: Any, _: Any) -> "AnyRow":
        # A file joined from several sets has every set's fields, most of them null.
        given = {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else {}
        fields = given.keys()
        if fields & {"chosen", "rejected", "ranked_replies"}:
            return cls.model_construct(row=Pair.model_validate(given))
        if fields & _CHAT_KEYS:
            return cls.model_construct(row=ChatRow.model_validate(given))
        if "text" in fields:
            return cls.model_construct(row=TextRow.model_validate(given))
        raise PydanticCustomError(
            "unknown_format",
            'a row needs "messages", "conversations", "instruction", "chosen" or "text"',
        )


def _dialogue_in(row: dict[str, Any]) -> Any:
    key = next((k for k in ("messages", "conversations", "conversation") if k in row), None)
    messages = row[key] if key else _asked_in(row)
    if not isinstance(messages, list):
        return messages
    replies = ("reply",) if key else ("output", "response", "completion")
    match next((row[name] for name in replies if name in row), None):
        case None:
            return messages
        case list(turns):
            return [*messages, *turns]
        case reply:
            text = str(reply) if type(reply) in (int, float) else reply
            return [*messages, {"role": "assistant", "content": text}]


def _asked_in(row: dict[str, Any]) -> Any:
    """Alpaca's instruction with its input and history, or TRL's prompt."""
    asked = row.get("instruction", row.get("prompt"))
    if not isinstance(asked, str):
        return asked
    history = row.get("history") or []
    if not isinstance(history, list) or any(
        not isinstance(past, list) or len(past) != 2 for past in history
    ):
        raise PydanticCustomError("history", '"history" must be a list of [question, reply]')
    given = row.get("input", row.get("context"))
    said = [*(text for past in history for text in past), f"{asked}\n\n{given or ''}".strip()]
    return [
        {"role": "assistant" if place % 2 else "user", "content": text}
        for place, text in enumerate(said)
    ]


def _is_text_part(part: object) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str)


def _from_json(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise PydanticCustomError("json", "should hold JSON") from None
