"""Making several questions at once, and handing over only those that pass."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from agents.quizzes.checks import Fault, faults, repeats
from agents.quizzes.question import Question

MOST_QUESTIONS = 100
# The embedded server writes four replies nearly three times as fast as one after another.
AT_ONCE = 4

Draft = Coroutine[Any, Any, Question | None]


async def checked(
    next_draft: Callable[[], Awaitable[Draft | None]],
    count: int,
    avoid: Sequence[Question],
    chance: Random,
    *,
    at_once: int = AT_ONCE,
    excused: frozenset[Fault] = frozenset(),
) -> AsyncGenerator[Question, None]:
    """No more drafts are begun than may still be needed."""
    made: list[Question] = []
    running: deque[asyncio.Task[Question | None]] = deque()
    places: list[int] = []
    count = min(count, MOST_QUESTIONS)
    try:
        while len(made) < count:
            while len(running) < min(at_once, count - len(made)) and (draft := await next_draft()):
                running.append(asyncio.create_task(draft))
            if not running:
                return
            question = await running[0]
            running.popleft()
            if question is None or set(faults(question)) - excused:
                continue
            if not any(repeats(question, earlier) for earlier in (*avoid, *made)):
                # Dealt like cards, so that no short quiz has all its keys under one letter.
                places = places or chance.sample([0, 1, 2, 3] * 2, 8)
                made.append(_with_key_at(places.pop(), question, chance))
                yield made[-1]
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)


def _with_key_at(place: int, question: Question, chance: Random) -> Question:
    options = chance.sample(question.distractors, len(question.distractors))
    place = place if place <= len(options) else chance.randint(0, len(options))
    options.insert(place, question.key)
    return replace(question, options=tuple(options), answer=place)
