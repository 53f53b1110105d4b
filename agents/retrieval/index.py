"""A shortlist of passages, by BM25 and by the signs of their vectors.

The index holds three bytes for each distinct term of a passage and one bit for each dimension of
a window. Texts and whole vectors stay in the store, and are fetched for the shortlist alone.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SATURATION = 1.2
LENGTH_PENALTY = 0.75
# A pasted page is searched by its rarest terms, so that it costs what a question does.
MOST_QUERY_TERMS = 96
BY_KEYWORD = 15
BY_MEANING = 15


def keys_of(terms: Iterable[str]) -> NDArray[np.uint32]:
    """Terms as numbers that are the same in every process, so no vocabulary has to be kept."""
    return np.array([zlib.crc32(term.encode()) for term in terms], "<u4")


@dataclass(frozen=True)
class Entry:
    """What the index needs of a passage. `vectors` has a row for each window."""

    id: int
    keys: NDArray[np.uint32]
    vectors: NDArray[np.int8]


class Block:
    """An index of some entries. It never changes, so threads share it without a lock."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.ids = np.array([entry.id for entry in entries])
        self.lengths = np.array([len(entry.keys) for entry in entries])
        rows = np.arange(len(entries), dtype=np.min_scalar_type(len(entries)))

        # Sorting key and row as one number puts each term's passages side by side.
        pairs = np.concatenate([entry.keys for entry in entries], dtype=np.uint64)
        pairs <<= 32
        pairs |= rows.repeat(self.lengths)
        pairs.sort()
        runs = _run_starts(pairs)
        self._counts = np.diff(runs).clip(max=255).astype(np.uint8)
        pairs = pairs[runs[:-1]]
        self._rows = pairs.astype(rows.dtype)
        pairs >>= 32
        self._starts = _run_starts(pairs)
        self._keys = pairs[self._starts[:-1]].astype(np.uint32)

        self._owners = rows.repeat([len(entry.vectors) for entry in entries])
        vectors = [entry.vectors for entry in entries if len(entry.vectors)]
        self._signs = _signs(np.concatenate(vectors)).T.copy() if vectors else None

    def holders(self, keys: NDArray[np.uint32]) -> NDArray[np.int32]:
        """How many entries hold each term."""
        starts, ends = self._spans(keys)
        return ends - starts

    def bm25(self, weights: dict[str, float], usual_length: float) -> NDArray[np.float64]:
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * self.lengths / usual_length)
        scores = np.zeros(len(self.ids))
        for weight, start, end in zip(
            weights.values(), *self._spans(keys_of(weights)), strict=True
        ):
            rows, counts = self._rows[start:end].astype(np.intp), self._counts[start:end]
            scores[rows] += weight * counts / (counts + damping[rows])
        return scores

    def _spans(self, keys: NDArray[np.uint32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        first, after = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        return self._starts[first], self._starts[after]

    def nearest(self, vector: NDArray[np.float32], count: int) -> list[tuple[int, int]]:
        """Hamming distance and entry id of the nearest windows."""
        if self._signs is None:
            return []
        distances = np.zeros(len(self._owners), np.int16)
        for words, word in zip(self._signs, _signs(vector[None])[0], strict=True):
            distances += np.bitwise_count(words ^ word)
        return [(distances[at], int(self.ids[self._owners[at]])) for at in _least(distances, count)]


def shortlist(
    blocks: Sequence[Block], terms: Iterable[str], vector: NDArray[np.float32]
) -> dict[int, float]:
    """By entry id: BM25, as a share of the most that these terms could score."""
    weights = term_weights(blocks, terms)
    ids = np.concatenate([block.ids for block in blocks])
    usual_length = max(1, sum(block.lengths.sum() for block in blocks) / len(ids))
    scores = np.concatenate([block.bm25(weights, usual_length) for block in blocks])
    windows = sorted(near for block in blocks for near in block.nearest(vector, 3 * BY_MEANING))
    by_meaning = list(dict.fromkeys(entry_id for _, entry_id in windows))[:BY_MEANING]
    by_keyword = [row for row in _least(-scores, BY_KEYWORD) if scores[row] > 0]
    chosen = [*by_keyword, *np.flatnonzero(np.isin(ids, by_meaning))]
    return {int(ids[row]): float(scores[row]) for row in chosen}


def term_weights(blocks: Sequence[Block], terms: Iterable[str]) -> dict[str, float]:
    """Each term's share of their inverse document frequency.

    A term that no passage holds still counts, so that meaning decides when words say little.
    """
    distinct = list(dict.fromkeys(terms))
    total = sum(len(block.ids) for block in blocks)
    keys = keys_of(distinct)
    holders = np.sum([block.holders(keys) for block in blocks], axis=0)
    rarity = np.log1p((total - holders + 0.5) / (holders + 0.5))
    kept = _least(np.where(holders > 0, holders, np.inf), MOST_QUERY_TERMS)
    return {distinct[at]: float(rarity[at] / rarity[kept].sum()) for at in kept}


def _run_starts(ordered: NDArray[np.uint64]) -> NDArray[np.int32]:
    """Where each run of equal values starts, and last, where the array ends."""
    changes = np.ones(len(ordered) + 1, bool)
    changes[1:-1] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changes).astype(np.int32)


def _signs(vectors: NDArray[np.number]) -> NDArray[np.uint64]:
    bits = np.pad(vectors > 0, [(0, 0), (0, -vectors.shape[1] % 64)])
    return np.packbits(bits, axis=1).view(np.uint64)


def _least(values: NDArray[np.number], count: int) -> NDArray[np.intp]:
    return np.argpartition(values, count)[:count] if len(values) > count else np.arange(len(values))
