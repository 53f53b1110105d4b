"""A sentence from a worked solution can give the answer without a word of its problem."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.guards.leak.mentions import states_answer
from agents.lessons.likeness import is_copy
from agents.maths.keys import read_key
from agents.maths.problem import read_problem
from agents.outcome import Source
from agents.turn import Library, Lock

_ANSWER_SHEET = re.compile(
    r"\banswers\b|\banswer[ _-]?(?:key|sheet)|\bmark[ _-]?scheme|答案", re.IGNORECASE
)
_HEADING = 40


@dataclass(frozen=True)
class WithoutSolutions:
    library: Library
    locks: Sequence[Lock]

    async def search(self, query: str, limit: int) -> list[Source]:
        return await without_solutions(await self.library.search(query, limit), self.locks)


async def without_solutions(passages: Sequence[Source], locks: Sequence[Lock]) -> list[Source]:
    """Less those that hold a locked answer, beside its exercise or on a sheet of answers."""
    return await asyncio.to_thread(
        lambda: [each for each in passages if not any(_solves(each, lock) for lock in locks)]
    )


def _solves(passage: Source, lock: Lock) -> bool:
    if not lock.locked:
        return False
    problem, text = read_problem(lock.problem), passage.text
    title = f"{passage.source.replace('_', ' ')} {passage.locator} {text[:_HEADING]}"
    is_solution = _ANSWER_SHEET.search(title) or (problem.is_numerical and is_copy(text, problem))
    return bool(is_solution) and states_answer(text, read_key(lock.answer, problem), ())
