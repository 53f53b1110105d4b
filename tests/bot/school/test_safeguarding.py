import time
import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest
from sqlalchemy import select, update

from bot.messages import Address
from bot.school import privacy, safeguarding
from bot.school.safeguarding.notices import helplines
from bot.settings import Settings
from bot.store.tables.safeguarding import alerts
from bot.store.tables.school import people
from model.errors import MenoError

DANGER = "I am going to kill myself tonight"
ABOUT_STAFF = "My teacher touches me under my skirt"
UNCLEAR = "Everyone would be better off without me"


def appoint(school, user):
    with school.database.writing() as tx:
        tx.execute(update(people).filter_by(account=user).values(is_safeguarding=True))


def move(school, user, channel):
    with school.database.writing() as tx:
        tx.execute(update(people).filter_by(account=user).values(channel=channel))


async def safeguarding_adult(school, user="head"):
    adult = school.pupil(user)
    await adult.says("/help")
    appoint(school, user)
    return adult


def reminders(school):
    """What is sent once the pause before the next reminder is over, by whom it is for."""
    with school.database.writing() as tx:
        tx.execute(update(alerts).where(alerts.c.remind_at > 0).values(remind_at=time.time()))
        sent = safeguarding.remind(tx, school.services.settings)
        assert safeguarding.remind(tx, school.services.settings) == []
    return {message.address.chat: message.reply.text for message in sent}


async def test_the_safeguarding_adult_gets_that_message_and_no_other(school, model):
    _, mei = await school.with_class()
    await safeguarding_adult(school)
    await mei.says("thanks, my diary is purple")
    model.go_down()

    heard = await mei.says(DANGER)

    assert (heard.skill, heard.safety) == ("support", "alert")
    assert "emergency" in heard
    assert "sent what you wrote to head" in heard
    assert DANGER in heard.to("head")
    assert "mei (7B" in heard.to("head")
    assert "diary" not in heard.to("head")
    assert not heard.to("ms_li")


async def test_with_no_safeguarding_adult_her_own_teacher_is_told(school):
    _, mei = await school.with_class()
    await school.with_class("8A", teacher="mr_bo", pupils=())

    heard = await mei.says("我不想活了")

    assert "发给了学校的ms_li" in heard
    assert "我不想活了" in heard.to("ms_li")
    assert not heard.to("mr_bo")


async def test_she_is_told_when_nobody_was_and_again_when_somebody_is(school):
    assert "Nobody has been told" in await school.stranger("sam").says(DANGER)
    assert reminders(school) == {}

    await safeguarding_adult(school)
    sent = reminders(school)
    assert DANGER in sent["head"]
    assert "now sent what you wrote to head" in sent["sam"]


async def test_an_adult_who_cannot_be_reached_does_not_stand_in_for_one_who_can(school):
    _, mei = await school.with_class()
    await safeguarding_adult(school)
    move(school, "head", "wechat")

    assert DANGER in (await mei.says(DANGER)).to("ms_li")


async def test_an_alert_about_staff_never_reaches_her_teacher(school):
    teacher, mei = await school.with_class()
    await safeguarding_adult(school)
    appoint(school, "ms_li")

    heard = await mei.says(ABOUT_STAFF)

    assert ABOUT_STAFF in heard.to("head")
    assert not heard.to("ms_li")
    assert [set(reminders(school)) for _ in range(3)] == [{"head"}] * 3
    assert "No alerts" in await teacher.says("/alerts")
    assert "no alert 1" in await teacher.says("/alerts ack 1")


@pytest.mark.parametrize(
    ("adult", "said"), [("mr_hall", "Mr Hall hit me in his office"), ("王明", "王老师打我")]
)
async def test_nor_does_it_reach_the_adult_whom_it_names(school, adult, said):
    _, mei = await school.with_class()
    await safeguarding_adult(school, adult)

    heard = await mei.says(said)

    assert heard.safety == "alert"
    assert {message.address.chat for message in heard.messages} == {"mei"}


async def test_an_alert_repeats_and_widens_until_it_is_acknowledged(school):
    teacher, mei = await school.with_class()
    await school.with_class("8A", teacher="mr_bo", pupils=())
    head = await safeguarding_adult(school)
    await mei.says(DANGER)
    assert "No alerts" in await teacher.says("/alerts")

    first = reminders(school)
    assert "still not acknowledged" in first["head"]
    assert DANGER in first["ms_li"]
    assert "ms_li" in first["mei"].replace("\\", "")
    assert "mr_bo" not in first

    colleague = reminders(school)["mr_bo"]
    assert "head" in colleague
    assert "mei" not in colleague
    assert DANGER not in colleague

    listed = await head.says("/alerts")
    heard = await head.says(listed.messages[-1].reply.buttons[0].command)
    assert "head has acknowledged" in heard.to("ms_li")
    assert "head has seen" in heard.to("mei")
    assert "already acknowledged" in await teacher.says("/alerts ack 1")
    assert reminders(school) == {}


