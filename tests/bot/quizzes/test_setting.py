"""A teacher drafts, reviews and approves."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from sqlalchemy import select

from agents.outcome import Source
from bot.quizzes import catalogue
from bot.quizzes.editing import BadEdit, edited
from bot.quizzes.parts import read_part
from bot.store.tables.feedback import preferences
from tests.fakes.quiz_book import BOOK, QUESTIONS, approve_quiz


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "physics.md").write_text(BOOK)
    return path


@pytest.fixture
async def people(school):
    return await school.with_class()


@pytest.fixture
async def drafted(school, people):
    await school.database.write(catalogue.add_draft, 1, 1, "Forces", QUESTIONS)
    return people


def pressed(heard, label):
    return next(each.command for each in heard.messages[-1].reply.buttons if each.label == label)


async def test_from_a_request_to_the_pupil_s_first_question(school, people, book):
    teacher, mei = people
    await teacher.says("/library", book)

    draft = await teacher.says("two questions from chapter 4")
    assert "Draft quiz #1: chapter 4 (2 questions, 7B)" in draft and "wave" not in draft
    assert "no quiz with that number" in await mei.says("/quiz #1")
    assert await school.database.read(catalogue.exemplars, [1]) == []
    assert "(4 questions, 7B)" in await teacher.says("/quiz more 2")
    assert "Approved: quiz #1" in await teacher.says("/approve")

    assert re.search(r"^1\. (.+)", draft.text, re.MULTILINE)[1] in await mei.says("quiz me")
    assert len(await school.database.read(catalogue.exemplars, [1])) == 4
    assert "can't find “chapter 9”" in await teacher.says("/quiz ten questions from chapter 9")
    assert "from 1 to 100" in await teacher.says("/quiz 500 questions from chapter 4")


async def test_a_file_or_a_table_of_facts_stays_out_of_the_library(people, book, tmp_path):
    teacher, _ = people
    (table := tmp_path / "capitals.csv").write_text(
        "country,capital\nFrance,Paris\nPeru,Lima\nJapan,Tokyo\nKenya,Nairobi\nEgypt,Cairo\n"
    )

    assert "(2 questions" in await teacher.says("make two questions from these notes", book)
    assert "capitals.csv" in await teacher.says("/quiz 3", table)
    assert "library is empty" in await teacher.says("/quiz five questions on waves")


async def test_with_two_classes_she_says_which(school, people, book):
    teacher, _ = people
    await teacher.says("/class new 8A")

    assert "Draft" not in await teacher.says("/quiz 2", book)
    assert "2 questions, 8A" in await teacher.says("/quiz two questions for 8A", book)


async def test_an_edit_is_checked_kept_and_learnt_from(school, drafted):
    teacher, mei = drafted

    assert "Nothing changed" in await teacher.says("/quiz edit 1 A. Inertia")
    assert "Answer: B\nWhy: Inertia" in await teacher.says("/quiz edit 1")
    assert "Changed." in await teacher.says("/quiz edit 1\nA. *mass*\nD. -")
    assert "That leaves 2" in await teacher.says("drop question 2")
    assert "library is empty" in await teacher.says(f"/quiz drop {'1' * 90}x")
    assert "has no question 2" in await teacher.says("/quiz drop 2")
    assert "Added." in await teacher.says("/quiz add\nUnit of force?\nA. watt\nB. newton\nKey: b")
    assert "No pupil sees this" in await teacher.says("/quiz approve 1 3")
    await teacher.says("/quiz approve")

    assert (await mei.says("/quiz")).text.endswith("A. *mass*\nB. inertia\nC. tension")
    (pair,) = await school.database.read(lambda tx: tx.execute(select(preferences)).all())
    assert "A. weight" in pair.reply and "A. *mass*" in pair.alternative
    assert QUESTIONS[0].source.text in pair.prompt
    await mei.says("b")
    assert "/correct" in await teacher.says("/quiz drop 1")


async def test_a_run_of_questions_is_dropped(drafted):
    teacher, _ = drafted

    assert "would leave no questions" in await teacher.says("/quiz drop 1-3")
    assert "That leaves 1" in await teacher.says("/quiz drop 2 to 3")


async def test_a_button_never_acts_on_another_question_or_quiz(school, drafted):
    teacher, _ = drafted
    whole = await teacher.says("/quiz show")
    card = await teacher.says(pressed(whole, "Go through one by one"))

    assert QUESTIONS[1].stem in await teacher.says(pressed(card, "Drop"))
    await teacher.says(pressed(whole, "Approve"))
    await school.database.write(catalogue.add_draft, 1, 1, "Later", QUESTIONS)
    assert "no longer" in await teacher.says(pressed(card, "Drop"))
    assert "approved already" in await teacher.says(pressed(whole, "Approve"))
    assert "not among your quizzes" in await school.teacher("mr_wu").says("/quiz export #1")
    assert "Draft quiz #2: Later (3 questions" in await teacher.says("/quiz")


async def test_the_three_exports(drafted):
    teacher, mei = drafted

    files = [each.reply.file for each in (await teacher.says("/quiz export")).messages]
    moodle, page, key = (file.content for file in files)
    assert len(etree.fromstring(moodle).xpath("question[@type='multichoice']")) == 3
    assert QUESTIONS[0].rationale.encode() in key and QUESTIONS[0].rationale.encode() not in page
    assert [each.reply.file for each in (await mei.says("/quiz export #1")).messages] == [None]


async def test_a_withdrawn_quiz_is_asked_no_more(school, people):
    teacher, mei = people
    await approve_quiz(school.database)
    await mei.says("/quiz")
    await mei.says("a")

    assert "name it" in await teacher.says("/quiz discard")
    assert "23:59" in await teacher.says("/assign quiz 1 in 3 days")
    assert "set as homework" in await teacher.says("/quiz discard #1")
    await teacher.says("/assign cancel 1 confirm")
    await teacher.says("/quiz discard #1")
    assert "have not marked" in await mei.says("c")
    assert "nothing to review" in await mei.says("/review")


def test_finding_a_part_of_a_book():
    pages = [
        "Chapter 3 Waves\nChapter 4 Forces\nChapter 5 Heat\nChapter 6 Light",
        "Chapter 3 Waves\nWaves travel.\nChapter 4 shows why.",
        "They fade.\nChapter 4 Forces\n4.1 Inertia\nThings resist.\n4.5 kg is a mass.",
        "4.2 Friction\nThings rub.",
        "第五章 热\n热会传递。",
    ]
    book = [Source("book.pdf", f"p. {number}", text) for number, text in enumerate(pages, 1)]

    def found(words):
        return [(each.locator, each.text[:9]) for each in read_part(words)[0].within(book)]

    assert found("chapter four") == [("p. 3", "Chapter 4"), ("p. 4", "4.2 Frict")]
    assert found("第4章") == found("ch. 4") == found("chapter four")
    assert found("section 4.2") == [("p. 4", "4.2 Frict")]
    assert found("chapter 5") == found("第五页") == [("p. 5", "第五章 热\n热会传")]
    assert [place for place, _ in found("pages 2 to 4")] == ["p. 2", "p. 3", "p. 4"]
    assert found("chapter 6") == found("unit 9") == []
    part, _ = read_part("chapter 4")
    names = ["ch04.pdf", "第四章.docx", "4.2 Friction.md", "chapter_14.pdf", "march 4.txt"]
    assert [part.is_named_by(name) for name in names] == [True, True, True, False, False]


def test_a_new_key_takes_the_old_one_s_reason_away():
    assert edited(QUESTIONS[0], "答案：C").rationale == ""
    assert edited(QUESTIONS[0], "A. inertia\nB. weight").key == "inertia"
    with pytest.raises(BadEdit):
        edited(QUESTIONS[0], "B. -")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["A.", "e)", "Answer:", "Q:", "-", "b", "\n", " ", "第4章"])))
def test_an_edit_leaves_a_key_or_is_refused(pieces):
    read_part(text := "".join(pieces))
    try:
        question = edited(QUESTIONS[0], text)
    except BadEdit:
        return
    assert question.key and question.stem
