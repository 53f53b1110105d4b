"""Rows that would teach a model something bad, and small faults that can be mended."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from itertools import pairwise

from model.data.rows import ChatRow, Message, Pair, TextRow, TrainingRow

LONGEST_DIALOGUE = 100_000

# With a terminal's colour codes.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff]")
# UTF-8 that was once read as Windows-1252 or as GBK.
_GARBLED = re.compile(r"\ufffd|â€|Ã[\x80-\xbf]|ï¼|ã€|锟斤拷")
# A sign is the whole answer to "Compare 3 and 5".
_SAYS_SOMETHING = re.compile(r"[^\W_]|^[<>=≤≥≠√×＜＞＝]。?$")
_TEMPLATE_MARK = re.compile(r"<\|(?:im_start|im_end|endoftext|eot_id)\|>")
_ANOTHER_ASSISTANT = re.compile(
    r"(?i)\bas an ai(?: language)? (?:model|assistant)\b|\bas an ai,"
    r"|\bI(?: am|['’]m) (?:ChatGPT|Claude|Open ?Assistant|an? (?:AI|large) language model)\b"
    r"|作为一个?(?:AI|人工智能|大?型?语言模型)|我是\s?(?:ChatGPT|Open ?Assistant)"
)
# Prose packs to a third of its size at best, and a reply that loops to far less.
_LOOPS_BELOW, _SHORTEST_LOOP, _LOOP_WINDOW = 0.14, 200, 2000


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).replace("\r\n", "\n")).strip()


def in_turns(messages: Sequence[Message]) -> list[Message]:
    """One speaker's messages in a row become one, since chat templates want them to alternate."""
    turns: list[Message] = []
    for message in messages:
        if message.role == "system" and not message.content:
            continue
        last = turns[-1] if turns else None
        if last and last.role == message.role != "tool" and not last.tool_calls:
            content = f"{last.content}\n\n{message.content}".strip()
            turns[-1] = message.model_copy(update={"content": content})
        else:
            turns.append(message)
    return turns


def up_to_last_reply(messages: Sequence[Message]) -> list[Message]:
    replies = [place for place, message in enumerate(messages) if message.role == "assistant"]
    return list(messages[: replies[-1] + 1] if replies else messages)


def replies_in(row: TrainingRow) -> list[str]:
    """What the model would learn to write."""
    if isinstance(row, TextRow):
        return [row.text]
    if isinstance(row, Pair):
        return [row.chosen]
    return [each.content for each in row.messages if each.role == "assistant" and each.content]


def fault_in(row: TrainingRow) -> str | None:
    if isinstance(row, TextRow):
        said = [row.text]
    else:
        said = [message.content for message in row.messages]
        if fault := _fault_in_dialogue(row):
            return fault
    replies = replies_in(row)
    if not all(map(_SAYS_SOMETHING.search, replies)):
        return "no words in the text" if isinstance(row, TextRow) else "a reply has no words"
    if any(_GARBLED.search(text) for text in [*said, *replies]):
        return "garbled characters"
    if any(_TEMPLATE_MARK.search(text) for text in [*said, *replies]):
        return "holds a chat template's marks"
    if any(map(_loops, replies)):
        return "repeats itself"
    if not isinstance(row, TextRow) and any(map(_ANOTHER_ASSISTANT.search, replies)):
        return "speaks as another assistant"
    return None


def _fault_in_dialogue(row: ChatRow | Pair) -> str | None:
    roles = [message.role for message in row.messages]
    if "user" not in roles:
        return "no question"
    if any(not (message.content or message.tool_calls) for message in row.messages):
        return "an empty message"
    if "system" in roles[1:]:
        return "a system prompt in mid-dialogue"
    if sum(len(message.content) for message in row.messages) > LONGEST_DIALOGUE:
        return f"over {LONGEST_DIALOGUE:,} characters"
    if isinstance(row, Pair):
        return "both replies are the same" if row.chosen == row.rejected else None
    if "assistant" not in roles:
        return "no reply"
    for before, message in pairwise(row.messages):
        if message.role == "tool" and not (before.tool_calls or before.role == "tool"):
            return "a tool's result with no call"
        is_copy = message.content.casefold() == before.content.casefold()
        # "Hello" is rightly answered with "Hello".
        if is_copy and before.role == "user" and len(message.content) > 12:
            return "the reply copies the question"
    return None


def _loops(text: str) -> bool:
    # Padding in a table or a program packs well, and is no loop.
    words = re.sub(r"[\W_]+", " ", text[-_LOOP_WINDOW:]).encode()
    return len(words) >= _SHORTEST_LOOP and len(zlib.compress(words)) < _LOOPS_BELOW * len(words)
