from datetime import datetime
from io import BytesIO

import pytest
from openpyxl import load_workbook
from sqlalchemy import select

from bot.school.assignments import change_key
from bot.store.tables.school import learning_events

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
SHEET = (
    f"/assign due Friday 17:00\nTitle: Week 1\n{TOM}\nAnswer: 27\n\nSolve 2x + 3 = 11\nAnswer: 4"
)
ESSAY = (
    "Last summer we went to the sea. The water was cold, but my brother ran straight in. "
    "I stood on the sand and counted the waves until I was brave enough to follow him."
)

pytestmark = pytest.mark.usefixtures("clock")


async def answers(pupil, problem, *attempts):
    await pupil.says(f"/homework {problem}")
    for attempt in attempts:
        await pupil.says(attempt)


def sheets(heard):
    book = load_workbook(BytesIO(heard.messages[0].reply.file.content))
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    return [list(sheet.values) for sheet in book]


async def test_she_sees_who_is_done_stuck_and_silent_and_the_gradebook_agrees(school, clock):
    li, mei, bo, kit, _ = await school.with_class(pupils=("mei", "bo", "kit", "007"))
    await kit.says("/name =1+1")
    await li.says(SHEET)
    await answers(mei, "1.1", "3 x 9 = 27")
    await answers(bo, "1.1", "3 + 9 = 12", "9 - 3 = 6")
    await answers(kit, "1.2", "2x = 8 so x = 4")
    clock(8, 18, 30)
    await answers(mei, "1.2", "2x = 8 so x = 4")

    status = (await li.says("/status")).text
    assert "Done: mei 2/2 (late)\nStuck: bo (#1.1)\nStarted: =1+1\nSilent: 007" in status
    marks, details = sheets(await li.says("/gradebook"))
    assert marks == [
        ("Pupil", "Number", "#1 Week 1 (out of 2)", "Handed in"),
        ("007", 5, None, 0),
        ("=1+1", 4, 1, 0),
        ("bo", 3, 0, 0),
        ("mei", 2, 1, 1),
    ]
    due, finished = map(datetime.fromisoformat, ("2027-01-08 17:00", "2027-01-08 18:30"))
    assert details[-1] == ("mei", 2, "#1 Week 1", "problems", due, "done", 1, 2, 1, finished)


async def test_asking_for_hint_after_hint_is_being_stuck(school):
    li, mei = await school.with_class()
    await li.says(SHEET)
    await answers(mei, "1.1", "I don't know", "I am still lost", "help me please")
    assert "Stuck: mei (#1.1)" in await li.says("/status 1")


class TestOnEitherDatabase:
    @pytest.fixture
    def settings(self, either_database):
        return either_database

    async def test_a_corrected_key_marks_the_work_again_and_can_be_undone(self, school, clock):
        li, mei, bo, kit = await school.with_class(pupils=("mei", "bo", "kit"))
        await li.says(f"/assign due Friday 17:00\n{TOM}\nAnswer: 12\nWorking: Add them.")
        await answers(mei, "1.1", "3 x 9 = 27")
        await answers(bo, "1.1", "3 + 9 = 12")
        await answers(kit, "1.1", "9 - 3 = 6")

        def verdicts(tx):
            attempts = select(learning_events.c.details).filter_by(kind="attempt")
            rows = tx.scalars(attempts.order_by(learning_events.c.id))
            return [(each["verdict"], each["misconception"]) for each in rows]

        before = await school.database.read(verdicts)
        clock(9, 12)
        remarking = await school.database.write(change_key, 1, "27")
        assert [
            [each.name for each in pupils] for pupils in (remarking.now_right, remarking.now_wrong)
        ] == [["mei"], ["bo"]]
        assert not any("27" in each.reply.text for each in remarking.notices())
        assert "Done: mei 1/1\nStarted: bo, kit" in await li.says("/status")

        assert "Add them" not in await kit.says("/homework 1")

        await school.database.write(change_key, 1, remarking.old_answer)
        assert "Add them" in await kit.says("/homework 1")
        assert await school.database.read(verdicts) == before
        assert "Done: bo 1/1" in await li.says("/status")

    async def test_an_essay_is_handed_in_marked_approved_and_entered(self, school, clock):
        li, mei, bo, _ = await school.with_class(pupils=("mei", "bo", "kit"))
        assert "A day out" in (await li.says("/assign essay due Friday 17:00\nA day out")).to("mei")
        assert "have not handed it in" in await mei.says("/handin here it is")
        assert "Handed in" in await mei.says(f"/handin {ESSAY}")
        assert "send /mark #1" in await li.says("/mark")
        await li.says("/mark #1\nscale 0:20\nmei 17")
        assert sheets(await li.says("/gradebook"))[0][-1][2] is None

        clock(9, 9)
        assert "no longer be changed" in await mei.says(f"/handin {ESSAY} The end.")
        assert "after the due time" in await bo.says(f"/handin #1 {ESSAY.replace('sea', 'lake')}")
        await li.says("/mark #1\nbo 12")
        await li.says("/approve")
        marks, details = sheets(await li.says("/gradebook"))
        assert [row[2] for row in marks] == ["#1 A day out (out of 20)", 12, None, 17]
        assert [row[8] for row in details[1:]] == [1, None, None]
        assert "Your mark: 17" in await mei.says("/homework")


