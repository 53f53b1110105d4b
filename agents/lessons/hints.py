"""Questions that code asks by itself. They hold only the problem's own words and numbers."""

from collections.abc import Iterator, Sequence

from agents.maths.problem import Problem
from prompts import Language, phrase

# How much of each set problem a list of them shows.
LISTED_CHARACTERS = 160


def variants(key: str, language: Language, /, **values: object) -> list[str]:
    """A phrase with one wording a line."""
    return phrase(f"hints.{key}", language, **values).splitlines()


def about_fact(fact: str, language: Language) -> list[str]:
    return variants("fact", language, fact=" ".join(fact.split()))


def about_algebra(problem: Problem, language: Language) -> list[str]:
    return variants("algebra" if "=" in problem.text else "expression", language)


def general_hints(problem: Problem, language: Language) -> Iterator[str]:
    """Enough for a long lesson, the most pointed first."""
    if problem.unknowns:
        yield from about_algebra(problem, language)
    elif problem.is_numerical and problem.words:
        by_fact = [about_fact(fact, language) for fact in problem.facts[:8]]
        yield from (hint for hints in zip(*by_fact, strict=True) for hint in hints)
    yield from variants("numerical" if problem.is_numerical else "concept", language)
    yield from variants("any", language)


def least_used(hints: Sequence[str], said: Sequence[str]) -> str:
    """The first that has not been said, or else the one said longest ago."""

    def last_said(hint: str) -> int:
        return max((at for at, words in enumerate(said) if hint in words), default=-1)

    return min(hints, key=last_said)
