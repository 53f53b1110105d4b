"""From a question to the best passages: shortlist, weigh, and settle close calls."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import fsum

import numpy as np
from numpy.typing import NDArray

from agents.outcome import Source
from agents.retrieval.index import Block, shortlist, term_weights
from agents.retrieval.passages import Passage, cut_windows, words
from agents.text import split_sentences
from agents.tools.self_check import SNIPPETS, relevance
from agents.tools.terms import units
from model.serving.encoders import Embedder, Reranker

# What each sign adds to the log-odds that a passage is the one asked about. Each is from 0 to 1.
WHOLE_PASSAGE = 9  # BM25
SAME_WORDING = 7  # the question's very words, within one sentence
SAME_SUBJECT = 6  # its stems or characters, within two sentences
NEAREST_WINDOW = 9  # cosine
OPENING_WINDOW = 4  # cosine with the opening, which says what the passage is about

CROSS_ENCODER = 0.7
# The cross-encoder seldom overturns a wider lead than this, so it is not asked.
CLOSE_CALL = 3


@dataclass(frozen=True)
class _Question:
    """Each term has its share of the question's weight."""

    words: dict[str, float]
    units: dict[str, float]
    vector: NDArray[np.float32]


def rank(
    query: str,
    blocks: Sequence[Block],
    fetch: Callable[[Sequence[int]], Mapping[int, Passage]],
    embedder: Embedder,
) -> list[tuple[float, Source]]:
    """Scored passages, best first. `fetch` may leave out any that have just been removed."""
    if not blocks or not query.strip():
        return []
    own_words, own_units = list(words(query)), units(query)
    vector = embedder.embed_one(query)
    keyword_scores = shortlist(blocks, own_words + own_units, vector)
    question = _Question(term_weights(blocks, own_words), term_weights(blocks, own_units), vector)
    passages = fetch(list(keyword_scores))
    # The class and the school may both hold the same text, which is listed once.
    distinct = {passages[key].source.text: key for key in sorted(passages)}
    scored = [_weigh(question, passages[key], keyword_scores[key]) for key in distinct.values()]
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


def _weigh(question: _Question, passage: Passage, keyword_score: float) -> tuple[float, Source]:
    source = passage.source
    sentences = split_sentences(source.text)
    neighbours = (a + b for a, b in pairwise([*map(units, sentences), []]))
    subject = _most_covered(question.units, neighbours)
    score = (
        WHOLE_PASSAGE * keyword_score
        + SAME_WORDING * _most_covered(question.words, map(words, sentences))
        + SAME_SUBJECT * subject
    )
    if len(passage.vectors):
        windows = passage.vectors.astype(np.float32)
        cosines = windows @ question.vector / np.linalg.norm(windows, axis=1)
        score += float(NEAREST_WINDOW * cosines.max() + OPENING_WINDOW * cosines[0])
        if not subject and len(cosines) > 2:
            # With no term in common, as across languages, only the vectors can point to the part.
            source = replace(source, text=cut_windows(source.text)[cosines.argmax()])
    return score, source


def _most_covered(weights: Mapping[str, float], parts: Iterable[Iterable[str]]) -> float:
    return max(fsum(weights[term] for term in weights.keys() & part) for part in parts)
