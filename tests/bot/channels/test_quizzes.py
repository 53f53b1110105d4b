"""Quizzes at the wire: Telegram's polls and buttons, an outage, and `/v1`."""

import openai
import pytest

from bot.quizzes import catalogue
from tests.fakes.platforms import hears, meno_on
from tests.fakes.quiz_book import BOOK, QUESTIONS, approve_quiz
from tests.fakes.server import until
from tests.fakes.telegram import Refusal, TelegramByPolling

FIRST, SECOND, THIRD = (question.stem for question in QUESTIONS)
KEY = "a-key-that-is-long-enough"


@pytest.fixture
async def running(toolkit, speed, school):
    """Mei is in a class that has a quiz."""
    code = (await school.teacher().says("/class new 7B")).code
    quiz = await approve_quiz(school.database)
    async with meno_on(toolkit, TelegramByPolling, api_key=KEY) as (served, telegram):
        telegram.writes("mei", f"/join {code}")
        await hears(telegram, "mei", "7B")
        yield served, telegram, quiz


async def asked(telegram, stem):
    chat = telegram.chats[telegram.ids["mei"]]
    return await until(lambda: next((sent for sent in chat if stem in sent.text), None))


async def test_practice_is_a_quiz_poll_even_while_a_question_waits_for_the_model(running, model):
    _, telegram, _ = running
    model.go_down()
    telegram.writes("mei", "/ask Why is the sea blue?")
    await until(lambda: len(telegram.chats[telegram.ids["mei"]]) > 1)

    telegram.writes("mei", "quiz me")
    poll = await asked(telegram, FIRST)
    assert (poll.options, poll.key) == (list(QUESTIONS[0].options), 1)
    telegram.failures["sendPoll"].append(Refusal(400, "Bad Request: polls are not allowed"))
    telegram.votes("tom", poll, 0)
    telegram.votes("mei", poll, 1)
    assert [label for label, _ in (await asked(telegram, SECOND)).buttons] == list("ABCD")
    telegram.writes("mei", "c")
    telegram.votes("mei", await asked(telegram, THIRD), 1)

    await hears(telegram, "mei", "you got 2 of 3 right")
    assert await telegram.received("tom") == []


async def test_a_set_quiz_s_key_never_leaves_the_server(running, school, model):
    served, telegram, quiz = running
    await school.database.write(catalogue.assign, quiz.id, None)

    telegram.writes("mei", "/quiz")
    question = await asked(telegram, FIRST)
    for _, command in question.buttons[1:3]:
        telegram.presses("mei", question, command)
    assert "Correct!" in await hears(telegram, "mei", "not counted")
    assert telegram.calls["sendPoll"] == []

    model.always_say("It is friction.")
    async with openai.AsyncOpenAI(base_url=f"{served.url}/v1", api_key=KEY) as client:
        said = [{"role": "user", "content": SECOND}]
        answer = await client.chat.completions.create(model="meno", messages=said)
    assert "still open" in answer.choices[0].message.content


async def test_a_quiz_over_the_api_takes_answers_and_side_questions(toolkit, model):
    messages = [{"role": "system", "content": "- Quiz: Enable."}]
    async with (
        meno_on(toolkit, api_key=KEY) as (served,),
        openai.AsyncOpenAI(base_url=f"{served.url}/v1", api_key=KEY) as client,
    ):

        async def says(text):
            messages.append({"role": "user", "content": text})
            answer = await client.chat.completions.create(model="meno", messages=messages)
            messages.append({"role": "assistant", "content": answer.choices[0].message.content})
            return messages[-1]["content"]

        assert "Question 1 of 2" in await says(f"2 questions on this:\n{BOOK}")
        model.always_say("Paris is the capital of France.")
        assert "Paris" in await says("What is the capital of France?")
        assert "Question 2 of 2" in await says("b")
