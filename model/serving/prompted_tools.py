"""Tool calls for a model whose chat template drops the tools that a request offers.

The tools go into the prompt as text. Left to choose, such a model guesses rather than calls, so
until a tool has given a result a JSON schema lets it write nothing but a valid call.
"""

import json
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
)

from model.errors import ModelError
from prompts import detect_language, render

Function = Mapping[str, Any]


def as_prompt(messages: Sequence[BaseMessage], tools: Sequence[Function]) -> list[BaseMessage]:
    instructions = [message.text for message in messages if isinstance(message, SystemMessage)]
    language = detect_language(" ".join(instructions))
    offer = render("tools/offer", language, tools=tools)
    prompt: list[BaseMessage] = [SystemMessage("\n\n".join([*instructions, offer]))]
    for message in messages:
        if isinstance(message, ToolMessage):
            prompt.append(HumanMessage(render("tools/result", language, result=message.text)))
        elif isinstance(message, AIMessage) and message.tool_calls:
            calls = [
                {"name": call["name"], "arguments": call["args"]} for call in message.tool_calls
            ]
            prompt.append(AIMessage("\n".join(json.dumps(c, ensure_ascii=False) for c in calls)))
        elif not isinstance(message, SystemMessage):
            prompt.append(message)
    return prompt


def call_schema(tools: Sequence[Function]) -> dict[str, Any]:
    calls = [{"name": {"const": tool["name"]}, "arguments": tool["parameters"]} for tool in tools]
    closed = {"type": "object", "required": ["name", "arguments"], "additionalProperties": False}
    return {"anyOf": [{**closed, "properties": call} for call in calls]}


def as_reply(written: AIMessage) -> AIMessage:
    """What the model wrote, as if its server had parsed the call."""
    if not written.text.startswith("{"):
        return written
    with suppress(ValueError, RecursionError):
        match json.JSONDecoder(strict=False).raw_decode(written.text)[0]:
            case {"name": str(name), "arguments": dict(arguments)}:
                call = {"name": name, "args": arguments, "id": f"call_{secrets.token_hex(4)}"}
                return AIMessage("", tool_calls=[call])
    raise ModelError("The model wrote a tool call that cannot be read. Try another model.")
