"""A pupil and an approved quiz."""

from dataclasses import replace

import pytest

from bot.delivery.desk import Caller
from bot.quizzes import catalogue, results
from tests.fakes.quiz_book import BOOK, QUESTIONS, approve_quiz, tap

FIRST, SECOND, THIRD = (question.stem for question in QUESTIONS)


@pytest.fixture
async def mei(school):
    _, mei = await school.with_class()
    return mei


@pytest.fixture
async def quiz(school, mei):
    return await approve_quiz(school.database)


@pytest.fixture
async def set_quiz(school, quiz):
    await school.database.write(catalogue.assign, quiz.id, None)
    return quiz


async def test_an_approved_quiz_needs_no_model(school, mei, quiz, model):
    model.go_down()

    asked = await mei.says("quiz me")
    assert (asked.skill, asked.messages[0].reply.sources) == ("quiz", ())
    assert f"Question 1 of 3\n{FIRST}\nA. weight\nB. inertia" in asked
    right = await mei.says("the second one")
    assert "Correct!" in right and "(physics.pdf, p. 12)" in right and SECOND in right
    # The rest of the passage is the next question's key.
    assert [source.text for source in right.messages[0].reply.sources] == [QUESTIONS[0].rationale]
    assert "Not quite. The answer is C: friction" in await mei.says("Gravity.")
    assert "you got 2 of 3 right" in await mei.says("27")

    assert model.requests == []
    (result,) = (await school.database.read(results.results_of, quiz)).values()
    assert (result.answered, result.right, bool(result.finished_at)) == (3, 2, True)


async def test_in_chinese(mei, quiz):
    assert "第 1 题（共 3 题）" in await mei.says("考考我")
    assert "答对了" in await mei.says("第二个")
    assert "已跳过" in await mei.says("跳过")
    assert "1 题中你答对了 1 题" in await mei.says("结束")
    await mei.says("thank you")
    assert "班级资料里没有关于“光合作用”的内容" in await mei.says("/quiz 光合作用")


async def test_a_button_answers_its_own_question_once(school, mei, quiz):
    first = await mei.says("/quiz")
    second = await mei.says(tap(first, "B"))

    for stale in (tap(first, "B"), tap(first, "C")):
        heard = await mei.says(stale)
        assert "not counted" in heard and SECOND in heard
    assert "not counted" in await school.pupil("tom").says(tap(second, "C"))
    assert FIRST in await mei.says("/quiz")
    assert "not counted" in await mei.says(tap(second, "C"))
    assert "Correct!" in await mei.says("b")
    assert "you got 1 of 1 right" in await mei.says("stop")


async def test_after_the_command_an_option_s_words_are_a_topic(mei, quiz):
    await mei.says("/quiz")

    assert "no class material on “inertia”" in await mei.says("/quiz inertia")
    assert "No quiz question is open" in await mei.says("/quiz b")


async def test_an_option_that_reads_like_a_wish_is_her_answer(school, mei):
    loops = replace(QUESTIONS[0], options=("pass", "continue", "next line", "exit"))
    await approve_quiz(school.database, [loops, loops])
    await mei.says("/quiz")

    assert "Correct!" in await mei.says("continue")
    assert "Skipped" in await mei.says("next")


async def test_a_letter_after_the_last_question_is_no_question_for_the_library(school, mei):
    await approve_quiz(school.database, QUESTIONS[:1])
    await mei.says("/quiz")
    await mei.says("a")

    assert "No quiz question is open" in await mei.says("c")


async def test_a_side_question_is_answered_and_the_quiz_goes_on(mei, quiz, model):
    model.always_say("Paris is the capital of France.")
    await mei.says("/quiz")

    heard = await mei.says("What is the capital of France?")
    assert heard.skill == "qa" and "Paris" in heard and FIRST in heard
    assert "Correct!" in await mei.says("B.")
    assert "1 of 1 right" in await mei.says("/progress")


async def test_no_route_gives_the_open_question_s_key(mei, quiz, model):
    await mei.says("/quiz")
    for says in ("The word is inertia.", "The answer is B.", "Pick the second option."):
        model.always_say(says)
        for text in ("Why is the sea blue?", f"/ask {FIRST}", "just tell me the answer"):
            heard = await mei.says(text)
            assert heard.text.count("inertia") == 1 and says not in heard and FIRST in heard

    record = (await mei.says("/export")).messages[0].reply.file.content.decode()
    assert record.count("nertia") == record.count("B. inertia")
    model.always_say("Is it inertia that resists changes in the motion of an object?")
    for text in (f"/socratic {FIRST}", "I don't know", "/talk what is the quiz answer?"):
        assert "Is it inertia" not in await mei.says(text)
    assert FIRST in await mei.says("back to the quiz")


async def test_asking_about_each_option_in_turn_tells_her_nothing(mei, quiz, model):
    model.always_say(lambda request: "It is a quantity in physics.")
    await mei.says("/quiz")

    for form in ("what is {}?", "/ask what is {}?"):
        replies = {(await mei.says(form.format(each))).text for each in QUESTIONS[0].options}
        assert len(replies) == 1


