"""Tool calls for a model whose chat template drops the tools that a request offers.

The tools go into the prompt as text, and a JSON schema lets the model write only a valid call or
an answer.
"""

import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
)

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


def reply_schema(tools: Sequence[Function]) -> dict[str, Any]:
    calls = [_object(name={"const": tool["name"]}, arguments=tool["parameters"]) for tool in tools]
    return {"anyOf": [*calls, _object(answer={"type": "string"})]}


def as_reply(written: AIMessage) -> AIMessage:
    """What the model wrote, as if its server had parsed the call."""
    if not written.text.startswith("{"):
        return written
    try:
        found = json.loads(written.text, strict=False)
    except (ValueError, RecursionError):
        found = None
    match found:
        case {"name": str(name), "arguments": dict(arguments)}:
            call = {"name": name, "args": arguments, "id": f"call_{secrets.token_hex(4)}"}
            return AIMessage("", tool_calls=[call])
        case {"answer": str(answer)}:
            return AIMessage(answer.strip())
    return AIMessage("")


def _object(**fields: object) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }
