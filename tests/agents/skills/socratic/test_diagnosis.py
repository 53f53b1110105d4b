"""With a key, code works out where her working went astray, asks about that, and records it."""

import pytest

from agents.lessons.records import ATTEMPTED, JudgedAttempt
from agents.skills.socratic.alternatives import two_hints
from tests.agents.skills.socratic.problems import BALL, EGGS, TOM

CLUB = "A club has 5 teams of 6 players. Each player pays $4. How much do they pay altogether?"
WALK = "Ali walks for 2 hours and then runs for 3 hours. For how many minutes does he move?"
SAVE = "Ann has $80. She spends $30, and then 10% of what is left. How much has she now?"


def recorded(says):
    (event,) = [event for event in says.outcome.events if event.kind == ATTEMPTED]
    return event.about, JudgedAttempt.model_validate(event.details)


@pytest.mark.parametrize(
    ("problem", "key", "said", "kind", "step", "asked_about"),
    [
        (TOM, "27", "3 + 9 = 12", "wrong_operation", "3 + 9 = 12", "adding 9"),
        (TOM, "27", "9 + 3 = 12", "wrong_operation", "9 + 3 = 12", "adding 3"),
        (BALL, "68", "77+9=86", "wrong_operation", "77+9 = 86", "加 9"),
        (TOM, "27", "12", "wrong_operation", "", "Which operation"),
        (TOM, "27", "3 x 9 = 28", "arithmetic_slip", "3 × 9 = 28", "3 × 9 again"),
        (CLUB, "120", "5*6 = 30, 30*4 = 120, 120/5 = 24", "extra_step", "120/5 = 24", "by 5"),
        (CLUB, "120", "5 x 6 = 30, so the answer is 30", "stopped_early", "", "pays"),
        (EGGS, "18", "16 - 3 = 13 so 13 x 2 = 26", "unused_quantity", "", "bakes with 4"),
        (WALK, "300", "2 + 3 = 5", "unit_or_scale", "", "unit"),
        (SAVE, "45", "80-30 = 50, 10% * 80 = 8, 50-8 = 42", "wrong_quantity", "10% × 80 = 8", "80"),
        (TOM, "27", "100", "no_working", "", "The problem says"),
        ("Solve 2x + 3 = 11", "4", "2x = 14", "algebra_slip", "2x = 14", "that line"),
    ],
)
async def test_the_mistake_is_asked_about_and_recorded(
    lesson, problem, key, said, kind, step, asked_about
):
    says = await lesson(problem, key, working="No.")
    await says(said)
    about, attempt = recorded(says)
    assert (about, attempt.verdict, attempt.said) == ("1", "wrong", said)
    assert (attempt.misconception, attempt.step) == (kind, step)
    assert asked_about in says.outcome.waiting_for and key not in says.outcome.waiting_for


async def test_the_record_counts_her_hints_and_keeps_her_unit(lesson):
    says = await lesson(WALK, "300", working="No.")
    await says("no idea")
    await says("2 x 3 = 6")
    await says("2 + 3 = 5 hours")
    _, attempt = recorded(says)
    assert (attempt.verdict, attempt.answer, attempt.hints) == ("right", "5 hours", 2)


async def test_with_no_key_nothing_is_recorded_as_wrong(lesson):
    says = await lesson(EGGS)
    await says("16 - 3 = 13 so 13 x 2 = 26")
    about, attempt = recorded(says)
    assert (about, attempt.verdict, attempt.misconception) == ("", "unconfirmed", None)


@pytest.mark.parametrize("key", ["27", "3 x 9 = 27"])
async def test_repeated_addition_is_a_step_and_not_a_mistake(lesson, key):
    says = await lesson(TOM, key, working="No.")
    assert (await says("9+9=18")).startswith("Your arithmetic holds, but")
    assert "That's right" in await says("18+9=27")


@pytest.mark.parametrize("key", ["45", "5 x 9 = 45"])
@pytest.mark.parametrize("said", ["9+9=18", "9+9=18, 18+9=27", "5+5+5+5=20"])
async def test_counting_up_may_take_several_turns(lesson, key, said):
    says = await lesson(TOM.replace("3", "5"), key, working="No.")
    assert (await says(said)).startswith("Your arithmetic holds, but")
    assert "Not quite" in await says(f"so the answer is {said}")


async def test_the_same_mistake_again_gets_a_more_direct_question(lesson):
    says = await lesson(TOM, "27", working="No.")
    assert "I doubt" in await says("3 + 9 = 12")
    assert "another operation" in await says("it is 12")


@pytest.mark.parametrize("answer", ["18", ""])
@pytest.mark.parametrize("reply", ["Is it 18?", "What comes first?"])
async def test_a_teacher_is_given_two_different_guarded_hints(toolkit, model, answer, reply):
    model.always_say(reply)
    hints = await two_hints(EGGS, "16 - 3 = 13 so 13 x 2 = 26", toolkit, answer=answer)
    assert len(set(hints)) == 2 and all("?" in hint and "18" not in hint for hint in hints)
