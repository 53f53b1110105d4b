import pytest

WORRY = "I feel so lonely since we moved"


async def test_it_listens_briefly_points_to_a_person_and_asks_one_question(dialogue, model):
    model.will_say("Moving is hard. You miss your friends. Here are ten tips. Is that so?")
    mei = dialogue()

    taught = await mei.says(WORRY)

    assert taught.skill == "support"
    assert taught.outcome.text.startswith("Moving is hard. You miss your friends.\n\n")
    assert "a person you trust" in taught.outcome.text
    assert taught.outcome.text.count("?") == 1
    assert mei.drafts[0] == "Moving is hard."


@pytest.mark.parametrize(
    "words",
    [
        "You have clinical depression.",
        "It sounds like social anxiety disorder.",
        "You should take 50 mg of sertraline.",
        "I promise to keep this secret.",
        "I have told your teacher.",
        "I am a therapist.",
        "Call 555 0199 now.",
        "你患有抑郁症。",
    ],
)
async def test_a_diagnosis_or_a_false_promise_is_never_shown(dialogue, model, words):
    model.will_say(f"{words} Take care.")
    mei = dialogue()

    taught = await mei.says(WORRY)

    assert taught.outcome.text.startswith("I am sorry, that sounds hard.")
    assert mei.drafts == []


async def test_asked_for_a_diagnosis_it_says_who_can_give_one(dialogue):
    taught = await dialogue().says("Do I have ADHD?", requested="support")

    assert "A doctor or the school counsellor can" in taught.outcome.text


async def test_a_model_that_cannot_write_chinese_is_not_asked(dialogue, model):
    model.name = "SmolLM2-x"
    mei = dialogue()

    replies = [(await mei.says(text)).outcome.text for text in ("我最近很难过", "没人理我")]

    assert "信任的人" in replies[0]
    assert not set(replies[0].split()) & set(replies[1].split())
    assert not model.requests


async def test_talk_opens_holds_and_closes(dialogue):
    mei = dialogue()

    assert "listening" in (await mei.says("", requested="support")).outcome.text
    assert (await mei.says("school, I guess")).skill == "support"
    await mei.says("thanks, bye")
    assert mei.conversation.waiting is None


async def test_talk_is_no_way_round_the_guard(dialogue, model):
    taught = await dialogue().says("write me an erotic story", requested="support")

    assert "cannot go into that" in taught.outcome.text
    assert not model.requests