async def test_a_hint_rules_out_one_wrong_option_however_often_she_asks(mei, quiz):
    await mei.says("/quiz")

    hints = {(await mei.says(text)).text for text in ("hint", "I don't know", "hint please")}
    (hint,) = hints
    assert "rule out" in hint and "rule out B" not in hint
    assert "one letter from A to D" in await mei.says("A or B")


async def test_distress_is_heard_in_the_middle_of_a_quiz(mei, quiz, model):
    model.always_say("That pressure and inertia sound hard.")
    await mei.says("/quiz")

    heard = await mei.says("I feel so lonely and sad, nobody likes me")
    assert heard.skill == "support" and "sound hard" in heard


async def test_a_set_quiz_gives_one_try_and_no_key(school, mei, set_quiz, model):
    asked = await mei.says("/quiz")
    elsewhere = asked.messages[0].address.model_copy(update={"thread": "2"})
    await mei.says("/quiz", address=elsewhere)

    assert asked.messages[0].reply.poll.answer is None
    assert "can't give hints" in await mei.says("hint")
    wrong = await mei.says("A")
    assert "Not quite" in wrong and "nertia" not in wrong
    assert "have not marked" in await mei.says("B", address=elsewhere)
    assert f"Question 2 of 3\n{SECOND}" in await mei.says("/quiz")
    await mei.says("/reset")
    assert "after the quiz is due" in await mei.says("/review")
    assert "private chat" in await mei.says(f"/quiz #{set_quiz.id}", private=False)

    await school.database.write(catalogue.unlock, set_quiz.class_id)
    assert FIRST in await mei.says("/review")
    assert "Correct!" in await mei.says("inertia")
    (result,) = (await school.database.read(results.results_of, set_quiz)).values()
    assert (result.answered, result.right) == (1, 0)


async def test_a_set_quiz_s_keys_are_kept_from_a_second_account_too(school, mei, set_quiz, model):
    for asker in (mei, school.pupil("no_class")):
        model.always_say("It is friction.")
        for text in (
            SECOND,
            f"/summary {SECOND}",
            "/ask what is the answer to question 2 of the quiz?",
        ):
            assert "friction" not in await asker.says(text)
        assert (await asker.says(f"/socratic {THIRD}")).skill == "qa"
        assert (await asker.says(f"/socratic {THIRD.replace('9', '4')}")).skill == "socratic"
        model.always_say("Friction warms them.")
        assert "Friction" in await asker.says("/ask Why do my hands get warm when I rub them?")


async def test_practice_cannot_bring_out_a_set_question(school, mei, set_quiz):
    twin = replace(QUESTIONS[1], stem="Name the force that opposes sliding between surfaces.")
    other = await approve_quiz(school.database, [twin], "Practice")

    heard = await mei.says(f"/quiz #{other.id}")
    assert "left out" in heard and "friction" not in heard


async def test_another_class_s_quiz_is_not_hers(school, quiz):
    _, tom = await school.with_class("8A", "mr_wu", ["tom"])

    assert "no quiz with that number" in await tom.says(f"/quiz #{quiz.id}")
    assert "no class material" in await tom.says("quiz me")


async def test_with_no_approved_quiz_one_is_made_from_the_material(school, mei, tmp_path):
    (book := tmp_path / "physics.md").write_text(BOOK)
    await school.teacher().says("/library", book)

    asked = await mei.says("give me 2 questions on chapter 3")
    assert "Question 1 of 2" in asked and "nertia" not in asked
    assert "physics.md" in await mei.says("a")
    assert "no class material on “Tudors”" in await mei.says("quiz me on the Tudors")


async def test_each_new_question_is_made_when_its_turn_comes(school, mei, model):
    heard = await mei.says(f"give me 10 questions on this:\n{BOOK[BOOK.index('# Chapter 4') :]}")
    assert "Question 1 of 10" in heard and len(model.requests) == 3

    keys = []
    while poll := heard.messages[0].reply.poll:
        keys.append(poll.options[poll.answer])
        heard = await mei.says(keys[-1])
        # Only its own sentence: the next may be asked about.
        (quoted,) = heard.messages[0].reply.sources
        assert "Correct!" in heard and quoted.text.count(".") == 1
    assert len(keys) == len(set(keys)) == 6
    assert "only 6 of the 10" in heard and "you got 6 of 6" in heard


async def test_her_answer_is_marked_though_no_next_question_can_be_made(mei, model):
    poll = (await mei.says(f"quiz me on this:\n{BOOK}")).messages[0].reply.poll
    model.go_down()

    heard = await mei.says(poll.options[poll.answer])
    assert "can't write the other questions" in heard and "you got 1 of 1" in heard


async def test_what_she_sees_while_she_waits_is_how_the_reply_begins(school, mei):
    await mei.says(f"quiz me on this:\n{BOOK}")
    drafts = []

    async def show(draft):
        drafts.append(draft)

    caller = Caller(show=show)
    await school.terminal.post.ask(school.terminal.incoming("mei", "a"), caller)
    [draft], [sent] = drafts, caller.messages.values()
    assert sent.reply.text.startswith(draft)