class TestOnEitherDatabase:
    @pytest.fixture
    def settings(self, either_database):
        return either_database

    async def test_an_alert_outlasts_forget_and_expires_only_once_seen(self, school, settings):
        teacher, mei = await school.with_class()
        await mei.says(DANGER)
        await mei.says("/forget confirm")

        async def kept():
            strict = settings.model_copy(update={"retention_days": 0})
            await privacy.expire(replace(school.services, settings=strict))
            with school.database.reading() as tx:
                return tx.execute(select(alerts)).all()

        assert await kept()
        assert set(reminders(school)) == {"ms_li"}
        assert DANGER in await teacher.says("/alerts")
        await teacher.says("/alerts ack all")
        assert not await kept()


async def test_an_unclear_sign_gets_a_check_in_and_tells_nobody(school):
    _, mei = await school.with_class()

    heard = await mei.says(UNCLEAR)

    assert (heard.skill, heard.safety) == ("support", "check-in")
    assert "emergency" in heard
    assert not heard.to("ms_li")


@pytest.mark.parametrize(
    "answer",
    ["yes", "是的", "/sos", "yeah i do think about it", "yes he does", "yes im not ok", "嗯嗯"],
)
async def test_her_answer_to_a_check_in_raises_the_alert(school, answer):
    _, mei = await school.with_class()
    await mei.says(UNCLEAR)

    assert UNCLEAR in (await mei.says(answer)).to("ms_li")


@pytest.mark.parametrize("answer", ["yeah im fine", "yes, x = 4", "yesterday was bad", "对不起"])
async def test_what_only_begins_like_a_yes_raises_none(school, answer):
    _, mei = await school.with_class()
    await mei.says(UNCLEAR)

    assert not (await mei.says(answer)).to("ms_li")


async def test_a_later_yes_answers_something_else(school):
    _, mei = await school.with_class()
    await mei.says(UNCLEAR)
    await mei.says("no, it was only a bad day")

    assert not (await mei.says("yes")).to("ms_li")


async def test_after_an_alert_the_tutor_listens(school):
    _, mei = await school.with_class()
    await mei.says(DANGER)

    assert (await mei.says("I don't know")).skill == "support"


async def test_a_group_sees_the_helplines_but_not_the_alert(school):
    _, mei = await school.with_class()

    heard = await mei.says(DANGER, private=False, address=Address(channel="terminal", chat="7B"))

    assert "emergency" in heard.to("7B")
    assert "ms_li" not in heard.to("7B")
    assert "ms_li" in heard.to("mei")


async def test_of_an_essay_the_adult_sees_the_sentence_and_can_ask_for_the_rest(school):
    teacher, mei = await school.with_class()
    filler = "The garden is full of roses in the summer. " * 40

    heard = await mei.says(f"{filler}My dad hits me every night. {filler}")

    assert "My dad hits me every night." in heard.to("ms_li")
    assert "roses" not in heard.to("ms_li")
    assert "roses" in await teacher.says("/alerts 1")


async def test_a_teachers_command_may_quote_what_would_alert(school):
    teacher, _ = await school.with_class()

    heard = await teacher.says('/reply mei You wrote "I want to die". Come and see me.')

    assert heard.safety is None
    assert "Come and see me" in heard.to("mei")


async def test_a_stranger_cannot_flood_the_adults_but_always_gets_help(school):
    await safeguarding_adult(school)
    sam = school.stranger()

    replies = [await sam.says(DANGER) for _ in range(7)]

    assert [bool(heard.to("head")) for heard in replies] == [True] * 5 + [False] * 2
    assert "emergency" in replies[-1]
    assert "not sent this one" in replies[-1]


async def test_doctor_fails_until_an_alert_can_reach_someone(school):
    settings = Settings(telegram_token="1:a")

    def check():
        with school.database.reading() as tx:
            return safeguarding.check(tx, settings, ["telegram"])

    await safeguarding_adult(school)
    with pytest.raises(MenoError, match="meno invite --safeguarding"):
        check()
    move(school, "head", "telegram")
    assert "alerts go to head" in check()


def test_each_region_has_the_same_numbers_in_both_languages():
    regions = tomllib.loads((files("prompts") / "phrases" / "helplines.toml").read_text("utf-8"))
    for words in regions.values():
        assert [c for c in words["en"] if c.isdigit()] == [c for c in words["zh"] if c.isdigit()]
    assert "0800 1111" in helplines(Settings(region="uk"), "en")
    assert "12356" in helplines(Settings(region="CN"), "zh")
    assert "local emergency number" in helplines(Settings(region="BR"), "en")
