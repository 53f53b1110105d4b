"""Deduplication beside brute force and sentence-transformers, and what each threshold drops.

    python -m benchmarks.dedup speed VECTORS.npy     # or a number of random vectors
    python -m benchmarks.dedup thresholds FILE --field question

The baseline needs `pip install sentence-transformers`, which Meno itself does not use.
"""

import argparse
import json
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from agents.maths.numerals import in_digits
from model.data.dedup import numbers_in
from model.data.jsonl import read_lines
from model.data.twins import NO_TWIN, Cpu, find_twins
from model.serving.encoders import Embedder

WIDTH = 384


def brute_force(vectors, threshold):
    """Each row against every one kept before it, in double precision."""
    units = vectors.astype(np.float64)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    twins = np.full(len(units), NO_TWIN)
    for start in range(0, len(units), 256):
        for row, cosines in enumerate(units[start : start + 256] @ units[: start + 256].T, start):
            near = np.flatnonzero((cosines[:row] >= threshold) & (twins[:row] == NO_TWIN))
            twins[row] = near[0] if len(near) else NO_TWIN
    return twins


def random_vectors(count):
    """With no main directions, the hardest case for a sketch. One in twenty is a near copy."""
    chance = np.random.default_rng(0)
    vectors = chance.standard_normal((count, WIDTH), np.float32)
    copies = np.arange(20, count, 20)
    vectors[copies] = vectors[chance.integers(copies)] + 0.5 * vectors[copies]
    return vectors


def speed(options):
    given = options.vectors
    vectors = random_vectors(int(given)) if given.isdigit() else np.load(given)
    if options.device == "cuda":
        from model.data.twins_torch import Torch
    device = Torch() if options.device == "cuda" else Cpu()
    if not options.alone:
        import torch
        from sentence_transformers.util import paraphrase_mining_embeddings

        on_device = torch.from_numpy(vectors).to(options.device)
        _, baseline = timed(paraphrase_mining_embeddings, on_device, top_k=10)
        print(f"{len(vectors)} vectors: paraphrase_mining_embeddings, top 10, {baseline}")
    for threshold in options.thresholds:
        twins, spent = timed(find_twins, vectors, threshold, device)
        print(f"at {threshold}: {spent}, {np.sum(twins != NO_TWIN)} dropped", flush=True)
        if not options.alone:
            print("  same as brute force:", np.array_equal(twins, brute_force(vectors, threshold)))


def timed(function, *arguments, **options):
    wall, cpu = time.perf_counter(), time.process_time()
    result = function(*arguments, **options)
    return result, f"{time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"


def thresholds(options):
    lines = islice(read_lines(options.file), options.limit)
    texts = [json.loads(line)[options.field] for _, line in lines]
    vectors = Embedder().embed(texts)
    if options.save:
        np.save(options.save, vectors)
    groups = defaultdict(list)
    for row, text in enumerate(texts):
        groups[numbers_in(text, in_digits)].append(row)
    for threshold in options.thresholds:
        plain = np.sum(find_twins(vectors, threshold, Cpu()) != NO_TWIN)
        apart = sum(
            np.sum(find_twins(vectors, threshold, Cpu(), among=np.array(rows)) != NO_TWIN)
            for rows in groups.values()
        )
        print(f"at {threshold}, of {len(texts)}: cosine alone drops {plain}; with numbers, {apart}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--thresholds", type=float, nargs="+", default=[0.7, 0.955])
    commands = parser.add_subparsers(required=True)
    timing = commands.add_parser("speed")
    timing.add_argument("vectors")
    timing.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    timing.add_argument("--alone", action="store_true", help="no baseline and no brute force")
    timing.set_defaults(run=speed)
    dropping = commands.add_parser("thresholds")
    dropping.add_argument("file", type=Path)
    dropping.add_argument("--field", default="text")
    dropping.add_argument("--limit", type=int)
    dropping.add_argument("--save", type=Path, help="keep the vectors, for `speed`")
    dropping.set_defaults(run=thresholds)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
