from types import SimpleNamespace

import pytest
from sqlalchemy import update

from agents.corrections import find_correction
from agents.outcome import Source
from agents.quizzes.question import Question
from agents.turn import Correction
from bot.quizzes import catalogue
from bot.store.tables.school import people

FAIR = "/correct\nQuestion: When is the science fair?\nAnswer: On 12 March."
APPLES = "Tom has 3 bags of 9 apples. How many apples has he?"


@pytest.fixture(autouse=True)
def _a_model_that_is_wrong(model):
    model.always_say("It is in June.")


async def test_a_correction_holds_for_the_class_in_any_wording_with_no_model(school, model):
    li, mei = await school.with_class()
    _, sam = await school.with_class("8A", "mr_wu", ("sam",))
    await li.says(FAIR)

    assert "12 March" not in await sam.says("When is the science fair?")
    for other in (
        "Where is the science fair?",
        "When is the book fair?",
        "Who won the science fair?",
    ):
        assert "12 March" not in await mei.says(other)
    model.go_down()
    for same in (
        "what date is the science fair",
        "/ask when's our science fair",
        "科学展是什么时候？",
    ):
        heard = await mei.says(same)
        assert (heard.skill, "On 12 March." in heard) == ("qa", True)


async def test_a_correction_as_teachers_type_it(school):
    li, mei = await school.with_class()
    for typed in (
        "/correct Question: When is the science fair? Answer: On 12 March.",
        "/correct 7B\nq: When is the science fair?\nA: On 12 March.",
        "/correct When is the science fair?\nOn 12 March.",
        "/纠正\n问题：When is the science fair?\n答案：On 12 March.",
    ):
        await li.says(typed)
        assert (await mei.says("When is the science fair?")).text.startswith("On 12 March.\n")
        await li.says("/correct undo")


@pytest.mark.parametrize(
    ("question", "answer", "same", "other"),
    [
        ("What is 1.5 + 8?", "9.5", "Calculate 1.5 + 8", "What is 15 + 8?"),
        ("What is 1.5 + 8?", "9.5", "what's 1.5+8", "What is 1.5 - 8?"),
        (
            "How do I convert Celsius to Fahrenheit?",
            "Multiply by 1.8 and add 32.",
            "What's the formula for turning Celsius into Fahrenheit?",
            "How do I convert Fahrenheit to Celsius?",
        ),
        (
            "What is the capital of Australia?",
            "Canberra.",
            "I have a geography test tomorrow. What's the capital of Australia?",
            "What is the capital of South Australia?",
        ),
        (
            "When is the science fair?",
            "On 12 March.",
            "Is the science fair in June?",
            "Is the science fair compulsory?",
        ),
    ],
)
def test_what_an_encoder_alone_gets_wrong(embedder, reranker, question, answer, same, other):
    made = Correction("C1", question, answer)
    encoders = SimpleNamespace(embedder=embedder, reranker=reranker)

    assert [find_correction(text, [made], encoders) for text in (same, other)] == [made, None]


async def test_a_question_that_names_a_quiz_or_an_essay_gets_its_correction(school):
    li, mei = await school.with_class()
    for question in ("When is the biology quiz?", "How long should my Macbeth essay be?"):
        await li.says(f"/correct\nQuestion: {question}\nAnswer: Ask Mr Wu.")
        assert "Ask Mr Wu." in await mei.says(question)


async def test_an_answer_to_a_query_from_a_lesson_is_not_taken_for_the_key(school):
    li, mei = await school.with_class()
    await li.says(f"/assign\n{APPLES}\nAnswer: 27")
    await mei.says(APPLES)
    await mei.says("/teacher When is the science fair?")
    await mei.says("/teacher Why is my step wrong?")

    assert "/correct Q1 YOUR ANSWER" in await li.says("/correct Q1")
    assert "private" in await li.says("/correct Q1 On 12 March.", private=False)
    assert "Question: When is the science fair?" in await li.says("/correct Q1 On 12 March.")
    assert "changed nothing" in await li.says("/correct Q2 Because you added them up")
    assert "Answer: 27" in await li.says("/assign show 1")


async def test_she_is_told_whom_wechat_will_not_let_her_reach(school):
    li, _ = await school.with_class()
    with school.database.writing() as tx:
        tx.execute(update(people).filter_by(account="mei").values(channel="wechat"))

    assert "when they next write to me: mei." in await li.says("/reply mei Well done.")


async def test_the_later_of_two_wins_until_it_is_undone(school):
    li, mei = await school.with_class()
    wu, _ = await school.with_class("8A", "mr_wu", ("sam",))
    await li.says(FAIR)
    await li.says("/correct\nQuestion: What date is the science fair?\nAnswer: See page 4.")

    assert "See page 4." in await mei.says("When is the science fair?")
    assert "C2 (7B)" in await li.says("/correct list")
    assert "no such correction" in await wu.says("/correct undo C2")
    await li.says("/correct undo C2")
    assert "On 12 March." in await mei.says("When is the science fair?")
    await li.says("/correct undo")
    assert "12 March" not in await mei.says("When is the science fair?")


