import pytest

from agents.turn import Lock
from tests.agents.skills.socratic.problems import WORKING, is_working


@pytest.fixture
def lesson(dialogue, model):
    """Opens a lesson. The model has the given working, and otherwise always says `reply`."""

    async def begin(problem, key=None, *, working=WORKING, reply="Hmm.", locked=True, **fields):
        model.always_say(lambda request: working if is_working(request) else reply)
        locks = [Lock("1", problem, key, locked)] if key else []
        talk = dialogue(requested="socratic", locks=locks, **fields)

        async def says(text, **more):
            outcome = (await talk.says(text, **more)).outcome
            await talk.fields["toolkit"].workings.wait(problem)
            says.outcome = outcome
            return outcome.text

        says.talk, says.first = talk, await says(problem)
        return says

    return begin
