"""New questions for one pupil. Each is made when its turn comes, so she never waits for all."""

from collections.abc import Sequence
from contextlib import aclosing

from agents.guards.leak.library import without_solutions
from agents.outcome import Source
from agents.quizzes.making import make_questions
from agents.quizzes.sitting import Item, Supply
from agents.quizzes.topics import topic_of
from agents.turn import Turn


async def material(supply: Supply, turn: Turn) -> Sequence[Source]:
    if supply.pasted or not turn.quizzes:
        return supply.pasted
    return await without_solutions(await turn.quizzes.material(supply.topic), turn.locks)


async def draw(supply: Supply, sources: Sequence[Source], turn: Turn) -> Item | None:
    """None when the material holds no more."""
    bank, topic = turn.quizzes, supply.topic
    making = make_questions(
        sources,
        1,
        turn.toolkit,
        approved=await bank.exemplars() if bank else (),
        avoid=[*supply.made, *(bank.locked if bank else ())],
        topic=topic,
    )
    async with aclosing(making):
        question = await anext(making, None)
    if question is None:
        return None
    supply.made.append(question)
    return Item(question, topic or topic_of(question.source))
