"""An essay's wording as counts of hashed n-grams, from which hundreds of marks can teach."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.essays import lexicon
from agents.essays.essay import Essay

BUCKETS = 1 << 16
_SLICE = 1 << 13
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CHARACTER_ORDERS = {"en": (3, 4, 5), "zh": (1, 2)}


class Wording(NamedTuple):
    buckets: NDArray[np.uint16]
    weights: NDArray[np.float32]


def wording(essay: Essay) -> Wording:
    text = " ".join(" ".join(sentence.text for sentence in essay.sentences).split())
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    # With the subject words blanked, what is left is how she builds a sentence.
    grammar = lexicon.listed("grammar", essay.language)
    frame = [
        word if word in grammar else _ending(word)
        for sentence in essay.sentences
        for word in [*sentence.words, "."]
    ]
    hashes = np.concatenate(
        [_ngrams(characters, order) for order in _CHARACTER_ORDERS[essay.language]]
        + [_ngrams(_codes(frame), order) for order in (2, 3)]
        + [_ngrams(_codes(essay.words), order) for order in (1, 2)]
    )
    buckets, counts = np.unique((hashes >> np.uint64(48)).astype(np.uint16), return_counts=True)
    weights = 1 + np.log(counts)
    return Wording(buckets, (weights / np.linalg.norm(weights)).astype(np.float32))


def subject_buckets(essay: Essay) -> NDArray[np.uint16]:
    return np.unique(_codes(list(essay.subjects)).astype(np.uint16))


def likenesses(wordings: Sequence[Wording]) -> NDArray[np.float64]:
    """The cosine of every pair, a slice of the buckets at a time to bound the memory."""
    cosines = np.zeros((len(wordings), len(wordings)))
    for first in range(0, BUCKETS, _SLICE):
        block = np.zeros((len(wordings), _SLICE), np.float32)
        for row, (buckets, weights) in zip(block, wordings, strict=True):
            inside = buckets // _SLICE == first // _SLICE
            row[buckets[inside] % _SLICE] = weights[inside]
        cosines += block @ block.T
    return cosines


def _ending(word: str) -> str:
    return "-" + next((end for end in ("ing", "ed", "ly", "s", ".") if word.endswith(end)), "")


def _codes(words: list[str]) -> NDArray[np.uint64]:
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint64)


def _ngrams(codes: NDArray[np.uint64], order: int) -> NDArray[np.uint64]:
    count = max(0, len(codes) - order + 1)
    hashes = np.full(count, order, np.uint64)
    for offset in range(order):
        hashes = ((hashes ^ (hashes >> np.uint64(29))) + codes[offset : offset + count]) * _MIXER
    return hashes
