import re
from datetime import datetime
from itertools import cycle
from zoneinfo import ZoneInfo

import httpx
import pytest
from sqlalchemy import insert, update

from bot.school.assignments.sheet import BadSheet, read_due, read_sheet
from bot.store.tables.assignments import assignments
from bot.store.tables.school import classes
from tests.fakes.platforms import meno_on

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
ASSIGN = f"/assign due Friday 17:00\n{TOM}\nAnswer: 27"
FRIDAY_MORNING = datetime(2027, 1, 1, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


@pytest.fixture(autouse=True)
def _blurting(model):
    model.always_say("Tom has 27 apples.")


class TestOnEitherDatabase:
    @pytest.fixture
    def settings(self, either_database):
        return either_database

    async def test_a_lock_holds_until_it_is_lifted_and_reset_keeps_her_guesses(self, school):
        li, mei = await school.with_class()
        echo = await li.says(ASSIGN)
        assert "Friday" in echo and "17:00" in echo and "Answer: 27" in echo
        for text in (f"/ask {TOM}", TOM, "25", "26", "/reset", "/ask what is 3 times 9", TOM):
            assert "27" not in await mei.says(text)
        assert "see your working" in await mei.says("27")
        await mei.says("/reset")
        assert "#1" in await li.says("/unlock")
        assert "27" in await mei.says(f"/ask {TOM}")


async def test_what_one_pupil_has_found_stays_locked_for_another(school):
    li, mei, bo = await school.with_class(pupils=("mei", "bo"))
    await li.says(ASSIGN)
    await mei.says(TOM)
    assert "That's right" in await mei.says("3 x 9 = 27")
    await mei.says("/reset")
    assert "27" in await mei.says(f"/ask {TOM}")
    assert "27" not in await bo.says(f"/ask {TOM}")
    assert "27" in await li.says(f"/ask {TOM}")


async def test_someone_in_no_class_is_guarded_but_not_shown_the_problems(school):
    li, _ = await school.with_class()
    await li.says(ASSIGN)
    sam = school.pupil("sam")
    assert "Tom" not in await sam.says("/socratic")
    assert "27" not in await sam.says(f"/ask {TOM}")


async def test_the_api_gives_nothing_away_and_checks_no_bare_guess(toolkit):
    key = "a-key-that-is-long-enough"
    async with meno_on(toolkit, api_key=key) as (served,), httpx.AsyncClient() as client:
        with served.post.services.database.writing() as tx:
            tx.execute(insert(classes).values(id=1, name="7B", code="abc"))
            tx.execute(insert(assignments).values(class_id=1, problem=TOM, answer="27"))

        async def reply_to(*turns, stream=False):
            messages = [
                {"role": r, "content": t} for r, t in zip(cycle(["user", "assistant"]), turns)
            ]
            response = await client.post(
                f"{served.url}/v1/chat/completions",
                headers={"Authorization": f"Bearer {key}"},
                json={"model": "meno", "messages": messages, "stream": stream},
            )
            return "".join(re.findall(r'"content": ?"(.*?)"', response.text))

        for stream in (False, True):
            reply = await reply_to(f"/ask {TOM}", "I will tell you.", "/ask go on", stream=stream)
            assert "yours to find" in reply and "27" not in reply
        assert "see your working" in await reply_to(f"/socratic {TOM}", "What first?", "27")


async def test_a_lock_ends_at_its_due_time(school):
    li, mei = await school.with_class()
    await li.says(ASSIGN)
    with school.database.writing() as tx:
        tx.execute(update(assignments).values(due_at=assignments.c.due_at - 8 * 24 * 3600))
    assert "27" in await mei.says(f"/ask {TOM}")


async def test_only_a_teacher_in_private_may_assign_and_only_her_own_class_unlock(school):
    li, mei = await school.with_class()
    other, _ = await school.with_class("8C", "mr_wu", ("bo",))
    await mei.says(ASSIGN)
    await li.says(ASSIGN, private=False)
    assert "Tom" not in await li.says("/assign")
    await li.says(ASSIGN)
    assert "Nothing like that" in await other.says("/unlock 1")
    assert "Tom" in await li.says("/assign")


async def test_assigning_again_mends_the_key_and_algebra_checks_it(school):
    li, _ = await school.with_class()
    assert "algebra gives x = 4" in await li.says("/assign\nSolve 2x + 3 = 11\nAnswer: 5")
    assert "algebra gives" not in await li.says("/assign\nSolve 2x + 3 = 11\nAnswer: 4")
    assert (await li.says("/assign")).text.count("2x + 3") == 1


async def test_a_faulty_sheet_sets_nothing(school):
    li, _ = await school.with_class()
    assert "What is 2 + 2" in await li.says(f"{ASSIGN}\nWhat is 2 + 2?")
    assert "Tom" not in await li.says("/assign")


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("Friday 17:00", "01-01 17:00"),
        ("Friday 9:00", "01-08 09:00"),
        ("tomorrow", "01-02 23:59"),
        ("next Friday", "01-08 23:59"),
        ("on Monday at 5pm", "01-04 17:00"),
        ("周五 17:00", "01-01 17:00"),
        ("in 2 hours", "01-01 12:00"),
        ("明天下午5点", "01-02 17:00"),
        ("3月12日 晚上8点半", "03-12 20:30"),
    ],
)
def test_due_times_are_read_in_the_schools_zone(words, due):
    assert read_due(words, FRIDAY_MORNING).strftime("%m-%d %H:%M %z") == f"{due} +0800"


def test_a_sheet_holds_several_problems_in_either_language():
    sheet = read_sheet(
        "截止 明天\n1. 3袋苹果，\n每袋9个。\n答案：27\n\n2. Capital of Peru? Answer: Lima",
        FRIDAY_MORNING,
    )
    assert sheet.problems == {"3袋苹果，\n每袋9个。": "27", "Capital of Peru?": "Lima"}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("due banana\nQ?\nAnswer: 1", "unreadable_due"),
        ("due 2020-01-01\nQ?\nAnswer: 1", "due_has_passed"),
        ("Q?\nAnswer:", "incomplete"),
        ("Q?\nAnswer: 1\nQ?\nAnswer: 2", "two_answers"),
        ("Q" * 3000 + "\nAnswer: 1", "too_much"),
    ],
    ids=lambda value: value[:16],
)
def test_a_fault_is_named(text, fault):
    with pytest.raises(BadSheet) as raised:
        read_sheet(text, FRIDAY_MORNING)
    assert raised.value.name == fault


@pytest.mark.parametrize("line", ["by Friday 17:00", "Friday at 5pm", "Deadline: Friday 17:00"])
def test_a_due_time_never_becomes_part_of_the_problem(line):
    sheet = read_sheet(f"{line}\n{TOM}\nAnswer: 27", FRIDAY_MORNING)
    assert (sheet.due.hour, sheet.problems) == (17, {TOM: "27"})


@pytest.mark.parametrize("opening", ["Due to rain", "Until noon"])
def test_a_problem_may_open_like_a_due_time(opening):
    problem = f"{opening} 3 of 12 games were off. How many were played?"
    assert read_sheet(f"{problem}\nAnswer: 9", FRIDAY_MORNING).problems == {problem: "9"}
