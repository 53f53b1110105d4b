"""Which vectors are near-duplicates of an earlier one: exact, in tiles, on any device.

Tiles are multiplied out on short sketches whose product is never below the true cosine, so no pair
is missed. The few pairs that reach the threshold are judged again in double precision on the CPU,
which makes the result the same for every device, tile size and sketch.
"""

import tempfile
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.floating[Any]]
Places = NDArray[np.intp]

NO_TWIN = -1

# Fewer vectors than this are multiplied out sooner than a sketch is chosen.
_SAMPLE = 1024
_WIDTH_STEP = 32
# Judging one pair takes about as long as this many multiplications of a tile.
_COST_OF_JUDGING = 60_000
_JUDGED_AT_ONCE = 1024
# Lets a threshold of 1 match a vector with its copy.
_ROUNDING = 1e-12


class Device(Protocol):
    tile: int
    # The most by which its arithmetic may understate a product of unit vectors.
    error: float

    def room_for(self, rows: int, width: int) -> Any: ...

    def put(self, sketches: Vectors) -> Any: ...

    def pairs_above(self, left: Any, right: Any, bar: float) -> tuple[Places, Places]:
        """Rows of `left` and of `right`, sorted by the first and then the second."""


class Cpu:
    error = 1e-4

    def __init__(self, tile: int = 1024) -> None:
        self.tile = tile

    def room_for(self, rows: int, width: int) -> Vectors:
        return on_disk(rows, width) if rows > self.tile else np.empty((rows, width), np.float32)

    def put(self, sketches: Vectors) -> Vectors:
        return sketches

    def pairs_above(self, left: Vectors, right: Vectors, bar: float) -> tuple[Places, Places]:
        products = left @ right.T
        # Most rows have no pair, and a maximum is much cheaper than a search.
        rows = np.flatnonzero(products.max(axis=1) >= bar)
        among, columns = np.divmod(np.flatnonzero(products[rows] >= bar), len(right))
        return rows[among], columns


def on_disk(rows: int, width: int) -> Vectors:
    """An array that the system may page out, and that leaves no file behind."""
    with tempfile.TemporaryFile() as file:
        return np.asarray(np.memmap(file, np.float32, "w+", shape=(max(rows, 1), width))[:rows])


def find_twins(
    vectors: Vectors,
    threshold: float,
    device: Device,
    *,
    among: Places | None = None,
    endings: Vectors | None = None,
) -> Places:
    """For each vector in turn, the first kept one whose cosine with it reaches the threshold.

    One that has none is kept, and gets NO_TWIN. `among` picks the rows to compare, in rising
    order. With `endings`, the same two rows of those must reach the threshold as well.
    """
    among = np.arange(len(vectors)) if among is None else among
    views = [vectors] if endings is None else [vectors, endings]
    bar, basis = threshold - device.error, _best_basis(vectors, among, threshold)
    twins = np.full(len(among), NO_TWIN, np.intp)
    width = vectors.shape[1] if basis is None else basis.shape[1] + 1
    kept_sketches, kept, count = device.room_for(len(among), width), np.empty_like(twins), 0

    for start in range(0, len(among), device.tile):
        places = among[start : start + device.tile]
        found = twins[start : start + device.tile]
        sketches = device.put(_sketched(vectors[places], basis))
        for first in range(0, count, device.tile):
            earlier = kept_sketches[first : min(first + device.tile, count)]
            rows, columns = device.pairs_above(sketches, earlier, bar)
            is_open = found[rows] == NO_TWIN
            rows, others = rows[is_open], kept[first + columns[is_open]]
            near = _are_near(views, places[rows], others, threshold)
            matched, first_match = np.unique(rows[near], return_index=True)
            found[matched] = others[near][first_match]
        # Within a tile, a row may be matched only to one that has itself been kept.
        for row, columns in _by_row(*device.pairs_above(sketches, sketches, bar)):
            if found[row] == NO_TWIN:
                others = places[columns[found[columns] == NO_TWIN]]
                near = _are_near(views, np.full(len(others), places[row]), others, threshold)
                found[row] = others[near][0] if near.any() else NO_TWIN
        survivors = np.flatnonzero(found == NO_TWIN)
        kept[count : count + len(survivors)] = places[survivors]
        kept_sketches[count : count + len(survivors)] = sketches[survivors]
        count += len(survivors)
    return twins


def _by_row(rows: Places, columns: Places) -> Iterator[tuple[int, Places]]:
    rows, columns = rows[columns < rows], columns[columns < rows]
    distinct, starts = np.unique(rows, return_index=True)
    return zip(distinct.tolist(), np.split(columns, starts[1:]), strict=False)


def _are_near(
    views: list[Vectors], left: Places, right: Places, threshold: float
) -> NDArray[np.bool_]:
    near = np.ones(len(left), np.bool_)
    for start in range(0, len(left), _JUDGED_AT_ONCE):
        some = slice(start, start + _JUDGED_AT_ONCE)
        for view in views:
            one, other = view[left[some]].astype(np.float64), view[right[some]].astype(np.float64)
            lengths = np.sqrt(np.vecdot(one, one) * np.vecdot(other, other))
            near[some] &= np.vecdot(one, other) >= (threshold - _ROUNDING) * lengths
    return near


def _sketched(vectors: Vectors, basis: Vectors | None) -> Vectors:
    """The part of each unit vector that lies in the basis, then the length of the rest.

    By Cauchy and Schwarz, the rests add no more to a cosine than the product of their lengths.
    """
    units = vectors.astype(np.float32)
    units /= np.sqrt(np.vecdot(units, units))[:, None]
    if basis is None:
        return units
    inside = units @ basis
    # The small addend keeps rounding from understating a rest that is nearly nothing.
    rest = np.sqrt(np.maximum(1 - np.vecdot(inside, inside), 0) + 1e-5)
    return np.column_stack([inside, rest])


def _best_basis(vectors: Vectors, among: Places, threshold: float) -> Vectors | None:
    """As few of the data's main directions as will rule out nearly every pair."""
    if len(among) < 4 * _SAMPLE:
        return None
    sample = _sketched(vectors[among[:: len(among) // (4 * _SAMPLE)][: 4 * _SAMPLE]], None)
    # A basis fits the sample that it came from too well, so it is tried on other vectors.
    tried, fitted = sample[::4], np.delete(sample, np.s_[::4], axis=0)
    directions = np.linalg.eigh((fitted.T @ fitted).astype(np.float64)).eigenvectors[:, ::-1]
    best, least_cost = None, float(vectors.shape[1])
    for width in range(_WIDTH_STEP, vectors.shape[1], _WIDTH_STEP):
        if width >= least_cost:
            break
        basis = np.ascontiguousarray(directions[:, : width - 1], np.float32)
        sketches = _sketched(tried, basis)
        share = (np.count_nonzero(sketches @ sketches.T >= threshold) - _SAMPLE) / _SAMPLE**2
        if (cost := width + share * _COST_OF_JUDGING) < least_cost:
            best, least_cost = basis, cost
    return best
