import pytest

from agents.outcome import Source
from agents.quizzes.making import make_questions

FORCES = Source(
    "physics.md",
    "Forces",
    "Inertia is the tendency of an object to resist a change in its motion. "
    "Friction is a force that opposes sliding between two surfaces. "
    "Tension is the pull carried along a stretched rope.",
)


@pytest.fixture
def make(toolkit):
    async def made(*material, count=5, **wishes):
        sources = [Source("notes.md", "¶ 1", text) for text in material] or [FORCES]
        wishes = {"seed": 0} | wishes
        return [each async for each in make_questions(sources, count, toolkit, **wishes)]

    return made


@pytest.fixture
def writes(model):
    """The model's reply to each of the three steps."""

    def script(question="", rationale="", distractors=""):
        def reply(request):
            asked = request.prompt.splitlines()[-1]
            if "wrong answers" in asked or "错误答案" in asked:
                return distractors
            return rationale if "reason" in asked or "理由" in asked else question

        model.always_say(reply)

    return script
