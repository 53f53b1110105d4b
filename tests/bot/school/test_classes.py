import pytest

from bot.school import people
from bot.school.switches import allowed_for
from bot.settings import Settings

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"


async def the_class(school):
    return (await school.database.read(people.all_classes))[0]


async def in_the_channel(member, text):
    address = member.terminal.incoming("room").address
    heard = await member.says(text, address=address, private=False)
    return heard.to("room")


async def test_a_co_teachers_code_works_once_and_only_for_a_teacher(school):
    li, mei = await school.with_class()
    code = (await li.says("/class share")).code
    assert "teacher here already" in await mei.says(f"/join {code}")
    wu = school.teacher("mr_wu")
    assert "mr_wu now teaches 7B" in (await wu.says(f"/join {code}")).to("ms_li")
    assert "not valid" in await school.teacher("dr_ng").says(f"/join {code}")
    assert "mei" in await wu.says("/class")
    await li.says("/class leave")
    assert "mei" not in await li.says("/class")
    assert "only teacher" in await wu.says("/class leave")
    assert "mei" in await wu.says("/class")


async def test_a_teacher_who_is_forgotten_leaves_no_class_alone_in_silence(school):
    li, mei = await school.with_class()
    wu, _ = await school.with_class("8C", "mr_wu", ("bo",))
    assert "without a teacher" in await wu.says("/class adopt 7B")
    await li.says("/switches training on")
    assert "only teacher of 7B" in await li.says("/forget")
    gone = await li.says("/forget confirm")
    assert "/class adopt 7B" in gone.to("mr_wu") and "no teacher" in gone.to("mei")
    assert not (await the_class(school)).shares_data
    assert "can do that" in await mei.says("/class adopt 7B")
    assert "mr_wu now teaches 7B" in (await wu.says("/class adopt 7b")).to("mei")


async def test_a_pupil_cannot_undo_her_teachers_rename(school):
    li, mei = await school.with_class()
    code = (await li.says("/class")).code
    await li.says("/class rename mei to Mei Chen")
    assert "only she can" in await mei.says("/name Batman")
    await li.says("/class remove Mei Chen")
    assert "What is your name" not in await mei.says(f"/join {code}")
    assert "Mei Chen" in await li.says("/class")


@pytest.mark.parametrize(
    ("words", "zone"),
    [("new york", "America/New_York"), ("北京", "Asia/Shanghai"), ("GMT+8", None), ("../x", None)],
)
async def test_a_zone_is_named_by_its_city(school, words, zone):
    li, _ = await school.with_class()
    await li.says(f"/class zone {words}")
    assert (await the_class(school)).timezone == zone


async def test_a_class_is_deleted_only_when_she_confirms(school):
    li, mei = await school.with_class()
    await li.says(f"/assign\n{TOM}\nAnswer: 27")
    assert "cannot be undone" in await li.says("/class delete")
    assert "deleted" in (await li.says("/class delete 7B confirm")).to("mei")
    assert "no class" in await mei.says("/homework")


async def test_no_command_or_second_class_gets_round_socratic_only(school, model):
    li, mei = await school.with_class()
    wu = school.teacher("mr_wu")
    await mei.says(f"/join {(await wu.says('/class new 8C')).code}")
    await li.says("/switches socratic only")
    for text in (
        "/ask Why is the sky blue?",
        "/essay My day. It was good.",
        "/summary It rained.",
        "/quiz",
    ):
        assert "switched off" in await mei.says(text)
    assert "switched off" in await mei.says("Why is the sky blue?", requested="qa")
    # Nor does a second account that has joined no class, as an API client's has not.
    assert "switched off" in await school.pupil("other").says("Why?", requested="qa")
    assert not model.requests
    assert (await mei.says("Why is the sky blue?")).skill == "socratic"
    assert (await li.says("/ask Why is the sky blue?")).skill == "qa"
    await li.says("/switches all on")
    assert "switched off" not in await mei.says("/ask Why is the sky blue?")


async def test_switches_are_changed_all_together_or_not_at_all(school):
    li, _ = await school.with_class()
    assert "changed nothing" in await li.says("/switches web off, homework off")
    await li.says("/switches turn off web search and socratic only: on")
    assert "general" in (await the_class(school)).switched_off
    await li.says("/switches socratic only off")
    assert not (await the_class(school)).switched_off
    await li.says("/switches all on")
    before = await the_class(school)
    assert (before.switched_off, before.shares_data, before.morning_digest) == (set(), False, True)
    await li.says("/开关 关闭联网，训练 开; digest: off")
    after = await the_class(school)
    assert (after.switched_off, after.shares_data, after.morning_digest) == (
        {"web_search"},
        True,
        False,
    )
    (mei,) = await school.database.read(people.pupils_of, [after.id])
    allowed = await school.database.read(allowed_for, mei, None, Settings(web_search=True))
    assert not allowed.web_search and allowed.general


async def test_a_bound_channel_gets_the_work_and_binds_even_the_teacher(school, model):
    model.always_say("Tom has 27 apples.")
    li, _ = await school.with_class()
    wu, _ = await school.with_class("8C", "mr_wu", ("bo",))
    assert "channel of 7B" in await in_the_channel(li, "/bind")
    assert "do not teach" in await in_the_channel(wu, "/bind")
    posted = (await li.says(f"/assign\n{TOM}\nAnswer: 27")).to("room")
    assert TOM in posted and "27" not in posted
    assert "27" not in await in_the_channel(li, f"/ask {TOM}")

    sam = school.stranger()
    await in_the_channel(sam, "/join")
    assert "Tom" in await sam.says("/homework")
    await li.says("/bind off")
    assert "27" in await in_the_channel(li, f"/ask {TOM}")


async def test_a_class_s_channel_shows_nothing_of_its_teacher_s_other_class(school):
    li, _ = await school.with_class()
    await in_the_channel(li, "/bind")
    await li.says("/class new 8A")
    asked = "When does the drama club meet?"
    await li.says(f"/correct 8A\nQuestion: {asked}\nAnswer: On Monday.")

    assert "Monday" in await li.says(f"/ask {asked}")
    assert "Monday" not in await in_the_channel(li, f"/ask {asked}")


@pytest.mark.parametrize(
    "words", ["/class 7B grade 7", "/class grade 7B 7", "/班级 7B 年级 七年级"]
)
async def test_the_class_may_be_named_before_or_after_the_action(school, words):
    li, _ = await school.with_class()
    await li.says("/class new 8A")
    await li.says("/class 7B new code")
    await li.says(words)

    assert [each.grade for each in await school.database.read(people.all_classes)] == [7, None]
