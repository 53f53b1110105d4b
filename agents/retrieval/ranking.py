"""From a question to the best passages: shortlist, weigh, and settle close calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from agents.outcome import Source
from agents.retrieval.index import Block, Shortlist, keys_of, shortlist
from agents.retrieval.passages import cut_windows
from agents.text import split_sentences
from agents.tools.self_check import SNIPPETS, relevance
from agents.tools.terms import terms, units
from model.serving.encoders import Embedder, Reranker

# Scores are log-odds that a passage is the one asked about.
PASSAGE_WORDS = 15.0
SENTENCE_WORDS = 8.0
MEANING = 10.0
CROSS_ENCODER = 0.7
# The cross-encoder seldom overturns a wider lead than this, so it is not asked.
CLOSE_CALL = 4.0

_INT8_MAX = 127


@dataclass(frozen=True)
class Passage:
    """`vectors` has a row for each of `cut_windows(source.text)`, or none at all."""

    source: Source
    vectors: NDArray[np.int8]


def search_terms(text: str) -> list[str]:
    """Chinese counts as pairs and as single characters, which survive rewording."""
    return terms(text) + [unit for unit in units(text) if len(unit) == 1 and not unit.isascii()]


def passage_keys(source: Source) -> NDArray[np.uint32]:
    return keys_of(search_terms(source.text))


def embed_passage(text: str, embedder: Embedder) -> NDArray[np.int8]:
    """A byte for each dimension is enough to rank by."""
    vectors = embedder.embed(cut_windows(text))
    scaled = vectors / np.abs(vectors).max(axis=1, keepdims=True) * _INT8_MAX
    return np.asarray(scaled.round(), np.int8)


def rank(
    query: str,
    blocks: Sequence[Block],
    fetch: Callable[[Sequence[int]], Mapping[int, Passage]],
    embedder: Embedder,
) -> list[tuple[float, Source]]:
    """Scored passages, best first. `fetch` may leave out any that have just been removed."""
    if not blocks or not query.strip():
        return []
    vector = embedder.embed_one(query)
    found = shortlist(blocks, search_terms(query), vector)
    passages = fetch(list(found.keyword_scores))
    # The class and the school may both hold the same text, which is listed once.
    distinct = {passages[key].source.text: key for key in sorted(passages)}
    scored = [_weigh(key, passages[key], found, vector) for key in distinct.values()]
    return sorted(scored, key=lambda pair: -pair[0])


def settle(query: str, ranked: Sequence[tuple[float, Source]], reranker: Reranker) -> list[Source]:
    """The cross-encoder reads only pairs that the self-check will ask for, and remembers them."""
    close = [pair for pair in ranked[:SNIPPETS] if ranked[0][0] - pair[0] < CLOSE_CALL]
    if len(close) > 1:
        readings = relevance(query, [source.text for _, source in close], reranker)
        pairs = zip(close, readings, strict=True)
        rescored = [(score + CROSS_ENCODER * read, source) for (score, source), read in pairs]
        close = sorted(rescored, key=lambda pair: -pair[0])
    return [source for _, source in [*close, *ranked[len(close) :]]]


def _weigh(
    key: int, passage: Passage, found: Shortlist, vector: NDArray[np.float32]
) -> tuple[float, Source]:
    source = passage.source
    windows = passage.vectors.astype(np.float32)
    likeness = windows @ vector / np.linalg.norm(windows, axis=1)
    best_sentence = max(
        sum(found.weights.get(term, 0) for term in dict.fromkeys(search_terms(sentence)))
        for sentence in split_sentences(source.text)
    )
    score = (
        PASSAGE_WORDS * found.keyword_scores[key]
        + SENTENCE_WORDS * best_sentence
        + MEANING * float(likeness.max(initial=0))
    )
    if not best_sentence and len(likeness) > 2:
        # With no word in common, as across languages, only the vectors can say which part it is.
        source = replace(source, text=cut_windows(source.text)[likeness.argmax()])
    return score, source
