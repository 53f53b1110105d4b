import time

import pytest
import time_machine
from sqlalchemy import func, select

from bot.notebook.schedule import after_answer
from bot.quizzes import results
from bot.school import privacy
from bot.store.tables.quizzes import answers, notebook
from tests.fakes.quiz_book import QUESTIONS, approve_quiz, letter_of

FIRST = QUESTIONS[0].stem
APPLES = "Tom has 3 bags of 9 apples. How many apples has he?"
DAY = 86_400


@pytest.fixture
async def mei(school):
    _, mei = await school.with_class()
    return mei


@pytest.fixture
async def quiz(school, mei):
    """She gets the first wrong, the second right with a hint and the third right without."""
    quiz = await approve_quiz(school.database)
    for text in ("/quiz", "a", "hint", "c", "a"):
        await mei.says(text)
    return quiz


async def rows(school):
    counts = [select(func.count()).select_from(table) for table in (answers, notebook)]
    return await school.database.read(lambda tx: [tx.scalar(count) for count in counts])


class TestOnEitherDatabase:
    @pytest.fixture
    def settings(self, either_database):
        return either_database

    async def test_a_mistake_comes_back_when_it_is_due(self, mei, quiz, model):
        assert "Forces: 1 of 2 right; 1 with hints, not counted; 1 in" in await mei.says(
            "/progress"
        )

        asked = await mei.says("review my mistakes")
        assert "Question 1 of 1" in asked and FIRST in asked
        assert "Correct!" in await mei.says(letter_of("inertia", asked))
        waiting = await mei.says("/review")
        assert "Nothing is due" in waiting and FIRST in waiting and "inertia" not in waiting
        assert "Forces: 2 of 2 right" in await mei.says("show my progress")
        with time_machine.travel(time.time() + DAY):
            assert "nothing to review on “waves”" in await mei.says("/review waves")
            assert "Question 1 of 1" in await mei.says("/review forces")
        assert model.requests == []

    async def test_a_corrected_key_marks_again_and_can_be_undone(self, school, mei, quiz):
        question, write = quiz.questions[0].id, school.database.write

        remarked = await write(results.change_key, question, 0)
        assert (remarked.old_key, len(remarked.now_right), remarked.now_wrong) == (1, 1, [])
        assert "nothing to review" in await mei.says("/review")
        assert await school.database.read(results.missed_since, quiz.class_id, 0) == []
        await mei.says("/quiz")
        assert "Correct!\n(physics.pdf" in await mei.says("weight")

        undone = await write(results.change_key, question, remarked.old_key)
        assert undone.now_wrong == remarked.now_right
        (missed,) = await school.database.read(results.missed_since, quiz.class_id, 0)
        assert (missed.question.question, list(missed.wrong.values())) == (QUESTIONS[0], [0])
        assert FIRST in await mei.says("/review")


async def test_a_lesson_s_mistake_comes_back_as_a_lesson_and_keeps_its_lock(school, mei, model):
    await school.teacher().says(f"/assign\n{APPLES}\nAnswer: 27")
    model.always_say("It is 27, isn't it?")
    await mei.says(APPLES)
    await mei.says("3 + 9 = 12")
    await mei.says("/reset")

    again = await mei.says("/review")
    assert APPLES in again and "Word problems" in again and "27" not in again
    assert "Word problems: 0 of 1 right" in await mei.says("/progress")
    await mei.says("3 * 9 = 27")
    assert "Word problems: 1 of 1 right" in await mei.says("/progress")
    assert "Nothing is due" in await mei.says("/review")


async def test_with_no_key_only_a_proved_slip_is_filed(mei):
    await mei.says(APPLES)
    await mei.says("3 + 9 = 12")
    assert "nothing to review" in await mei.says("/review")

    await mei.says("3 * 9 = 28")
    assert "3 × 9" in await mei.says("/review")
    await mei.says("27")
    assert "Arithmetic: 1 of 1 right" in await mei.says("/progress")


async def test_export_forget_and_retention_cover_it(school, mei, quiz):
    record = (await mei.says("/export")).messages[0].reply.file.content.decode()
    assert f"Notebook:\n• Forces: {FIRST}" in record and await rows(school) == [3, 1]

    await mei.says("/forget confirm")
    assert await rows(school) == [0, 0]

    _, tom = await school.with_class("8A", pupils=["tom"])
    await tom.says("Solve 2x + 3 = 11")
    await tom.says("x = 5")
    assert await rows(school) == [1, 1]
    with time_machine.travel(time.time() + (school.services.settings.retention_days + 1) * DAY):
        await privacy.expire(school.services)
    assert await rows(school) == [0, 0]
    assert "Quiz #1" in await school.teacher().says("/quiz")


def test_only_spaced_answers_without_hints_lead_to_mastery():
    def answers_to_master(*, hinted, on_time):
        timing = after_answer(None, now := 1e9, right=False, hinted=False)
        for count in range(1, 20):
            now = max(timing.due_at, now + 1) if on_time else now + 1
            if (timing := after_answer(timing.card, now, right=True, hinted=hinted)).mastered:
                return count
        return None

    assert answers_to_master(hinted=False, on_time=True) == 6
    assert answers_to_master(hinted=False, on_time=False) is None
    assert answers_to_master(hinted=True, on_time=True) is None
