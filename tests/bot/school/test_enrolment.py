import time
from pathlib import Path

import pytest

from bot.school import codes, people
from bot.school.command import Role
from bot.school.commands import COMMANDS, asked_in
from bot.school.names import name_in


async def test_a_stranger_is_told_only_how_to_join(school, model):
    sam = school.stranger()
    for text in ("Why is the sky blue?", "/ask why?", "/help", "/start", "/class new 7B", "/what"):
        assert "/join CODE" in await sam.says(text)
    assert not model.requests


async def test_an_invitation_makes_one_teacher(school):
    code = await school.database.write(codes.invite, safeguarding=False)
    li, sam = school.stranger("li"), school.stranger("sam")

    assert "now a teacher" in await li.says(f"/join {code}")
    assert "not valid" in await sam.says(f"/join {code}")
    assert "is ready" in await li.says("/class new 7B")


async def test_an_invitation_expires(school, monkeypatch):
    code = await school.database.write(codes.invite, safeguarding=False)
    later = time.time() + (codes.INVITATION_DAYS + 1) * 86_400
    monkeypatch.setattr(time, "time", lambda: later)

    assert "not valid" in await school.stranger().says(f"/join {code}")


@pytest.mark.parametrize("form", ["/join {}", "/start {}", "/JOIN@MenoBot  {} ", "／加入{}"])
@pytest.mark.parametrize("typed", [str, str.lower, lambda code: code.replace("-", " ")])
async def test_a_code_is_accepted_as_pupils_type_it(school, form, typed):
    code = (await school.teacher().says("/class new 7B")).code

    assert "7B" in await school.stranger().says(form.format(typed(code)))


async def test_joining_asks_her_name_and_says_what_her_teacher_sees(school, model):
    li, sam = school.teacher(), school.stranger()
    joined = await sam.says(f"/join {(await li.says('/class new 7B')).code}")
    assert "What is your name?" in joined
    assert "Your teacher can see" in joined

    assert "Thank you, Sam Okafor" in await sam.says("I'm Sam Okafor")
    assert "Sam Okafor" in await li.says("/class")
    assert not model.requests


async def test_her_first_question_is_not_held_up_or_taken_for_her_name(school):
    li, sam = school.teacher(), school.stranger()
    await sam.says(f"/join {(await li.says('/class new 7B')).code}")

    assert (await sam.says("Why do we have seasons?")).skill == "qa"
    assert (await sam.says("Photosynthesis")).skill != "command"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mei", "Mei"),
        ("my name is Jean-Luc O'Neill.", "Jean-Luc O'Neill"),
        ("我叫欧阳娜娜", "欧阳娜娜"),
        ("王小明", "王小明"),
        *[(text, None) for text in ("hi", "I'm stuck", "what is pi", "27", "你好", "光合作用")],
        *[(text, None) for text in ("我是学生", "方程怎么解", "help me", "Mei?")],
        *[(text, None) for text in ("好", "嗯", "x", "yeah", "idk")],
    ],
)
def test_names_are_told_from_questions(text, name):
    assert name_in(text) == name


@pytest.mark.parametrize(
    ("caption", "is_material"),
    [
        *[(text, True) for text in ("", "7b", "Here is our book", "这是我们的课本")],
        *[(text, False) for text in ("Answer key for the textbook", "Is this book any good?")],
        *[(text, False) for text in ("Mei's book report", "课本答案", "/essay notes", "Look")],
    ],
)
async def test_a_teacher_s_caption_says_whether_a_file_is_material(school, caption, is_material):
    await school.with_class(pupils=())
    message = school.terminal.incoming("ms_li", caption, Path("physics.pdf"))
    teacher = await school.database.read(people.find_sender, message)

    assert (asked_in(message, teacher).name == "library") == is_material


async def test_a_teacher_gains_no_rights_over_a_class_by_its_code(school):
    li, _ = await school.with_class()
    other = school.teacher("mr_wu")
    await other.says(f"/join {(await li.says('/class')).code}")

    assert "mei" not in await other.says("/class")
    assert "no class" in await other.says("/class remove mei")


async def test_a_renewed_code_stops_working(school):
    li = school.teacher()
    old = (await li.says("/class new 7B")).code
    new = (await li.says("/class renew")).code

    assert "not valid" in await school.stranger().says(f"/join {old}")
    assert "joined 7B" in await school.stranger().says(f"/join {new}")


async def test_a_removed_pupil_is_a_stranger_again(school):
    li, sam = school.teacher(), school.stranger()
    await sam.says(f"/join {(await li.says('/class new 7B')).code}")
    assert "now called Samuel" in await li.says("/class rename sam to Samuel")

    assert "taken you out" in (await li.says("/class remove samuel")).to("sam")
    assert "/join CODE" in await sam.says("Why is the sky blue?")


async def test_namesakes_and_several_classes_must_be_told_apart(school):
    li, _, other = await school.with_class(pupils=("mei", "mei2"))
    await other.says("/name Mei")
    await li.says("/class new 7B Maths")

    assert "Which class?" in await li.says("/class remove mei")
    assert "More than one pupil" in await li.says("/class remove 7B mei")
    pupils = await school.database.read(people.pupils_of, [1])
    await li.says(f"/class remove 7b #{pupils[1].id}")
    assert await school.database.read(people.pupils_of, [1]) == pupils[:1]


@pytest.mark.parametrize(
    "command", [each.name for each in COMMANDS if each.role in (Role.TEACHER, Role.STAFF)]
)
async def test_a_pupil_can_use_no_command_of_the_staff(school, command):
    mei = school.pupil()

    assert "Only a teacher" in await mei.says(f"/{command} x")
    assert f"/{command} " not in await mei.says("/help")


@pytest.mark.parametrize(
    "text", ["/class new 7B", "/join ABCD", "/start ABCD", "/export", "/essay", "/talk"]
)
async def test_what_is_private_is_refused_in_a_group(school, text):
    assert "private chat" in await school.teacher().says(text, private=False)


async def test_the_class_grade_reaches_the_prompt_unless_she_sets_her_own(school, model):
    li, mei = await school.with_class()
    await li.says("/class grade 7")
    await mei.says("/ask Why do we have seasons?")
    assert "grade 7" in model.last_prompt

    await mei.says("/settings grade 9")
    await mei.says("/ask Why is the sky blue?")
    assert "grade 9" in model.last_prompt


async def test_fixed_words_follow_her_language_until_she_chooses_one(school):
    mei = school.pupil()
    await mei.says("为什么天空是蓝色的？")
    assert "重新开始" in await mei.says("/reset")

    await mei.says("/设置 英文")
    assert "afresh" in await mei.says("/重置")


async def test_a_question_goes_to_her_teacher_and_the_reply_comes_back(school):
    li, mei = await school.with_class()
    wu, _ = await school.with_class("8A", "mr_wu", ["bo"])

    asked = await mei.says("/teacher Is **2*3*4** right?")
    assert "Is **2*3*4** right?" in asked.to("ms_li")
    assert not asked.to("mr_wu")
    assert "no such pupil" in await wu.says("/reply mei No")
    assert "Yes, well done" in (await li.says("/reply mei Yes, well done")).to("mei")
