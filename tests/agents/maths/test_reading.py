from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.maths.reading import expressions_in, numbers_in, read


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,000", 1000), ("1 000", 1000), (".5", "1/2"), ("50%", "1/2"), ("half", "1/2"),
        ("two thirds", "2/3"), ("one and a half", "3/2"), ("1½", "3/2"), ("a dozen", 12),
        ("one hundred and five thousand, two hundred", 105200), ("three point one four", "3.14"),
        ("2.4 million", 2400000), ("minus four", -4), ("27k", 27000), ("２７", 27),
        ("二分之一", "1/2"), ("百分之五十", "1/2"), ("一又二分之一", "3/2"), ("两万五", 25000),
        ("一百零五", 105), ("三点五千克", "3.5"), ("负三", -3), ("一亿二千万", 120000000),
        ("十", 10),
        (r"\frac{3}{4}", "3/4"), (r"$2^{10}$", 1024), ("2 + 3 × 4", 14), ("12 ÷ 3/4", 16),
        ("-2²", -4), ("√49", 7), ("3 bags x 9 apples", 27), ("$6/card * 2 cards", 12),
        ("subtract 2 from 26", 24), ("3乘以9", 27), ("20% of 50", 10),
    ],
)  # fmt: skip
def test_values(text, value):
    assert [found.value for found in expressions_in(text)] == [Fraction(value)]


@pytest.mark.parametrize(
    "text",
    ["which one is it", "一共想一想", "十分感谢", "三角形的零件", "Step 2: think", "someone often"],
)
def test_words_that_only_look_like_numbers(text):
    assert not numbers_in(text)


def test_a_list_of_guesses_is_not_one_large_number():
    assert numbers_in("25,26,270") == {25, 26, 270}
    assert numbers_in("125，126") == {125, 126}


def test_list_marks_are_not_numbers_but_a_lone_one_may_be():
    assert numbers_in("1. Count them.\n2. Add 5.") == {5}
    assert numbers_in("7. That is all.") == {7}


def test_x_is_times_or_an_unknown():
    assert [found.unknowns for found in expressions_in("3 x 9, 3x + 9")] == [set(), {"x"}]


@pytest.mark.parametrize("text", ["9^9^9^9", "1/0", "(-8)^0.5", "2^(10^30)", "0^-1"])
def test_what_has_no_sensible_value_has_none(text):
    assert expressions_in(text)[0].value is None


@pytest.mark.parametrize(
    "piece", ["(", "1+", "2^", "√", "-", "9", "十", "亿一", "one hundred ", r"\frac{"]
)
def test_runs_of_one_symbol_do_not_overflow(piece):
    assert all(len(found.text) < 500 for found in expressions_in(piece * 1500 + "1"))


_PIECES = [*"0123456789+-*/^=().,% xy\n十二万点分之√{}\\", "half ", "hundred ", "one ", "point "]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join))
def test_any_text_is_read_and_each_expression_lies_within_it(text):
    for sentence in read(text):
        for found in sentence.expressions:
            assert 0 <= found.start < found.end <= len(sentence.text)
            assert found.value is None or isinstance(found.value, Fraction)


_SUMS = st.recursive(
    st.integers(1, 99).map(lambda n: (str(n), n)),
    lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(
        lambda t: (
            f"({t[0][0]} {t[1]} {t[2][0]})",
            {"+": t[0][1] + t[2][1], "-": t[0][1] - t[2][1], "*": t[0][1] * t[2][1]}[t[1]],
        )
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(_SUMS)
def test_arithmetic_has_its_value(case):
    text, value = case
    assert [found.value for found in expressions_in(f"I got {text} apples")] == [value]
