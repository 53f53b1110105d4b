import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.retrieval.index import LENGTH_PENALTY, SATURATION, Block, Entry, keys_of, shortlist
from agents.retrieval.passages import NO_VECTORS

TERMS = st.lists(st.sampled_from("abcdef"), max_size=8)


def textbook_bm25(texts, query):
    usual = max(1, sum(map(len, texts)) / len(texts))
    holders = {term: sum(term in text for text in texts) for term in query}
    idf = {term: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
    for text in texts:
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * len(text) / usual)
        parts = (idf[term] * text.count(term) / (text.count(term) + damping) for term in idf)
        yield sum(parts) / (sum(idf.values()) or 1)


@settings(derandomize=True, deadline=None)
@given(st.lists(TERMS, min_size=1, max_size=10), TERMS, st.integers(1, 4))
def test_scores_are_bm25_however_the_index_is_divided(texts, query, size):
    entries = [Entry(place, keys_of(text), NO_VECTORS) for place, text in enumerate(texts)]
    blocks = [Block(entries[start : start + size]) for start in range(0, len(entries), size)]

    expected = {place: score for place, score in enumerate(textbook_bm25(texts, query)) if score}

    assert shortlist(blocks, query, np.ones(8, np.float32)) == pytest.approx(expected)


def test_the_nearest_window_among_many_is_on_the_shortlist():
    vectors = np.random.default_rng(0).integers(-99, 99, (600, 2, 100), np.int8)
    entries = [Entry(place, keys_of([]), windows) for place, windows in enumerate(vectors)]

    found = shortlist([Block(entries[:300]), Block(entries[300:])], [], vectors[555, 1] + 20.0)

    assert 555 in found
    assert len(found) < 20