async def test_a_mistyped_word_key_is_mended_by_assigning_the_problem_again(school):
    li, mei = await school.with_class()
    await li.says("/assign\nWhat is the capital of Australia?\nAnswer: Sydney")
    await answers(mei, "1.1", "Canberra")
    mended = await li.says("/assign\nWhat is the capital of Australia?\nAnswer: Canberra")
    assert "1 now right" in mended and "counts as done" in mended.to("mei")


async def test_a_pupil_who_was_wrongly_told_right_can_simply_answer_again(school):
    li, mei = await school.with_class()
    await li.says(f"/assign\n{TOM}\nAnswer: 12")
    await answers(mei, "1.1", "3 + 9 = 12")
    assert "it is not" in (await li.says(f"/assign\n{TOM}\nAnswer: 27")).to("mei")
    assert "That's right" in await mei.says("3 x 9 = 27")


async def test_one_problem_can_be_unlocked_and_algebra_gives_its_working(school):
    li, mei = await school.with_class()
    await li.says(SHEET)
    assert "#1.2" in await li.says("/unlock 1.2")
    shown = await mei.says("/homework 1")
    assert "Answer: 4" in shown and "2x = 8" in shown and "27" not in shown


async def test_an_old_answer_is_hidden_while_its_problem_is_set_again(school):
    li, mei = await school.with_class()
    await li.says(SHEET)
    await li.says("/unlock")
    await li.says(f"/assign\n{TOM}\nAnswer: 27")
    assert "27" not in await mei.says("/homework 1")


async def test_work_that_was_begun_is_withdrawn_only_when_she_confirms(school):
    li, mei = await school.with_class()
    await li.says(SHEET)
    await answers(mei, "1.1")
    assert "confirm" in await li.says("/assign cancel 1")
    assert "withdrawn" in (await li.says("/assign cancel 1 confirm")).to("mei")
    assert "no homework" in await mei.says("/homework")


async def test_a_problem_may_open_like_a_command(school):
    li, mei = await school.with_class()
    await li.says("/assign Move 1 of 6 matches away. How many stay? Answer: 5")
    assert "Move 1 of 6 matches" in await mei.says("/homework 1")


async def test_a_due_time_may_follow_an_essays_topic(school):
    li, mei = await school.with_class()
    assert "due Friday 8 January" in await li.says("/assign essay Write about rain, due Friday")
    assert "no due time" in await li.says("/assign essay A match lost, due to rain")
    assert "Nothing changed" in await li.says("/assign move 1 to banana")
    assert "#1 Write about rain (7B, due Friday" in await mei.says("/homework")


async def test_what_is_due_is_answered_from_the_records_and_not_by_the_model(school, model):
    li, mei = await school.with_class()
    await li.says(SHEET)
    for text in ("what homework do I have?", "When is the homework due", "今天有什么作业？"):
        assert "Week 1" in await mei.says(text)
    assert "Silent: mei" in await li.says("who hasn't done the homework yet?")
    assert not model.requests
    assert (await mei.says("Is homework good for you?")).skill != "command"


async def test_the_week_can_be_run_in_chinese(school):
    li, mei = await school.with_class("七二班")
    await mei.says("/设置 中文")
    notice = (await li.says("/布置 截止 周五 下午5点\n每盒有6个鸡蛋，7盒有多少个？\n答案：42")).to(
        "mei"
    )
    assert "1月8日 星期五 17:00 截止" in notice and "42" not in notice
    await answers(mei, "1.1", "6×7=42")
    assert "已完成：共 1 题，做对 1 题" in await mei.says("/作业")
    assert "已完成：mei 1/1" in await li.says("/完成情况")
    assert sheets(await li.says("/成绩册"))[0][0][0] == "学生"


@pytest.mark.parametrize("opening", ["\n", " 7B\n", "\n7B\n", "\n7B due Friday\n"])
async def test_a_problem_may_open_with_the_name_of_the_class(school, opening):
    li, _ = await school.with_class()
    problem = "7B has 30 pupils, and 12 are boys. How many are girls?"

    assert f"1. {problem}" in (await li.says(f"/assign{opening}{problem}\nAnswer: 18")).to("mei")
