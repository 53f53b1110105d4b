"""Two hints for one attempt, so that a teacher can say which she would give."""

import asyncio

from agents.lessons.state import Lesson
from agents.skills.socratic import ladder
from agents.skills.socratic.asking import ask
from agents.skills.socratic.attempts import Attempt
from agents.skills.socratic.plans import plan_by_algebra, sound_plan
from agents.skills.socratic.teaching import LONGEST_MESSAGE
from agents.turn import Lock, Toolkit, Turn
from prompts import Language, Switches


async def two_hints(
    problem: str, said: str, toolkit: Toolkit, *, answer: str = "", language: Language = "en"
) -> tuple[str, str]:
    """The two most pointed questions, in markup. Both have passed the guard."""
    problem, said = problem[:LONGEST_MESSAGE], said[-LONGEST_MESSAGE:]
    turn = Turn(
        text=said,
        toolkit=toolkit,
        language=language,
        switches=Switches(socrates=True),
        locks=[Lock("set", problem, answer)] if answer else [],
    )
    lesson = Lesson(problem=problem, lock_id="set" if answer else None, keyed=bool(answer))
    lesson.plan = await asyncio.to_thread(plan_by_algebra, lesson)
    attempt = Attempt.at(lesson, said, lesson.proof(turn), sound_plan(lesson, turn))
    lesson.hear(said)
    turn.conversation.remember(lesson)
    for _ in range(2):
        probe = await asyncio.to_thread(ladder.most_pointed, lesson, attempt, language)
        question, _ = await ask(probe, lesson, said, turn)
        lesson.ask(question)
    return lesson.asked[0], lesson.asked[1]
