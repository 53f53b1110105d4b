"""Between the messages that Meno sends to a model and the rows that it is tuned on."""

from collections.abc import Sequence

from langchain_core.messages import (
    BaseMessage,
    convert_to_messages,
    convert_to_openai_messages,
)

from model.data.rows import ChatRow, Message
from model.serving import prompted_tools


def as_stored(messages: Sequence[BaseMessage]) -> list[Message]:
    return [Message.model_validate(each) for each in convert_to_openai_messages(messages)]


def as_sent(messages: Sequence[Message]) -> list[BaseMessage]:
    return convert_to_messages(
        {
            "role": message.role,
            "content": message.content,
            **({"tool_call_id": message.tool_call_id or ""} if message.role == "tool" else {}),
            "tool_calls": [
                {"id": call.id, "name": call.function.name, "args": call.function.arguments}
                for call in message.tool_calls or ()
            ],
        }
        for message in messages
    )


def with_prompted_tools(row: ChatRow) -> ChatRow:
    """The row as it is served to a model whose chat template drops tools, as SmolLM2's does."""
    if not row.tools:
        return row
    functions = [found for tool in row.tools if isinstance(found := tool.get("function"), dict)]
    messages = as_stored(prompted_tools.as_prompt(as_sent(row.messages), functions))
    return row.model_copy(update={"messages": messages, "tools": None})
