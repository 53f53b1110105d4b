import pytest

from bot.feedback.queue import MOST_OPEN
from tests.fakes.quiz_book import BOOK, approve_quiz

PROBLEM = "Tom has 3 bags with 9 apples in each bag. How many apples does he have?"


@pytest.fixture(autouse=True)
def _a_model_that_is_wrong(model):
    model.always_say("The Moon is made of cheese.")


async def test_a_question_waits_in_the_queue_until_the_teacher_replies(school):
    li, mei = await school.with_class()

    assert "Q1 · mei asks" in (await mei.says("/teacher Is *pi* rational?")).to("ms_li")
    assert "Q1 mei: Is *pi* rational?" in await li.says("/queue")
    told = (await li.says("/reply Q1 No, it is not.")).to("mei")

    assert 'about "Is *pi* rational?"' in told
    assert "No, it is not." in told
    assert "Nothing waits" in await li.says("/queue")


async def test_plain_words_in_reply_to_the_notice_go_to_the_pupil(school):
    li, mei, _ = await school.with_class(pupils=("mei", "sam"))
    notice = (await mei.says("/teacher Q2 · is this right?")).to("ms_li")

    heard = await li.says("Yes, it is.", quoted=notice)

    assert "Yes, it is." in heard.to("mei")
    assert not heard.to("sam")


async def test_a_dispute_shows_the_exchange_and_the_pupil_is_told_so(school):
    _, mei = await school.with_class()
    await mei.says("/ask What is the Moon made of?")

    heard = await mei.says("/wrong")

    assert 'with your message "What is the Moon made of?"' in heard
    assert "disputes" in heard.to("ms_li")
    assert "made of cheese" in heard.to("ms_li")


async def test_a_question_in_a_lesson_brings_its_problem(school):
    _, mei = await school.with_class()
    await mei.says(PROBLEM)

    assert f"Problem: {PROBLEM}" in (await mei.says("/teacher I am lost")).to("ms_li")
    aside = await mei.says("/teacher I was ill on Monday. When is the science fair?")
    assert "Problem:" not in aside.to("ms_li")


async def test_a_dispute_in_a_quiz_brings_the_question_that_she_answered_last(school):
    li, mei = await school.with_class()
    await approve_quiz(school.database)
    for opening in ("/quiz", f"quiz me on this:\n{BOOK}"):
        asked = (await mei.says(opening)).messages[0].reply.poll.stem
        await mei.says("a")
        assert f"Problem: {asked}" in (await mei.says("/wrong")).to("ms_li")
    assert "Now right: mei" in await li.says("/correct Q1 A")
    assert "none of your quizzes" in await li.says("/correct Q2 A")


@pytest.mark.parametrize("command", ["/wrong that was no help", "/teacher can we meet?"])
async def test_a_confidence_is_never_passed_on(school, command):
    _, mei = await school.with_class()
    await mei.says("/talk I had a row with my sister")

    assert "sister" not in (await mei.says(command)).to("ms_li")
    assert not (await mei.says(command.split()[0])).to("ms_li")


async def test_a_pupil_of_two_classes_says_whose_teacher_it_is_for(school):
    _, mei = await school.with_class()
    wu, _ = await school.with_class("Art", "mr_wu")

    assert "7B or Art" in await mei.says("/teacher Is it due?")
    heard = await mei.says("/teacher 7b Is it due?")

    assert "Is it due?" in heard.to("ms_li")
    assert not heard.to("mr_wu")
    for attempt in (
        "/queue Q1",
        "/queue Q1 close",
        "/reply Q1 No",
        "/correct Q1 No",
        "/rate Q1 bad",
    ):
        assert "no query with that number" in await wu.says(attempt)


async def test_one_pupil_cannot_flood_the_queue_and_her_queries_go_when_she_is_forgotten(school):
    li, mei = await school.with_class()
    for number in range(MOST_OPEN):
        await mei.says(f"/teacher Question {number}")

    assert not (await mei.says("/teacher One more")).to("ms_li")
    await mei.says("/forget confirm")
    assert "Nothing waits" in await li.says("/queue")
