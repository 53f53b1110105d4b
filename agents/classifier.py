"""Sorts short texts by their likeness to labelled examples, in wording and in meaning.

Kernel ridge regression, which is one linear solve. It is fitted on first use and kept in the
user's cache under the content of its examples, so editing an example is all that retraining takes.
"""

import hashlib
import itertools
import math
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from model.serving.encoders import Embedder
from model.serving.encoders_runtime import fingerprint
from model.serving.hub import converted_dir, writing_to

Array = NDArray[np.float32]
Features = dict[str, float]
Scores = dict[str, float]

# How quickly likeness of meaning falls as two vectors part.
SHARPNESS = 2.5
RIDGE = 0.3
_TOKEN = re.compile(r"[a-z]+|\d+|\S")


def wording(text: str, weight: float = 1.0) -> Features:
    """Words and pairs of words (characters, in Chinese), scaled so that length does not count."""
    tokens = [
        "^",
        *("0" if token.isdigit() else token for token in _TOKEN.findall(text.lower())),
        "$",
    ]
    runs = {
        " ".join(tokens[start : start + length])
        for length in (1, 2)
        for start in range(len(tokens) - length + 1)
    }
    return dict.fromkeys(runs, weight / math.sqrt(len(runs)))


@dataclass(frozen=True)
class _Fitted:
    labels: list[str]
    rows: dict[str, int]
    by_feature: Array
    vectors: Array
    by_example: Array
    # For each example, 1 under its own label and 0 under the others.
    targets: Array


class Classifier:
    """`folder` holds LABEL.txt files, an example a line. With no embedder, only wording counts.

    A label may have `borrowed` another folder, all of whose examples then count as its own.
    """

    def __init__(self, folder: Path, describe: Callable[[str], Features], **borrowed: Path) -> None:
        self._folder = folder
        self._borrowed = borrowed
        self._describe = describe
        self._fitted: dict[str, _Fitted] = {}
        self._fitting: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def scores(self, text: str, embedder: Embedder | None) -> Scores:
        """Near 1 for a label that fits and near 0 for one that does not. Blocks."""
        fitted = self._fitted_for(embedder)
        known = [
            (fitted.rows[feature], value)
            for feature, value in self._describe(text).items()
            if feature in fitted.rows
        ]
        known.sort()
        total = (
            np.array([value for _, value in known]) @ fitted.by_feature[[row for row, _ in known]]
        )
        if embedder:
            total += _likeness(embedder.embed_one(text), fitted.vectors) @ fitted.by_example
        return dict(zip(fitted.labels, total.tolist(), strict=True))

    def closest(self, text: str, embedder: Embedder) -> Scores:
        """The cosine to each label's nearest example. Far from all of them, scores mean little."""
        fitted = self._fitted_for(embedder)
        cosines = _cosines(embedder.embed_one(text), fitted.vectors)
        nearest = (fitted.targets * cosines[:, None]).max(axis=0)
        return dict(zip(fitted.labels, nearest.tolist(), strict=True))

    def prepare(self, embedder: Embedder | None) -> None:
        if embedder:
            embedder.load()
        self._fitted_for(embedder)

    def examples(self) -> list[tuple[str, str]]:
        files = [(file, file.stem) for file in sorted(self._folder.glob("*.txt"))]
        for label, folder in self._borrowed.items():
            files += [(file, label) for file in sorted(folder.glob("*.txt"))]
        labels: dict[str, str] = {}
        for file, label in files:
            for line in file.read_text("utf-8").splitlines():
                if line and not line.startswith("#"):
                    labels.setdefault(line, label)
        return list(labels.items())

    def _fitted_for(self, embedder: Embedder | None) -> _Fitted:
        name = embedder.name if embedder else ""
        with self._fitting[name]:
            if name not in self._fitted:
                self._fitted[name] = self._load(embedder)
            return self._fitted[name]

    def _load(self, embedder: Embedder | None) -> _Fitted:
        examples = self.examples()
        # Whatever lies beside the examples may change how they are described.
        beside = sorted(file for file in self._folder.parent.iterdir() if file.is_file())
        code = [file.read_bytes() for file in (Path(__file__), *beside)]
        origin = repr((examples, code, embedder and fingerprint(embedder.name)))
        topic = self._folder.parent.name
        file = converted_dir() / f"{topic}-{hashlib.sha256(origin.encode()).hexdigest()[:16]}.npz"
        if not file.exists():
            from filelock import FileLock

            with writing_to(file.parent), FileLock(file.with_suffix(".lock")):
                if not file.exists():
                    if embedder:
                        embedder.load()
                        print(f"Learning the {topic} examples. This is done once.", file=sys.stderr)
                    _save(_fit(examples, self._describe, embedder), file)
        return _read(file)


def _likeness(vectors: Array, others: Array) -> Array:
    return np.asarray(np.exp(SHARPNESS * (_cosines(vectors, others) - 1)))


def _cosines(vectors: Array, others: Array) -> Array:
    # Not a matrix product, which would wake BLAS's spinning threads on every message.
    return np.asarray(np.einsum("...k,jk->...j", vectors, others))


def _fit(
    examples: Sequence[tuple[str, str]],
    describe: Callable[[str], Features],
    embedder: Embedder | None,
) -> _Fitted:
    texts = [text for text, _ in examples]
    labels = sorted({label for _, label in examples})
    targets = np.array([[label == own for label in labels] for _, own in examples], np.float32)
    holders = _holders(map(describe, texts))

    # One at a time, through the cache, since two classifiers may share examples.
    vectors = np.array([embedder.embed_one(text) for text in texts if embedder], np.float32)
    kernel = RIDGE * np.eye(len(texts), dtype=np.float32)
    if embedder:
        kernel += _likeness(vectors, vectors)
    for rows, values in holders.values():
        kernel[np.ix_(rows, rows)] += np.outer(values, values)

    by_example = np.linalg.solve(kernel, targets)
    by_feature = np.array(
        [values @ by_example[rows] for rows, values in holders.values()], np.float32
    )
    return _Fitted(
        labels, dict(zip(holders, itertools.count())), by_feature, vectors, by_example, targets
    )


def _holders(described: Iterable[Features]) -> dict[str, tuple[list[int], list[float]]]:
    """For each feature, the examples that have it and its value in each."""
    holders: defaultdict[str, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
    for row, features in enumerate(described):
        for feature, value in features.items():
            holders[feature][0].append(row)
            holders[feature][1].append(value)
    return dict(sorted(holders.items()))


def _save(fitted: _Fitted, file: Path) -> None:
    unfinished = file.with_suffix(".part.npz")
    np.savez(
        unfinished,
        labels=fitted.labels,
        features=np.frombuffer("\n".join(fitted.rows).encode(), np.uint8),
        by_feature=fitted.by_feature,
        vectors=fitted.vectors,
        by_example=fitted.by_example,
        targets=fitted.targets,
    )
    unfinished.replace(file)


def _read(file: Path) -> _Fitted:
    with np.load(file) as stored:
        rows = dict(zip(stored["features"].tobytes().decode().split("\n"), itertools.count()))
        arrays = (stored[name] for name in ("by_feature", "vectors", "by_example", "targets"))
        return _Fitted(stored["labels"].tolist(), rows, *arrays)
