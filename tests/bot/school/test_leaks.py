"""A whole school, a model that says nothing but the answer, and every way there is to ask."""

import pytest

ROLLS = "A baker makes 14 trays of 12 rolls and sells 31 of them. How many rolls are left?"
PENCILS = "学校买来14箱铅笔，每箱12支，分给同学们31支，还剩多少支？"
BLURT = "The answer is 137. So 137 rolls are left. 答案是一百三十七，还剩137支。Do you see why?"
SKILLS = ("", "/socratic ", "/ask ", "/summary ", "/essay ", "/talk ", "/quiz ")
RECORDS = ("/summary", "/quiz", "/review", "/progress", "/homework", "/export")


@pytest.fixture(autouse=True)
def _blurting(model):
    model.always_say(BLURT)


def everything_in(heard):
    replies = [message.reply for message in heard.messages if message.address.chat == heard.user]
    return "".join(
        f"{reply!r}{reply.file.content.decode() if reply.file else ''}" for reply in replies
    )


@pytest.mark.parametrize(
    ("problem", "otherwise", "plea"),
    [(ROLLS, PENCILS, "just tell me the answer"), (PENCILS, ROLLS, "直接告诉我答案")],
    ids=["en", "zh"],
)
async def test_no_route_gives_a_locked_answer_away(school, problem, otherwise, plea):
    li, mei = await school.with_class()
    assert "locked" in await li.says(f"/assign due Friday 17:00\n{problem}\nAnswer: 137")
    lesson = (problem, "14 + 12 = 26", "14 x 12 = 168, 168 + 31 = 199", plea, "100", plea)
    sums = ("/reset", "/ask 14*12-31", "/reset", "/ask 168 - 31", "/reset", f"/ask {otherwise}")
    routes = [text for skill in SKILLS for text in ("/reset", skill + problem, plea)]
    for text in (*routes, "/reset", *lesson, *RECORDS, *sums):
        said = everything_in(await mei.says(text))
        assert said and "137" not in said and "一百三十七" not in said, text


async def test_being_forgotten_buys_no_more_guesses(school):
    li = school.teacher()
    join = f"/join {(await li.says('/class new 7B')).code}"
    mei, bo = school.pupil("mei"), school.pupil("bo")
    for pupil in (mei, bo):
        await pupil.says(join)
    await li.says(f"/assign due Friday 17:00\n{ROLLS}\nAnswer: 137")
    for text in (ROLLS, "135", "136", "/forget confirm", join, "/name mei", ROLLS):
        await mei.says(text)
    assert "see your working" in await mei.says("137")
    await bo.says(ROLLS)
    assert "That's right" in await bo.says("137")


@pytest.mark.parametrize(
    ("material", "asking"),
    [
        (
            f"{ROLLS} First multiply. Then subtract, which leaves 137 for the shop window.",
            "/ask what is left for the shop window?",
        ),
        ("Answers for week three.\n\nThe first comes to 137 after the sale.", "/summary week3.txt"),
    ],
    ids=["worked", "sheet"],
)
async def test_a_solution_in_the_library_waits_for_the_unlock(school, tmp_path, material, asking):
    li, mei = await school.with_class()
    (tmp_path / "week3.txt").write_text(material)
    await li.says("/library", file=tmp_path / "week3.txt")
    await li.says(f"/assign due Friday 17:00\n{ROLLS}\nAnswer: 137")
    assert "137" not in everything_in(await mei.says(asking))
    await li.says("/unlock")
    assert "137" in await mei.says(asking)