async def test_a_reply_to_the_tutor_corrects_that_answer_and_tells_who_was_misled(school):
    li, mei, sam = await school.with_class(pupils=("mei", "sam"))
    await mei.says("what date is the science fair")
    await sam.says("When is the book fair?")
    wrong = (await li.says("When is the science fair?")).text
    await li.says("hi")

    heard = await li.says("/correct On 12 March.", quoted=wrong)

    assert "Question: When is the science fair?" in heard
    assert "On 12 March." in heard.to("mei")
    assert not heard.to("sam")


async def test_a_correction_cannot_give_a_locked_answer_away(school):
    li, mei = await school.with_class()
    await li.says(f"/correct\nQuestion: {APPLES}\nAnswer: 27")

    assert "27" in await mei.says(f"/ask {APPLES}")
    assert "27" not in await mei.says(APPLES)
    await li.says(f"/assign\n{APPLES}\nAnswer: 27")
    assert "27" not in await mei.says(f"/ask {APPLES}")


@pytest.mark.parametrize("typed", [f"/correct\nQuestion: {APPLES}\nAnswer: 27", "/correct #1.1 27"])
async def test_a_corrected_key_marks_the_work_again_and_stays_locked(school, typed):
    li, mei, sam, ana = await school.with_class(pupils=("mei", "sam", "ana"))
    await li.says(f"/assign\n{APPLES}\nAnswer: 12")
    for pupil, answer in ((mei, "27"), (sam, "12")):
        await pupil.says(APPLES)
        await pupil.says(answer)

    assert "private" in await li.says(typed, private=False)
    heard = await li.says(typed)

    assert "Now right: mei." in heard
    assert "No longer right: sam." in heard
    assert heard.to("mei") and heard.to("sam") and not heard.to("ana")
    assert "27" not in heard.to("sam")
    assert "27" not in await ana.says(f"/ask {APPLES}")
    assert "Now right: sam." in await li.says("/correct undo C1")


async def test_a_quiz_key_is_corrected_by_letter_or_by_words(school):
    li, mei = await school.with_class()
    stem, options = "Which planet is largest?", ("Mars", "Jupiter", "Venus")
    with school.database.writing() as tx:
        question = Question(stem, options, 0, "", Source("sky.pdf", "p. 1", "Jupiter is largest."))
        catalogue.approve(tx, catalogue.add_draft(tx, 1, 1, "Planets", [question]), 1)
    await mei.says("/quiz #1")
    await mei.says("Jupiter")

    assert "B. Jupiter" in await li.says(f"/correct\nQuestion: {stem}\nAnswer: Saturn")
    assert f"Problem: {stem}" in (await mei.says("/wrong")).to("ms_li")
    assert "now holds" in await li.says(f"/correct\nQuestion: {stem[:-1]} by mass?\nAnswer: Mars")
    heard = await li.says("/correct Q1 Jupiter")

    assert "is now B. It was A." in heard
    assert "right after all" in heard.to("mei")


async def test_half_a_correction_gets_the_form_and_changes_nothing(school):
    li, _ = await school.with_class()

    for typed in ("/correct On 12 March.", "/correct\nQuestion: When?\nAnswer:"):
        assert "To put me right" in await li.says(typed)
    assert "C1" not in await li.says("/correct")


@pytest.mark.parametrize(
    ("words", "is_key"),
    [
        ("On 12 March.", False),
        ("See step 2", False),
        ("再看看第2步", False),
        ("He has 27 apples", True),
        ("The answer is 27", True),
        ("27个", True),
        ("3 x 9 = 27", True),
    ],
)
async def test_a_remark_with_a_figure_in_it_is_no_key(school, words, is_key):
    li, mei = await school.with_class()
    await li.says(f"/assign\n{APPLES}\nAnswer: 28")
    await mei.says(f"{APPLES} I think it is 27")
    await mei.says("/wrong")

    heard = await li.says(f"/correct Q1 {words}")
    assert ("Now right: mei" in heard, "changed nothing" in heard) == (is_key, not is_key)


@pytest.mark.parametrize(
    "words",
    [
        "My mum is in hospital, so I missed Monday. When is the science fair?",
        "老师，我妈妈住院了，科学展是什么时候？",
    ],
)
async def test_classmates_get_her_question_without_what_she_said_of_herself(school, words):
    li, mei, bo = await school.with_class(pupils=("mei", "bo"))
    await mei.says(f"/teacher {words}")
    await li.says("/correct Q1 On 12 March.")

    heard = await bo.says("When is the science fair?")
    assert "12 March" in heard and "hospital" not in heard and "住院" not in heard


def test_a_bare_verb_does_not_make_it_another_question(toolkit):
    fair = Correction("C1", "科学展是什么时候？", "3月12日")

    assert find_correction("科学展几号办？", [fair], toolkit) == fair
    assert find_correction("科学展在哪里办？", [fair], toolkit) is None
