import json
import tracemalloc

import numpy as np
import pytest

from agents.maths.numerals import in_digits
from benchmarks.dedup import brute_force
from model.data.dedup import dedup, numbers_in
from model.data.twins import NO_TWIN, Cpu, find_twins
from model.errors import MenoError
from prompts import Switches

APPLES = "Tom has 3 bags of 9 apples. How many apples does he have?"


def clustered(count, width=64):
    """Chains of near neighbours, many of them close to the threshold."""
    chance = np.random.default_rng(0)
    spread = np.linspace(1, 0.2, width)
    vectors = chance.normal(size=(count, width)) * spread
    for row in range(3, count, 3):
        vectors[row] = vectors[chance.integers(row)] + vectors[row] * chance.uniform(0.2, 0.9)
    return vectors.astype(np.float32)


@pytest.mark.parametrize(
    ("count", "tile", "threshold"),
    # The last is large enough to be searched on sketches.
    [(0, 8, 0.7), (1, 8, 0.7), (300, 7, 0.7), (300, 1024, 0.955), (4200, 512, 0.85)],
)
def test_the_search_finds_the_same_twins_as_brute_force(count, tile, threshold):
    vectors = clustered(count)

    assert np.array_equal(
        find_twins(vectors, threshold, Cpu(tile)), brute_force(vectors, threshold)
    )


def test_half_precision_in_torch_changes_nothing():
    twins_torch = pytest.importorskip("model.data.twins_torch")
    vectors = clustered(600)

    found = find_twins(vectors, 0.85, twins_torch.Torch("cpu", tile=128))

    assert np.array_equal(found, brute_force(vectors, 0.85))
    assert (found != NO_TWIN).sum() > 50


def test_a_row_near_only_to_a_dropped_one_stays():
    vectors = np.array([[np.cos(angle), np.sin(angle)] for angle in (0, 0.6, 1.2)])

    assert find_twins(vectors, 0.7, Cpu()).tolist() == [NO_TWIN, 0, NO_TWIN]


def test_memory_is_that_of_a_tile_even_when_all_rows_are_alike():
    vectors = np.tile(clustered(1), (4000, 1))
    tracemalloc.start()

    found = find_twins(vectors, 1.0, Cpu(tile=128))

    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(found[1:]) == {0}
    assert peak < 2_000_000


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("3 bags of 1,200", "1200 in three bags", True),
        ("$2.50 for one", "２.5 dollars each", True),
        ("三袋，每袋九个", "3 袋，每袋 9 个", True),
        ("three bags", "five bags", False),
        ("三袋", "五袋", False),
        ("9 - 3", "3 - 9", False),
        ("9 + 3", "9 × 3", False),
        ("it is 5 degrees", "it is -5 degrees", False),
        ("温度是5度", "温度是-5度", False),
        ("$x > 3$", "$x > -3$", False),
        ("2x + 3 = 11", "2x - 3 = 11", False),
        ("2x + 3 = 11", "3x + 2 = 11", False),
        ("Solve 2x + 3 = 11.", "解方程 2y+3=11", True),
        ("(2 + 3) * 4", "(2 + 3) / 4", False),
        (r"\frac{2}{3}", r"\frac{3}{2}", False),
        ("三分之二", "二分之三", False),
        ("nine minus three", "nine plus three", False),
        ("What is 9 times 3?", "Work out 9 × 3.", True),
        ("5 m/s", "5 metres a second", True),
        ("Newton's first law", "Newton's second law", False),
        ("牛顿第一定律", "牛顿第二定律", False),
        ("World War I", "World War II", False),
        ("0.5", "5", False),
        ("1 cat, 5 dogs", "cats, 5 dogs", False),
    ],
)
def test_which_numbers_count_as_the_same(one, other, same):
    assert (numbers_in(one, in_digits) == numbers_in(other, in_digits)) is same


@pytest.fixture
def run(jsonl, out, embedder):
    def run(*rows, **options):
        rows = [{"text": row} if isinstance(row, str) else row for row in rows]
        report = dedup(jsonl(*rows), out, embedder, in_digits=in_digits, **options)
        kept = [rows.index(json.loads(line)) for line in out.read_text("utf-8").splitlines()]
        return kept, [(row.line, row.reason, row.twin) for row in report.rows]

    return run


def test_the_first_of_each_stays_in_order_with_all_its_fields(run):
    kept, dropped = run(
        {"id": 1, "mark": 0.5, "text": APPLES},
        "为什么天空是蓝色的？",
        "Tom has three bags with nine apples in each. How many apples has he got?",
        APPLES.replace("9", "8"),
        "天空为什么是蓝的？",
        "Why is the sky blue?",
        "天空为什么是蓝的？",
    )

    assert kept == [0, 1, 3, 5]
    assert dropped == [
        (3, "near-duplicate", 1),
        (5, "near-duplicate", 2),
        (7, "exact duplicate", 2),
    ]


def test_a_system_prompt_counts_only_for_its_switches(run):
    def chat(system, asked):
        return {
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": asked}]
        }

    on, off = (Switches(socrates=state).system_prompt("en") for state in (True, False))

    kept, _ = run(
        chat(on, "What is inertia?"),
        chat(on, "Who wrote Hamlet?"),
        chat(off, "What is inertia?"),
        chat(f"{on} Be kind.", "What does inertia mean?"),
    )

    assert kept == [0, 1, 2]


def test_long_rows_that_only_begin_alike_both_stay(run):
    opening = "Read the rules of the writing contest with care before you begin. " * 12
    volcano, cake = "Lava pours from the volcano. " * 20, "Whisk the eggs with sugar. " * 20

    kept, _ = run(opening + volcano, opening + cake, f"{opening}{volcano}The end.")

    assert kept == [0, 1]


def test_rows_that_overlap_an_evaluation_set_go(run, jsonl):
    held_out = jsonl({"question": APPLES}, {"instruction": "什么是光合作用？"}, name="test.jsonl")

    kept, dropped = run(
        f"Solve this: {APPLES.upper()} It makes 27.",
        "Tom owns three bags, with nine apples in each. Count his apples.",
        "请问，什么是光合作用?",
        "Ann has 4 bags of 7 pears. How many pears does she have?",
        held_out=[held_out],
    )

    assert kept == [3]
    assert {reason for _, reason, _ in dropped} == {"overlaps an evaluation set"}


def test_vectors_made_elsewhere_take_the_embedder_s_place(run, tmp_path):
    path = tmp_path / "vectors.npy"
    np.save(path, np.array([[1, 0], [0, 2], [3, 0.1]], np.float16))

    assert run("cats", "dogs", "volcanoes", vectors=path)[0] == [0, 1]
    with pytest.raises(MenoError, match="must hold 2 vectors"):
        run("cats", "dogs", vectors=path)


@pytest.mark.parametrize("threshold", [0, 70, float("nan")])
def test_a_threshold_that_is_no_cosine_is_refused(threshold, run):
    with pytest.raises(MenoError, match="cosine"):
        run("cats", threshold=threshold)
