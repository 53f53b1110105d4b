"""Solves the problems that are stated wholly in symbols. SymPy is given trees, never text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from agents.maths.expressions import OPERATIONS, PI, Expression, Tree, bracketed, evaluate, written
from agents.maths.problem import Problem
from agents.maths.reading import Chain

# Any other word might change the task ("the larger root", "to the nearest ten").
_TASK_WORDS = re.compile(
    r"\b(?:solve|find|calculate|compute|evaluate|work|out|simplify|expand|factori[sz]e|factor|what's"
    r"|what|is|are|the|values?|of|for|if|when|and|given|that|equations?|expression|system|this|these"
    r"|following|simultaneous|fully|please|can|could|you|help|me|with|how|do|i|to|my|homework|much"
    r"|steps?|by|hi|hello|hey|need|want|am|i'm|stuck|on|teach|walk|through|show|tell|give|just"
    r"|answer|problem|question|exercise|maths?|thanks|let's|it)\b"
    r"|你好|老师|教我|这道?题|这个|一步一步|告诉我|答案|谢谢"
    r"|解方程组?|因式分解|分解因式|计算|化简|展开|已知|等于|多少|的值|帮我|一下|怎么|方程|[请求解算若当时则是几做]",
    re.IGNORECASE,
)
_REWRITINGS = {"factor": "factor|分解", "expand": "expand|展开", "cancel": "simplify|化简"}
_LONGEST = 300
_HIGHEST_DEGREE = 4
_MOST_UNKNOWNS = 3
_LARGEST_NUMBER = 10**6


@dataclass(frozen=True)
class Solution:
    answer: str
    steps: list[str]


def solve(problem: Problem) -> Solution | None:
    """Blocks. None unless the task is beyond doubt and small enough to be done at once."""
    if len(problem.text) > _LONGEST or not _is_formal(problem):
        return None
    chains = [chain for sentence in problem.sentences for chain in sentence.chains]
    equations = [chain for chain in chains if len(chain.sides) > 1]
    asked = [chain.sides[0] for chain in chains if len(chain.sides) == 1]
    if not problem.unknowns:
        return _arithmetic(asked[0], problem) if len(asked) == len(chains) == 1 else None
    if len(problem.unknowns) > _MOST_UNKNOWNS or not all(map(_is_small, problem.expressions)):
        return None
    if equations:
        return _equations(equations, asked, sorted(problem.unknowns))
    return _rewriting(asked[0], problem) if len(asked) == 1 else None


def _operations(tree: Tree, spell: Callable[[Fraction], str]) -> Iterator[str]:
    """Arithmetic as a pupil would do it, an operation a line."""
    if not isinstance(tree, tuple):
        return
    sign, left, right = tree
    yield from _operations(left, spell)
    yield from _operations(right, spell)
    one, other, result = (spell(evaluate(part, {}) or Fraction(0)) for part in (left, right, tree))
    # A fraction or a negative number is no operation.
    if f"{one}{sign}{other}" not in (result, f"0{result}"):
        yield f"{bracketed(one)} {sign} {bracketed(other)} = {result}"


def _is_formal(problem: Problem) -> bool:
    for sentence in problem.sentences:
        rest = sentence.text
        for found in reversed(list(sentence.expressions)):
            rest = f"{rest[: found.start]} {rest[found.end :]}"
        if _TASK_WORDS.sub("", rest).replace("()", "").strip(" .,:;?=。、"):
            return False
        if any(found.unit and not _TASK_WORDS.match(found.unit) for found in sentence.expressions):
            return False
    return True


def _arithmetic(asked: Expression, problem: Problem) -> Solution | None:
    value = asked.value
    if (
        value is None
        or value.denominator > _LARGEST_NUMBER
        or len(asked.numbers) < 2 - ("√" in asked.text)
    ):
        return None
    if re.search(_REWRITINGS["factor"], problem.text, re.IGNORECASE):
        return None
    in_fractions = "/" in asked.text and "." not in asked.text
    spell = str if in_fractions or 10**6 % value.denominator else written
    return Solution(spell(value), list(_operations(asked.tree, spell)))


def _is_small(expression: Expression) -> bool:
    sizes = (max(number.numerator, number.denominator) for number in expression.numbers)
    return _degree(expression.tree) <= _HIGHEST_DEGREE and max(sizes, default=0) <= _LARGEST_NUMBER


def _degree(tree: Tree) -> float:
    """Of numerator and denominator together; infinite for what is no ratio of polynomials."""
    if not isinstance(tree, tuple):
        return float("inf") if tree == PI else isinstance(tree, str)
    sign, left, right = tree
    if sign == "^":
        whole = (
            isinstance(right, Fraction) and right.denominator == 1 and 0 < right <= _HIGHEST_DEGREE
        )
        nested = isinstance(left, tuple) and not _degree(left)
        return (
            _degree(left) * int(right)
            if isinstance(right, Fraction) and whole and not nested
            else float("inf")
        )
    degrees = _degree(left), _degree(right)
    return max(degrees) if sign in "+-" else sum(degrees)


def _equations(
    equations: list[Chain], asked: list[Expression], names: list[str]
) -> Solution | None:
    import sympy

    if any(len(equation.sides) > 2 for equation in equations):
        return None
    symbols = [sympy.Symbol(name) for name in names]
    sides = [[_symbolic(side.tree) for side in equation.sides] for equation in equations]
    zeros = [
        sympy.expand(sympy.together(left - right).as_numer_denom()[0]) for left, right in sides
    ]
    if any(zero.has(sympy.zoo, sympy.nan) or not zero.free_symbols for zero in zeros):
        return None
    degree = max(sympy.Poly(zero, *symbols).total_degree() for zero in zeros)
    if degree == 1:
        solutions = [
            dict(zip(symbols, point, strict=True)) for point in sympy.linsolve(zeros, symbols)
        ]
    elif len(zeros) == len(symbols) == 1 and degree <= _HIGHEST_DEGREE:
        factors = [factor for factor, _ in sympy.factor_list(zeros[0])[1]]
        if any(sympy.degree(factor) > 2 for factor in factors):
            return None
        roots = {root for factor in factors for root in sympy.roots(factor) if root.is_real}
        solutions = [{symbols[0]: root} for root in sorted(roots)]
    else:
        return None
    solutions = [
        solution
        for solution in solutions
        if all(side.subs(solution).is_finite for pair in sides for side in pair)
    ]
    if not solutions or any(value.free_symbols for s in solutions for value in s.values()):
        return None
    steps = [_tidied(zero, symbols, degree) for zero in zeros]
    found = [", ".join(f"{name} = {_text(value)}" for name, value in s.items()) for s in solutions]
    wanted = [one for one in asked if one.text not in names or len(asked) < len(names)]
    if not wanted:
        return Solution(" or ".join(found), steps)
    if len(wanted) > 1 or len(solutions) > 1:
        return None
    value = _symbolic(wanted[0].tree).subs(solutions[0])
    return (
        Solution(_text(value), list(dict.fromkeys([*steps, *found]))) if value.is_finite else None
    )


def _tidied(zero: Any, symbols: list[Any], degree: int) -> str:
    if degree > 1:
        return f"{_text(zero.factor())} = 0"
    constant, variable = zero.as_independent(*symbols, as_Add=True)
    if variable.could_extract_minus_sign():
        constant, variable = -constant, -variable
    return f"{_text(variable)} = {_text(-constant)}"


def _rewriting(asked: Expression, problem: Problem) -> Solution | None:
    import sympy

    for method, cue in _REWRITINGS.items():
        if (
            re.search(cue, problem.text, re.IGNORECASE)
            and _degree(asked.tree)
            and not (given := _symbolic(asked.tree)).has(sympy.zoo, sympy.nan)
        ):
            answer = _text(getattr(sympy, method)(given))
            unchanged = answer.replace(" ", "") == asked.compact
            return None if unchanged else Solution(answer, [f"{asked.text} = {answer}"])
    return None


def _symbolic(tree: Tree) -> Any:
    import sympy

    if isinstance(tree, Fraction):
        return sympy.Rational(tree.numerator, tree.denominator)
    if isinstance(tree, str):
        return sympy.Symbol(tree)
    sign, left, right = tree[0], _symbolic(tree[1]), _symbolic(tree[2])
    return left**right if sign == "^" else OPERATIONS[sign](left, right)


def _text(value: Any) -> str:
    text = re.sub(r"sqrt\((\d+)\)", r"√\1", str(value).replace("**", "^"))
    return re.sub(r"(?<=[\d)])\*(?=[a-z(√])|(?<=[a-z])\*(?=\()", "", text)
