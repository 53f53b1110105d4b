from dataclasses import replace

import pytest

from agents.conversation import Waiting
from agents.tools import web as web_search
from prompts import Switches
from tests.fakes.model_server import HttpError, ToolCall

FROM_MEMORY = "I have no sources for this, so it is from my own memory and may be wrong:"
SKY = "The sky is blue because air scatters blue light more than red light."
SKY_PAGE = ("Why the sky is blue", "https://science.example/sky", SKY)
APPLES = "A crate holds 48 apples. How many apples are in 37 crates?"
OFFLINE = replace(Switches.all_on(), web_search=False)


def tools_offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


async def test_with_nothing_to_search_one_call_gives_a_labelled_answer(dialogue, model):
    model.will_say(f"{SKY} See page 12 of Optics, or www.made-up.org/sky.")
    mei = dialogue(requested="qa")

    taught = await mei.says("Why is the sky blue?")

    assert taught.outcome.text == f"{FROM_MEMORY}\n\n{SKY}"
    assert mei.drafts == [taught.outcome.text]
    assert taught.outcome.sources == taught.outcome.events == ()
    assert len(model.requests) == 1


async def test_a_rambling_answer_ends_at_a_whole_sentence(dialogue, model):
    model.will_say(f"{SKY} Sunsets are red. And another thing is that the")

    taught = await dialogue(requested="qa").says("Why is the sky blue?")

    assert taught.outcome.text.endswith("Sunsets are red.")


async def test_what_the_library_lacks_is_said_and_recorded(mei, model):
    model.will_say("No tool needed.", SKY)

    taught = await mei.says("Why is the sky blue?")

    assert taught.outcome.text == f"Your class material does not say. {FROM_MEMORY}\n\n{SKY}"
    assert [(e.kind, e.about) for e in taught.outcome.events] == [
        ("not_in_library", "Why is the sky blue?")
    ]
    assert tools_offered(model.requests[0]) == ["search_library"]


async def test_the_model_never_sees_its_labels_again(dialogue, model):
    mei = dialogue(requested="qa")
    model.will_say(SKY, "Small molecules scatter short waves most.")

    await mei.says("Why is the sky blue?")
    await mei.says("Why is that?")

    assert model.last_prompt.startswith(f"{model.requests[0].prompt}\n{SKY}\nWhy is that?")


async def test_a_follow_up_on_feedback_sees_it_and_searches_for_nothing(
    online, library, web, model
):
    online.conversation.add("essay", "My summer in Leeds", "Vary your sentence openings.")

    await online.says("What does that mean?", library=library)

    assert ["Vary your sentence" in request.prompt for request in model.requests] == [True]
    assert web.queries == []


@pytest.mark.parametrize("asked", ["When is our maths test?", "when's the science fair"])
async def test_the_schools_own_dates_are_not_guessed(online, web, model, asked):
    taught = await online.says(asked)

    assert "only your school would know" in taught.outcome.text
    assert web.queries == model.requests == []


async def test_a_side_question_leaves_the_exercise_out_of_its_prompt(dialogue, model):
    mei = dialogue(requested="qa")
    mei.conversation.add("socratic", APPLES, "What do you know?")
    mei.conversation.waiting = Waiting(skill="socratic", question="What do you know?")

    await mei.says("What does multiply mean?")

    assert "48" not in model.last_prompt
    assert "Do not work out any exercise" in model.last_prompt


async def test_the_web_answers_with_its_link(online, web, model):
    web.hits = [("Cheap flights", "https://ads.example/", "Fly to Rome for less."), SKY_PAGE]
    model.will_say(SKY)

    taught = await online.says("Hi, I'm Mei Chen from Oak School. Why is the sky blue?")

    assert taught.outcome.text == f"{SKY}\n\nSource: {SKY_PAGE[0]}, {SKY_PAGE[1]}"
    assert "Rome" not in model.last_prompt
    assert sorted(web.queries) == ["Why is the sky blue?", "sky blue"]


async def test_the_web_is_left_alone_when_the_library_answers(online, web, library, model):
    await online.says("Who led the Normans into France?", library=library)

    assert web.queries == []


async def test_a_switch_closes_the_web_even_to_a_model_that_calls_for_it(mei, web, model):
    web.hits = [SKY_PAGE]
    model.will_say(ToolCall("search_web", {"keywords": "sky"}), "I give up.", SKY)

    taught = await mei.says("Why is the sky blue?")

    assert web.queries == []
    assert FROM_MEMORY in taught.outcome.text


