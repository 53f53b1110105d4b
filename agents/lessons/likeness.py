"""How close a text is to a problem. Rewording and translation keep its numbers and its sense."""

import re
from fractions import Fraction

from agents.maths.expressions import evaluate
from agents.maths.problem import Problem, read_problem, words_in
from agents.maths.reading import numbers_in
from model.serving.encoders import Embedder
from prompts import detect_language

# Cosines: one question in other words; and the least that shows a common subject.
_SAME_QUESTION = 0.85
_SAME_SUBJECT = 0.55
_SOLVE = "solve find value work calculate equation help 解方程 计算 求"
_TASKS = f"{_SOLVE} simplify expand factorise factor 化简 展开 因式分解"
_PUNCTUATION = re.compile(r"[^\w+*/×÷^=%-]+")


def is_copy(text: str, problem: Problem) -> bool:
    """It holds the problem itself, so the key applies to it."""
    copy = read_problem(text)
    if not problem.givens <= copy.givens:
        return False
    ours, theirs = (
        {found.compact for found in each.expressions if not found.is_plain and found.numbers}
        for each in (problem, copy)
    )
    if not ours <= theirs:
        return False
    same_task = ours == theirs and problem.words ^ copy.words <= words_in(_SOLVE)
    return (bool(ours) and same_task) or _squeezed(problem.text) in _squeezed(text)


def is_rewording(text: str, problem: Problem, embedder: Embedder) -> bool:
    """The same numbers and, as far as an encoder can tell, the same question. Blocks."""
    if read_problem(text).givens != problem.givens or problem.unknowns or len(problem.words) < 2:
        return False
    return _is_akin(text, problem) and _cosine(text, problem, embedder) >= _SAME_QUESTION


def restates(text: str, problem: Problem, embedder: Embedder) -> bool:
    """It poses the problem, in whatever words or language. Blocks."""
    if is_copy(text, problem) or _sums_in(problem) & _sums_in(read_problem(text)):
        return True
    numbers = numbers_in(text)
    if not problem.givens <= numbers:
        return False
    if not problem.is_numerical:
        return _is_akin(text, problem) and _cosine(text, problem, embedder) >= _SAME_QUESTION
    if len(problem.words & words_in(text)) > len(problem.words) / 2 > 1:
        return True
    own = numbers - problem.usable
    return not own and _cosine(text, problem, embedder) >= _SAME_SUBJECT and read_problem(text).asks


def concerns(text: str, problem: Problem, embedder: Embedder) -> bool:
    """It speaks of the problem's numbers, its things or its subject. Blocks."""
    if has_givens(text, problem):
        return True
    if problem.is_numerical and problem.words <= words_in(_TASKS):
        return False  # To an encoder, all sums and equations look alike.
    words = words_in(text)
    shared = len(words & problem.words)
    if shared and shared >= min(len(words) / 2, max(2, len(problem.words) / 2)):
        return True
    return bool(words) and _cosine(text, problem, embedder) >= _SAME_SUBJECT


def has_givens(text: str, problem: Problem) -> bool:
    """All its numbers, or most when there are many, since a rewording may drop the idle ones."""
    shared = len(problem.givens & numbers_in(text))
    return shared >= 2 and shared >= 0.7 * len(problem.givens)


def _sums_in(problem: Problem) -> set[tuple[str, Fraction, frozenset[Fraction | None]]]:
    """Each calculation by what it is worth, so that 0.75 + 0.125 is known for 3/4 + 1/8."""
    return {
        (found.tree[0], found.value, frozenset(evaluate(side, {}) for side in found.tree[1:]))
        for found in problem.expressions
        if isinstance(found.tree, tuple) and not found.is_plain and found.value is not None
    }


def _is_akin(text: str, problem: Problem) -> bool:
    """Worth an embedding. "The capital of Spain" for "of France" is near in sense, yet another."""
    if detect_language(text) != detect_language(problem.text):
        return True
    return len(problem.words & words_in(text)) > len(problem.words) * 2 / 3


def _cosine(text: str, problem: Problem, embedder: Embedder) -> float:
    return float(embedder.embed_one(text) @ embedder.embed_one(problem.text))


def _squeezed(text: str) -> str:
    return _PUNCTUATION.sub("", text.casefold())
