"""Passages to cite, and the terms and vectors that they are found by."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.outcome import Source
from agents.retrieval.index import keys_of
from agents.text import split_sentences
from agents.tools.terms import estimate_tokens, units
from model.serving.encoders import Embedder
from prompts.language import HAN

# Stored with each document. Raise it when a passage's terms or windows would come out otherwise.
RECIPE = 1

# A paragraph is kept whole if it can be: its later sentences lean on the subject of its first.
LONGEST_PASSAGE = 1000
# Short paragraphs, list items and table rows are gathered until they reach this.
SHORTEST_PASSAGE = 80
# The embedder reads 128 tokens, and blurs a sentence's meaning well before that.
WINDOW = 80

_WORD_OR_RUN = re.compile(r"\S{1,20}\s*|\s+")
_SAME_SCRIPT = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+")
_NUMBERED_PLACE = re.compile(r"(?:p\.|slide|row|¶) \S+$")


@dataclass(frozen=True)
class Passage:
    """`vectors` has a row for each of `cut_windows(source.text)`, or none at all."""

    source: Source
    vectors: NDArray[np.int8]


NO_VECTORS = np.empty((0, 0), np.int8)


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


def embed_passage(text: str, embedder: Embedder) -> NDArray[np.int8]:
    """A byte for each dimension is enough to rank by."""
    vectors = embedder.embed(cut_windows(text))
    scaled = vectors / np.abs(vectors).max(axis=1, keepdims=True) * np.iinfo(np.int8).max
    return np.asarray(scaled.round(), np.int8)


def passage_keys(source: Source) -> NDArray[np.uint32]:
    """A heading's terms count for every passage under it."""
    heading = _NUMBERED_PLACE.sub("", source.locator)
    text = source.text if heading in source.text else f"{heading}\n{source.text}"
    return keys_of([*words(text), *units(text)])


def words(text: str) -> Iterator[str]:
    """Every word as it is written, and every pair of neighbouring Chinese characters."""
    for run in _SAME_SCRIPT.findall(unicodedata.normalize("NFKC", text).casefold()):
        if HAN.match(run):
            yield from (run[start : start + 2] for start in range(max(1, len(run) - 1)))
        else:
            yield run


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