async def test_silent_search_is_reported_and_not_tried_again(online, web, model, monkeypatch):
    monkeypatch.setattr(web_search, "DEADLINE_SECONDS", 0.3)
    web.silent = {"duckduckgo", "wikipedia"}
    model.always_say(SKY)

    first = await online.says("Why is the sky blue?")
    web.silent, web.hits = set(), [SKY_PAGE]
    second = await online.says("What makes the sky look blue?")

    assert first.outcome.text.startswith(f"I could not reach web search. {FROM_MEMORY}")
    assert second.outcome.text == first.outcome.text
    assert len(model.requests) == 2


async def test_the_models_keywords_find_what_the_pupils_words_missed(mei, model):
    model.will_say(
        ToolCall("search_library", {"keywords": "photosynthesis glucose"}),
        "Photosynthesis makes glucose from carbon dioxide and water.",
    )

    taught = await mei.says("How do trees get their dinner?")

    assert taught.outcome.text.endswith("Source: science.pdf, p. 40")
    assert len(model.requests) == 2


async def test_the_models_keywords_carry_nothing_personal(online, web, model):
    model.will_say(ToolCall("search_web", {"keywords": "Priya Raman Mei sky colour"}))

    await online.says("My friend Priya Raman says it is green, but why is the sky blue?")

    assert "sky colour" in web.queries
    assert not any(name in query.lower() for query in web.queries for name in ("priya", "mei"))


async def test_a_model_that_would_search_for_ever_gets_one_try_at_each_place(
    online, library, model
):
    def reply(request):
        offered = tools_offered(request)
        return ToolCall(offered[0], {"keywords": f"moon {len(model.requests)}"}) if offered else SKY

    model.always_say(reply)

    taught = await online.says("Why is the sky blue?", library=library)

    assert list(map(tools_offered, model.requests)) == [
        ["search_library", "search_web"],
        ["search_web"],
        [],
    ]
    assert taught.outcome.text.endswith(SKY)


async def test_a_percentage_may_be_rewritten_for_the_calculator(dialogue, model):
    model.will_say(ToolCall("calculator", {"expression": "86 * 0.85"}), "Done.")

    taught = await dialogue(requested="qa").says("How much is 86 dollars less 15 percent?")

    assert taught.outcome.text.endswith("86 × 0.85 = **73.1**")


async def test_a_sum_with_numbers_of_the_models_own_is_not_shown(dialogue, model):
    model.will_say(ToolCall("calculator", {"expression": "2 + 2"}), "Four.", "Multiply them.")

    taught = await dialogue(requested="qa").says(APPLES)

    assert taught.outcome.text == f"{FROM_MEMORY}\n\nMultiply them."


async def test_a_server_that_refuses_tools_still_answers(mei, model):
    model.will_say(HttpError(400, "tools are not enabled"), SKY)

    assert (await mei.says("Why is the sky blue?")).outcome.text.endswith(SKY)


async def test_the_calculator_has_the_last_word_on_a_word_problem(online, web, model):
    model.will_say(
        ToolCall("calculator", {"formula": "48 * 37"}),
        ToolCall("calculator", {"expression": "48 * 37"}),
        "There are 1,700 apples.",
    )

    taught = await online.says(APPLES)

    assert taught.outcome.text.endswith("\n48 × 37 = **1776**")
    assert tools_offered(model.requests[0]) == ["calculator"]
    assert web.queries == []


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("What is 1234 * 5678?", "1234 × 5678 = **7006652**"),
        ("what's 15% of 2340", "15% × 2340 = **351**"),
        ("1/3 + 1/2 = ?", "1/3 + 1/2 = **5/6** ≈ 0.833333333333"),
        ("What is the square root of 2?", "√2 ≈ **1.41421356237**"),
        ("三十七乘以四十八等于多少？", "37 × 48 = **1776**"),
        ("Calculate 5 / 0", "5 / 0 has no value: it is undefined."),
        ("9^9^9", "9^9^9 is beyond my calculator: its numbers are too large."),
    ],
)
async def test_a_bare_sum_needs_no_model(dialogue, model, asked, reply):
    assert (await dialogue(requested="qa").says(asked)).outcome.text == reply
    assert model.requests == []


@pytest.mark.parametrize("asked", ["What is 9/11?", "What is 1914-1918?"])
async def test_a_name_made_of_figures_is_not_a_sum(dialogue, asked):
    assert FROM_MEMORY in (await dialogue(requested="qa").says(asked)).outcome.text


@pytest.mark.parametrize("asked", ["What is 48 * 37?", APPLES])
async def test_a_switch_closes_the_calculator(dialogue, model, asked):
    mei = dialogue(requested="qa", switches=replace(OFFLINE, calculators=False))

    taught = await mei.says(asked)

    assert "1776" not in taught.outcome.text
    assert [tools_offered(request) for request in model.requests] == [[]]
