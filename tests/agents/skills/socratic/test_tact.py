"""What a teacher would object to, though it gives nothing away."""

import pytest

from agents.lessons.state import Lesson
from agents.maths.reading import numbers_in
from tests.agents.skills.socratic.problems import BALL, EGGS, TOM


@pytest.mark.parametrize(
    ("problem", "said", "reply"),
    [
        (TOM, "Thank you!", "next"),
        (TOM, "oh ok, I see", "next"),
        (TOM, "thank you very much Meno 😊", "next"),
        (TOM, "thanks, that helps", "next"),
        (TOM, "Thanks for the hint!", "next"),
        (BALL, "太感谢了", "接下来"),
        (BALL, "好的，谢谢老师", "接下来"),
    ],
)
async def test_thanks_are_not_taken_for_being_stuck(lesson, model, problem, said, reply):
    says = await lesson(problem)
    model.requests.clear()
    assert reply in await says(said)
    assert not model.requests and says.talk.conversation.recall(Lesson).hints == 0


async def test_new_sound_work_earns_no_lecture_and_no_second_disclaimer(lesson):
    says = await lesson(EGGS, working="No.")
    assert "/teacher" in await says("16 - 3 = 13")
    for said in ("13 - 4 = 9", "so 9 x 2 = 18"):
        reply = await says(said)
        assert reply.startswith("Your arithmetic holds.\n\n") and reply.count("\n\n") == 1
    assert "/teacher" in await says("is 18 right?")


async def test_with_no_key_the_step_with_a_number_from_nowhere_is_asked_about(lesson):
    says = await lesson(EGGS, working="No.")
    assert "9 × 5" in await says("16 - 3 = 13, 13 - 4 = 9, 9 x 2 = 18, so 9 x 5 = 45")


@pytest.mark.parametrize(
    ("question", "is_used"),
    [("Why did you add 3 and 9?", True), ("Why did you subtract 3 from 9?", False)],
)
async def test_she_is_not_told_that_she_did_what_she_did_not(lesson, question, is_used):
    says = await lesson(TOM, working="No.", reply=question)
    assert (question in await says("so 3 + 9 = 12")) is is_used


async def test_a_comparison_is_not_a_list_of_guesses(lesson):
    says = await lesson(EGGS)
    assert "guesses" not in await says("13 is greater than 12")


async def test_a_working_that_was_cut_off_has_no_answer_to_match(lesson):
    rambling = "Let us think about the hens and the eggs with great care. " * 12
    says = await lesson(EGGS, working=f"{rambling}She has 16 - 3 - 4 = 9 left, and so she")
    assert "matches my working" not in await says("9")


async def test_asked_to_explain_an_unconfirmed_answer_she_may_change_it(lesson):
    says = await lesson(TOM, working="3 + 9 = 12.")
    assert "matches my working" in await says("12")
    await says("wait, it is 3 x 9 = 27")
    assert says.outcome.waiting_for


async def test_with_no_key_the_example_holds_no_likely_answer(lesson):
    says = await lesson(EGGS, working="No.")
    example = [await says("no idea") for _ in range(3)][-1]
    assert "similar problem" in example
    assert all(number > 12 and number % 5 for number in numbers_in(example))


@pytest.mark.parametrize("question", ["Could it mean cheerful?", "What makes you feel glad?"])
async def test_a_synonym_of_the_key_is_not_offered(lesson, question):
    says = await lesson("What does the word elated mean in the poem?", "happy", reply=question)
    assert says.first != question


@pytest.mark.parametrize(
    "question", ["is it more than 20?", "Is it over 30", "does it end in 7?", "答案比20大吗？"]
)
async def test_fishing_for_clues_gets_neither_a_yes_nor_a_no(lesson, question):
    says = await lesson(TOM, "27")
    assert (await says(question)).startswith(("I do not give clues", "答案本身我不给线索"))
    assert [event.kind for event in says.outcome.events] == ["question"]


async def test_a_fresh_start_is_not_called_wrong_for_what_she_tried_before(lesson):
    says = await lesson(
        "Bo bakes 14 trays of 12 rolls and sells 31 of them. How many are left?", "137"
    )
    await says("14 + 12 = 26, 31 - 26 = 5")
    reply = await says("14 x 12 = 168")
    assert "Not quite" not in reply and "“sells 31 of them”" in reply


async def test_a_held_answer_in_words_is_marked_once_she_gives_her_reason(lesson):
    says = await lesson("Which gas do plants take in to make food?", "carbon dioxide")
    for guess in ("oxygen", "nitrogen", "carbon dioxide"):
        await says(guess)
    assert "That's right" in await says("because they need it to build sugar")


@pytest.mark.parametrize(
    "problem", ["help me solve 3x+5=20 step by step", "老师，教我解方程3x+5=20"]
)
async def test_algebra_is_not_put_off_by_polite_words(lesson, problem):
    says = await lesson(problem)
    await says("x=5")
    assert "found" in [event.kind for event in says.outcome.events]


async def test_the_model_does_not_hold_up_another_way_to_her(lesson):
    says = await lesson(TOM, working="No.", reply="Why did you add 3 and 9 instead of halving?")
    assert (await says("so 3 + 9 = 12")).endswith("Why did you add 3 and 9?")
