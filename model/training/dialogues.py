"""Dialogues as tokens: the bytes that a server would build, with loss on the tutor's turns."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, TypedDict

from jinja2 import TemplateError

from model.data.messages import with_prompted_tools
from model.data.rows import ChatRow, Message
from model.errors import MenoError
from model.serving.control_tokens import as_plain_text

IGNORED = -100


class Example(TypedDict):
    input_ids: list[int]
    labels: list[int]


class Template:
    """A model's chat template, with thinking off as it is in serving."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    def prompt(self, messages: Sequence[Message], tools: Any = None) -> str:
        return self._render(messages, tools, add_generation_prompt=True, enable_thinking=False)

    def reply(self, messages: Sequence[Message], tools: Any = None) -> str:
        """What the model writes for the last message, up to the mark that ends its turn."""
        *before, _ = messages
        whole = self._render(messages, tools, enable_thinking=False)
        # Some templates leave an empty thought in the prompt, but not in a finished turn.
        plain = self._render(before, tools, add_generation_prompt=True)
        for opening in (self.prompt(before, tools), plain):
            if whole.startswith(opening):
                return whole.removeprefix(opening).rstrip()
        raise MenoError("The model's chat template rewrites its prompt. Train another model.")

    def tokens(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False)
        return tokens

    def examples(self, row: ChatRow, max_tokens: int) -> Iterator[Example]:
        """One for the dialogue, or one a turn where the template rewrites earlier turns.

        A turn that does not fit is left out, since half a reply would teach it not to finish.
        """
        if row.tools and not self._reads_tools:
            row = with_prompted_tools(row)
        tokens: list[int] = []
        labels: list[int] = []
        for place, message in enumerate(row.messages):
            if message.role != "assistant" or not place:
                continue
            asked = self.tokens(self.prompt(row.messages[:place], row.tools))
            said = self.tokens(self.reply(row.messages[: place + 1], row.tools))
            if len(asked) + len(said) > max_tokens:
                break
            if asked[: len(tokens)] != tokens:
                yield Example(input_ids=tokens, labels=labels)
                labels = []
            tokens = asked + said
            labels = labels + [IGNORED] * (len(asked) - len(labels)) + said
        if tokens:
            yield Example(input_ids=tokens, labels=labels)

    @cached_property
    def _reads_tools(self) -> bool:
        function = {"name": "offered_tool", "description": "", "parameters": {}}
        tools = [{"type": "function", "function": function}]
        return "offered_tool" in self.prompt([Message(role="user", content="?")], tools)

    def _render(self, messages: Sequence[Message], tools: Any, **options: bool) -> str:
        turns = [
            message.model_dump(exclude_none=True) | {"content": as_plain_text(message.content)}
            for message in messages
        ]
        try:
            return str(
                self._tokenizer.apply_chat_template(turns, tools=tools, tokenize=False, **options)
            )
        except TemplateError as error:
            raise MenoError(f"The model's chat template refuses a dialogue: {error}") from None
