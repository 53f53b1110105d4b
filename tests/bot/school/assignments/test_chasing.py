import asyncio
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from bot.school import hours
from bot.school.assignments import chase
from bot.school.assignments.chasing import reminder_time
from tests.fakes.school import Heard

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
ASSIGN = f"/assign due Friday 17:00\nTitle: Bags\n{TOM}\nAnswer: 27\nWorking: Three nines make 27."


async def chased(school):
    return Heard("", "", None, await school.database.write(chase, school.services.settings))


def told(heard):
    return sorted(each.address.chat for each in heard.messages)


class TestOnEitherDatabase:
    @pytest.fixture
    def settings(self, either_database):
        return either_database.model_copy(update={"timezone": ZoneInfo("Europe/London")})

    async def test_only_those_who_have_not_handed_in_are_reminded_and_only_once(
        self, school, clock
    ):
        li, mei, bo, _ = await school.with_class(pupils=("mei", "bo", "kit"))
        notices = await li.says(ASSIGN)
        assert TOM in notices.to("bo") and "27" not in notices.to("bo")
        for pupil, answer in ((mei, "3 x 9 = 27"), (bo, "3 + 9 = 12")):
            await pupil.says("/homework #1.1")
            await pupil.says(answer)

        clock(7, 16, 59)
        assert told(await chased(school)) == []
        clock(7, 17)
        workers = await asyncio.gather(*(chased(school) for _ in range(4)))
        assert sorted(map(told, workers)) == [[], [], [], ["bo", "kit"]]
        assert "only once" in await li.says("/assign remind 1")

        clock(8, 16, 59)
        assert "27" not in await bo.says("/homework 1")
        clock(8, 17)
        assert "Three nines make 27.\nAnswer: 27" in await bo.says("/homework 1")
        closing = await chased(school)
        assert "worked answers are open" in closing.to("kit")
        assert "Done: mei 1/1\nStarted: bo\nSilent: kit" in closing.to("ms_li")
        assert told(await chased(school)) == []


async def test_what_falls_due_in_the_classes_night_waits_for_its_morning(school, clock):
    li, _ = await school.with_class()
    assert "Asia/Shanghai" in await li.says("/class zone Shanghai")
    await li.says(ASSIGN)
    # Meno was down at five in the afternoon there, and comes back at eleven at night.
    clock(7, 15)
    assert told(await chased(school)) == []
    assert "at 07:00" in await li.says("/assign remind 1")
    clock(7, 22, 59)
    assert told(await chased(school)) == []
    clock(7, 23)
    assert "A reminder" in (await chased(school)).to("mei")


async def test_no_reminder_follows_the_due_time_or_the_teachers_own(school, clock):
    li, _ = await school.with_class()
    await li.says(ASSIGN)
    assert "A reminder" in (await li.says("/assign remind 1")).to("mei")
    await li.says("/assign essay due Friday 17:00\nA day out")
    clock(8, 18)
    assert "A reminder" not in (await chased(school)).to("mei")


async def test_moving_the_due_time_moves_the_lock_and_the_reminder(school, clock):
    li, mei = await school.with_class()
    await li.says(ASSIGN)
    assert "Monday 11 January, 12:00" in (await li.says("/assign move 1 to next Monday 12:00")).to(
        "mei"
    )
    clock(9, 12)
    assert told(await chased(school)) == [] and "27" not in await mei.says("/homework 1")
    clock(10, 12)
    assert told(await chased(school)) == ["mei"]


@trials(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(0, 365 * 24 * 60), st.integers(1, 5 * 24 * 60))
def test_a_reminder_is_planned_by_day_between_the_setting_and_the_due_time(start, minutes):
    zone = ZoneInfo("America/New_York")
    now = datetime(2027, 1, 1, tzinfo=zone) + timedelta(minutes=start)
    due = now + timedelta(minutes=minutes)
    if (seconds := reminder_time(due, now)) is None:
        assert due - now < timedelta(hours=18)
    else:
        moment = datetime.fromtimestamp(seconds, zone)
        assert now < moment < due and not hours.is_night(moment)
