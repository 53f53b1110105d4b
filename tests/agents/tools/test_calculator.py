import contextlib
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.tools.calculator import CalculatorError, Undefined, calculate, in_figures


@pytest.mark.parametrize(
    ("expression", "figures"),
    [
        ("17 * 23", "391"),
        ("0.1 + 0.2", "0.3"),
        ("1,200 ÷ 8 − 07", "143"),
        ("12 x 12", "144"),
        ("（３＋４）×５", "35"),
        ("2(3 + 4)", "14"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("5² + 10⁻¹", "25.1"),
        ("15% * 2340", "351"),
        ("17 % 5", "2"),
        ("1 1/2 + 2½", "4"),
        ("2/3", "0.666666666667"),
        ("√144 + sqrt(1/4)", "12.5"),
        ("(-8)^(1/3)", "-2"),
        ("5!", "120"),
        ("2^100", "1267650600228229401496703205376"),
        ("6.6e-34 * 2", "1.32e-33"),
        ("2π", "6.28318530718"),
        ("sin(30°) + sin(pi)", "0.5"),
        ("log(1000)", "3"),
        ("round(2.5) + round(-1.005, 2)", "1.99"),
        ("1000 * 1.001^365", "1440.25131343"),
    ],
)
def test_school_notation_is_worked_out(expression, figures):
    assert in_figures(calculate(expression)) == figures


def test_fractions_stay_exact():
    assert calculate("1/3 + 1/6") == Fraction(1, 2)


@pytest.mark.parametrize("expression", ["1/0", "0^-1", "sqrt(-4)", "tan(90°)", "ln(0)", "5 % 0"])
def test_what_has_no_value_is_told_from_what_is_not_arithmetic(expression):
    with pytest.raises(Undefined):
        calculate(expression)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9^9^9", "too large"),
        ("1e999", "too large"),
        ("99999999!", "too large"),
        ("round(1, 10^200)", "too large"),
        ("1+" * 200 + "1", "200 characters"),
        ("__import__('os').getcwd()", "not arithmetic"),
        ("(1).real", "not arithmetic"),
        ("2x + 3", "not arithmetic"),
        ("12 34", "not arithmetic"),
        ("sqrt(1, 2)", "not arithmetic"),
        ("", "not arithmetic"),
        ("sin(30)", "degrees"),
    ],
)
def test_a_refusal_names_its_cause(expression, cause):
    with pytest.raises(CalculatorError, match=cause):
        calculate(expression)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0199+-*/^()%!.,e√°²½ ", "pi", "round(", "log(", "\0", "٣"])))
def test_any_text_gives_figures_or_a_refusal(pieces):
    with contextlib.suppress(CalculatorError):
        float(in_figures(calculate("".join(pieces))))
