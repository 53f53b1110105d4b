import json
from pathlib import Path

from typer.testing import CliRunner

from bot.cli.main import app
from bot.school import people

QUESTION = "What is the Moon made of?"


def exported(school, *, opted_in=True):
    with school.database.writing() as tx:
        people.change_class(tx, people.all_classes(tx)[0], shares_data=opted_in)
    assert CliRunner().invoke(app, ["data", "feedback", "--out", "pairs.jsonl"]).exit_code == 0
    return [json.loads(line) for line in Path("pairs.jsonl").read_text("utf-8").splitlines()]


async def test_a_correction_is_a_scrubbed_pair_while_the_class_allows_it_and_it_stands(
    school, model
):
    li, mei = await school.with_class(pupils=("Meiling",))
    model.always_say("Meiling, it is made of cheese.")
    await mei.says(QUESTION)
    await li.says(f"/correct\nQuestion: {QUESTION}\nAnswer: Rock. Ring 07700 900123 for more.")

    assert exported(school, opted_in=False) == []
    [pair] = exported(school)
    assert pair["prompt"][-1] == {"role": "user", "content": QUESTION}
    assert "General: Enable" in pair["prompt"][0]["content"]
    assert pair["chosen"].startswith("Rock.") and "900123" not in pair["chosen"]
    assert "cheese" in pair["rejected"] and "Meiling" not in pair["rejected"]

    await li.says("/correct undo")
    assert exported(school) == []


async def test_a_good_and_a_bad_rating_of_one_prompt_make_a_pair(school, model):
    li, mei = await school.with_class()
    model.will_say("It is rock.", "It is cheese.")
    await li.says(QUESTION)
    await li.says("/rate good")
    assert exported(school) == []

    await mei.says(QUESTION)
    await mei.says("/wrong")
    await li.says("/rate Q1 bad")

    assert [(p["chosen"], p["rejected"]) for p in exported(school)] == [
        ("It is rock.", "It is cheese.")
    ]
    await mei.says("/forget confirm")
    assert exported(school) == []


async def test_the_hint_that_she_picks_last_is_the_chosen_one(school, model):
    li, _ = await school.with_class()
    wu, _ = await school.with_class("8A", "mr_wu", ("sam",))
    model.always_say("What does each bag hold?")
    offered = await li.says(
        "/compare hints Tom has 3 bags of 9 apples. How many?\nPupil: 3 + 9 = 12"
    )
    assert exported(school) == []

    assert "no such pair" in await wu.says("/rate P1 A")
    await li.says("/rate P1 A")
    await li.says("/rate P1 b")

    [pair] = exported(school)
    assert offered.text.index(pair["rejected"]) < offered.text.rindex(pair["chosen"])


async def test_her_own_trial_makes_a_pair_and_her_second_thoughts_replace_it(school, model):
    li, _ = await school.with_class()
    model.always_say("It is made of cheesecake.")
    await li.says(f"/提问 {QUESTION}")
    await li.says(f"/correct\nQuestion: {QUESTION}\nAnswer: Cheese")
    assert [pair["chosen"] for pair in exported(school)] == ["Cheese"]

    await li.says(QUESTION)
    await li.says(f"/correct\nQuestion: {QUESTION}\nAnswer: Rock.")
    assert [(pair["chosen"], pair["rejected"]) for pair in exported(school)] == [
        ("Rock.", "Cheese")
    ]


async def test_the_name_of_a_pupil_who_has_left_is_scrubbed_too(school, model):
    li, mei = await school.with_class(pupils=("Quillfeather",))
    model.always_say("It is cheese, Quillfeather, and always was.")
    await mei.says(QUESTION)
    await li.says(f"/correct\nQuestion: {QUESTION}\nAnswer: Rock.")
    await li.says("/class remove Quillfeather")

    [pair] = exported(school)
    assert "cheese" in pair["rejected"] and "Quillfeather" not in pair["rejected"]


async def test_a_name_that_only_the_prompt_gives_away_goes_from_the_replies(school, model):
    li, _ = await school.with_class()
    model.will_say("It is rock.", "It is cheese, as Priya will see.")
    for rating in ("good", "bad"):
        await li.says(f"/ask My name is Priya. {QUESTION}")
        await li.says(f"/rate {rating}")

    [pair] = exported(school)
    assert "cheese" in pair["rejected"] and "Priya" not in str(pair)
