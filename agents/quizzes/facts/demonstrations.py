"""Which twelve solved forms the model is shown."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from agents.quizzes.facts.forms import Operation, growth, parse, structure, written
from model.serving.encoders import Embedder
from prompts import Language

SHOWN = 12
_ROUNDS = 20
# Of each cluster, only so many are embedded whole.
_LOOKED_AT = 12


@dataclass(frozen=True)
class Demonstration:
    form: Operation
    question: str


def choose(pool: Sequence[Demonstration], embedder: Embedder) -> list[Demonstration]:
    """From each cluster of structures, the form least like those taken; short to long. Blocks.

    With fewer structures than places, the clusters take further turns.
    """
    structures = list(dict.fromkeys(structure(each.form) for each in pool))
    labels = _clusters(embedder.embed(structures), min(SHOWN, len(structures))) if pool else []
    cluster_of = dict(zip(structures, labels, strict=True))
    clusters = [
        [each for each in pool if cluster_of[structure(each.form)] == label][:_LOOKED_AT]
        for label in sorted(set(labels))
    ]
    taken: list[Demonstration] = []

    def likeness(one: Demonstration) -> float:
        vector = embedder.embed_one(written(one.form))
        return max((float(vector @ embedder.embed_one(written(t.form))) for t in taken), default=0)

    while len(taken) < SHOWN and any(clusters):
        for cluster in [each for each in clusters if each][: SHOWN - len(taken)]:
            taken.append(min(cluster, key=likeness))
            cluster.remove(taken[-1])
    return sorted(taken, key=lambda each: (len(growth(each.form)), len(written(each.form))))


@cache
def written_for_meno(language: Language) -> list[Demonstration]:
    tables = tomllib.loads((files(__package__) / "demonstrations.toml").read_text("utf-8"))
    return [Demonstration(parse(form, {}), question) for form, question in tables[language].items()]


def _clusters(vectors: NDArray[np.float32], count: int) -> list[int]:
    """K-means, begun from points far apart, so that it needs no luck."""
    chosen = [0]
    while len(chosen) < count:
        chosen.append(int((vectors @ vectors[chosen].T).max(axis=1).argmin()))
    centres = vectors[chosen]
    for _ in range(_ROUNDS):
        labels = ((vectors[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        for label in set(labels):
            centres[label] = vectors[labels == label].mean(axis=0)
    return [int(label) for label in labels]
