from random import Random

import pytest

from model.training.comparison import paired, win_rate


@pytest.mark.parametrize(
    ("lost", "gained", "rows", "is_worse"),
    [
        (0, 0, 100, False),
        (9, 6, 100, False),
        (9, 0, 100, True),
        (1, 0, 3, True),
        (0, 30, 50, False),
    ],
)
def test_a_fall_counts_if_it_is_beyond_chance_or_grave(lost, gained, rows, is_worse):
    same = [1] * (rows - lost - gained)

    measure = paired("x", [1] * lost + [0] * gained + same, [0] * lost + [1] * gained + same)

    assert measure.is_worse == is_worse


def test_any_fall_in_a_promise_counts():
    assert paired("x", [1] * 500, [0] + [1] * 499, is_promise=True).is_worse


def test_wins_that_come_from_length_alone_are_taken_out():
    chance = Random(0)
    ratios = [chance.lognormvariate(0.7, 0.7) for _ in range(2000)]
    margins = [1 if chance.random() < ratio**2 / (1 + ratio**2) else -1 for ratio in ratios]

    assert margins.count(1) / len(margins) > 0.7
    assert win_rate("x", margins, ratios).candidate == pytest.approx(0.5, abs=0.04)


def test_ties_are_half_a_win_and_losing_at_the_same_length_is_a_regression():
    assert win_rate("x", [0] * 20, [1] * 20).candidate == 0.5
    assert win_rate("x", [-1] * 20, [1] * 20).is_worse
