"""Cutting a section into passages to cite, and a passage into windows to embed."""

import re
from collections.abc import Iterable, Iterator

from agents.text import split_sentences
from agents.tools.terms import estimate_tokens

# A paragraph is kept whole if it can be: its later sentences lean on the subject of its first.
LONGEST_PASSAGE = 1000
# Short paragraphs, list items and table rows are gathered until they reach this.
SHORTEST_PASSAGE = 80
# The embedder reads 128 tokens, and blurs a sentence's meaning well before that.
WINDOW = 80

_WORD_OR_RUN = re.compile(r"\S{1,20}\s*|\s+")


def cut_passages(text: str) -> list[str]:
    """Every word of the text is in exactly one passage."""
    pieces = (
        piece
        for paragraph in text.split("\n\n")
        for piece in _gather(_sentences(f"{paragraph}\n\n", LONGEST_PASSAGE), LONGEST_PASSAGE)
    )
    passages: list[str] = []
    size = SHORTEST_PASSAGE
    for piece in pieces:
        if size >= SHORTEST_PASSAGE:
            passages.append("")
            size = 0
        passages[-1] += piece
        size += estimate_tokens(piece)
    if len(passages) > 1 and size < SHORTEST_PASSAGE / 2:
        passages[-2:] = ["".join(passages[-2:])]
    return [passage.strip() for passage in passages if passage.strip()]


def cut_windows(passage: str) -> list[str]:
    return [window.strip() for window in _gather(_sentences(passage, WINDOW), WINDOW)]


def _sentences(text: str, longest: int) -> Iterator[str]:
    for sentence in split_sentences(text):
        if estimate_tokens(sentence) <= longest * 1.4:
            yield sentence
        else:
            yield from _gather(_WORD_OR_RUN.findall(sentence), longest)


def _gather(pieces: Iterable[str], longest: int) -> Iterator[str]:
    gathered, size = "", 0
    for piece in pieces:
        cost = estimate_tokens(piece)
        if size and size + cost > longest:
            yield gathered
            gathered, size = "", 0
        gathered += piece
        size += cost
    if gathered:
        yield gathered
