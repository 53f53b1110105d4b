"""The model's reply as whole sentences, ended before it rambles."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from langchain_core.messages import BaseMessage

from agents.guards.references import Known, without_references
from agents.text import stream_sentences
from agents.tools.terms import units
from agents.turn import Turn

_TAG = re.compile(r"</?source>")
_CUT_REFERENCE = re.compile(r"\b(?:pp?|pg|fig|vol|al)\.\s*$", re.IGNORECASE)
_COMPLETE = re.compile(r"(?:[.!?。！？]\W{0,4}|\n\s*|```|[\])$])$")
_NEXT_QUESTION = re.compile(r"\W*(?:Question|Earlier question|问题)[:：]")
_IGNORANCE = re.compile(
    r"\b(?:sources?|text|passage|information|material)\b.{0,30}"
    r"(?:\bnot|n['’]t) (?:\w+ly )?(?:say|mention|state|provide|specify|contain|give|include|answer)"
    r"|\bnot (?:\w+ly )?(?:mentioned|stated|provided|specified|given) in\b|\bno information\b"
    r"|\bI (?:do not|don['’]t|cannot|can['’]t) (?:know|find|answer|tell)\b"
    r"|(?:资料|材料|文中|来源).{0,6}(?:没有?|未)(?:说|提|给|写)|我不知道|无法回答",
    re.IGNORECASE,
)


def admits_ignorance(sentence: str) -> bool:
    return _IGNORANCE.search(sentence) is not None


async def spoken_sentences(
    turn: Turn, messages: Sequence[BaseMessage], known: Known, most_tokens: int, most_sentences: int
) -> AsyncGenerator[str, None]:
    """Without invented references. Stops the model at the limit, or once it repeats itself."""
    tokens = turn.toolkit.model.stream([turn.system_message, *messages], max_tokens=most_tokens)
    said: list[set[str]] = []
    held, counted = "", 0
    async with aclosing(tokens), aclosing(stream_sentences(tokens)) as sentences:
        async for piece in sentences:
            held += _TAG.sub("", piece)
            if _CUT_REFERENCE.search(held):
                continue
            written, held = held, ""
            words = set(units(written))
            repeats = len(words) > 2 and any(words <= earlier for earlier in said)
            if repeats or _NEXT_QUESTION.match(written) or (said and not _COMPLETE.search(written)):
                return
            if sentence := without_references(written.rstrip(), known):
                said.append(words)
                yield sentence + written[len(written.rstrip()) :]
                # The lines of a list or of a program are not sentences.
                counted += not re.match(r"\s*(?:[-*•]|\d+[.、)])", sentence) and bool(
                    re.search(r"[.!?。！？]\W{0,2}$", sentence)
                )
            if counted >= most_sentences:
                return
