from dataclasses import replace

import pytest

from agents.conversation import HISTORY_CHARACTERS, Conversation
from model.errors import ModelUnavailable
from prompts import Switches

PROBLEM = "Tom has 3 bags with 9 apples in each bag. How many apples does he have?"


async def test_a_side_question_is_answered_and_the_lesson_resumes(dialogue, model):
    mei = dialogue()
    opened = await mei.says(PROBLEM)
    assert opened.skill == "socratic"

    model.always_say("Paris is the capital of France.")
    aside = await mei.says("By the way, what is the capital of France?")
    assert aside.skill == "qa"
    assert "Paris" in aside.outcome.text
    assert aside.outcome.text.endswith(opened.outcome.waiting_for)

    assert (await mei.says("I don't know")).skill == "socratic"


async def test_a_command_wins_over_the_router(dialogue):
    assert (await dialogue().says(PROBLEM, requested="support")).skill == "support"


async def test_a_skill_that_is_switched_off_does_not_reach_the_model(dialogue, model):
    mei = dialogue(switches=replace(Switches.all_on(), essay=False))

    assert "switched off" in (await mei.says("My essay.", requested="essay")).outcome.text
    assert not model.requests


async def test_a_skill_gets_no_tool_that_the_school_has_turned_off(dialogue, model):
    await dialogue().says("Why do we have seasons?")

    stated = Switches.stated_in(model.last_prompt)
    assert (stated["general"], stated["web_search"], stated["socrates"]) == (True, False, False)


async def test_a_turn_that_fails_changes_nothing(dialogue, model):
    mei = dialogue()
    await mei.says(PROBLEM)
    before = mei.conversation.model_dump()
    model.go_down()

    with pytest.raises(ModelUnavailable):
        await mei.says("Why do we have seasons?", requested="qa")
    assert mei.conversation.model_dump() == before


def test_history_grows_at_its_end_and_is_cut_in_rare_large_steps():
    conversation, cuts = Conversation(), 0
    for number in range(200):
        before = list(conversation.history)
        conversation.add("qa", f"{number:050}", "x" * 50)
        cuts += conversation.history[:-1] != before

    assert 0 < cuts < 12
    assert len(conversation.history) * 100 <= HISTORY_CHARACTERS
