import pytest

from agents.tools.terms import estimate_tokens


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("hi", "Hello!"),
        ("你好！", "你好！"),
        ("thank you", "welcome"),
        ("bye", "Goodbye"),
        ("are you a real person?", "not a person"),
    ],
)
async def test_the_usual_things_cost_no_model_call(dialogue, model, text, answer):
    assert answer in (await dialogue().says(text)).outcome.text
    assert not model.requests


async def test_other_chat_costs_one_short_call(dialogue, model):
    model.will_say("Well done! You earned it. Let me tell you a long story.")
    mei = dialogue()

    taught = await mei.says("I passed my test!")

    assert taught.outcome.text == "Well done! You earned it."
    assert mei.drafts[0] == "Well done!"
    assert len(model.requests) == 1
    assert estimate_tokens(model.last_prompt) < 200
