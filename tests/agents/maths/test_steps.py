import pytest

from agents.maths.algebra import solve
from agents.maths.keys import read_key
from agents.maths.problem import read_problem
from agents.maths.steps import chains_in, first_fault, first_slip, holds, recomputed

EGGS = read_problem("Hens lay 16 eggs. Jo eats 3 and bakes with 4. She sells the rest at $2 each.")


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("3 x 9 = 27", True), ("70/24 = 2.92", True), ("3 + 4 = 7 * 2 = 14", True),
        ("3 x 9 = 28", False), ("3 times 9 is 28", False), ("77减9等于67", False),
        ("3 hours = 180 minutes", None), ("2 hours + 30 minutes = 150 minutes", None),
        ("the cost + 5 + 2 = 12", None), ("4/7 = 24", None), ("30 / 12 = 2.5 dozen", None),
        ("7 / 2 = 3 remainder 1", None), ("50 + 10% = 55", None),
        ("15 * 20 cents = $3", None),
    ],
)  # fmt: skip
def test_only_a_plain_slip_is_called_one(step, verdict):
    assert holds(chains_in(step)[0]) is verdict


def test_the_first_fault_is_found_and_not_what_follows_from_it():
    steps = ["16 - 3 = 13", "13 + 4 = 17", "17 x 2 = 35"]
    assert first_fault(steps, EGGS).step == 2
    assert first_fault(steps, EGGS, solution="16 - 3 - 4 = 9\n9 * 2 = 18").step == 1


def test_a_line_of_algebra_must_keep_the_solution():
    problem = read_problem("Solve 2(x + 3) = 14")
    steps = ["2x + 6 = 14", "2x = 20", "x = 10"]
    assert first_slip(steps, problem, read_key("x = 4", problem)).step == 1


def test_her_own_equation_must_keep_its_solution():
    assert first_fault(["2(2x + 4) = 188", "2x + 4 = 94", "2x = 86", "x = 43"], EGGS).step == 2


def test_a_slip_in_the_models_working_is_mended_and_carried_on():
    lines, mended = recomputed("16 - 3 - 4 = 8 are left. She makes 8 * 2 = 16.")
    assert lines == ["16 - 3 - 4 = 9", "9 * 2 = 18"] and mended[16] == 18


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        ("Solve 2x + 3 = 11", "x = 4"), ("解方程：3(x-2)=x+4", "x = 5"),
        ("What is 3 + 4 × 5?", "23"),
        ("x^2-5x+6=0", "x = 2 or x = 3"), ("x + y = 7 and x - y = 1", "x = 4, y = 3"),
        ("If x = 3, what is 2x + 1?", "7"), ("Factorise x²+5x+6", "(x + 2)(x + 3)"),
        ("Expand (x+1)^2", "x^2 + 2x + 1"), ("1/2 + 1/3 = ?", "5/6"), ("What is 15% of 80?", "12"),
        ("solve for m: 5m+3=18", "m = 3"),
    ],
)  # fmt: skip
def test_algebra_solves_what_is_stated_in_symbols(problem, answer):
    assert solve(read_problem(problem)).answer == answer


@pytest.mark.parametrize(
    "problem",
    [
        "Find the larger root of x^2 = 4", "Round 7/3 to the nearest ten", "x = x", "x/0 = 1",
        "(x^2-1)/(x-1) = 2", "x^2 = -1", "(x+1)^999 = 2", "9^9^9", "2^x = 8", "x + y = 3",
        "__import__('os').getpid() = x",
    ],
)  # fmt: skip
def test_algebra_declines_what_is_in_doubt_or_too_large(problem):
    assert solve(read_problem(problem)) is None
