"""Dialogs, threads and a class's channel, with the real commands behind them."""

import pytest

from agents.outcome import Blank, Button
from bot.channels.slack import dialogs
from bot.school import codes
from tests.fakes.platforms import asks, hears, meno_on
from tests.fakes.server import until
from tests.fakes.slack import MENO, FakeSlack, SocketSlack, dm_of

pytestmark = pytest.mark.usefixtures("speed")

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
SHOW = "When is the science show?"


async def with_class(served, slack):
    invitation = await served.post.services.database.write(codes.invite)
    await asks(slack, "li", f"/join {invitation}", "now a teacher")
    await asks(slack, "li", "/class", "no class yet")
    await slack.press("li", slack.messages[dm_of("li")][-1], "New class")
    await slack.submit("li", "7B <b> & co")
    await hears(slack, "li", "7B <b> & co is ready")
    await slack.mention("li", "bind")
    welcome = await until(lambda: slack.messages["C1"] and slack.messages["C1"][0])
    await slack.press("mei", welcome, "Join the class")
    await hears(slack, "mei", "You have joined")


async def in_thread(slack, thread, words):
    await until(lambda: any(words in text for text in slack.texts_in("C1", thread)))
    return slack.messages["C1"][-1]


@pytest.mark.parametrize("kind", [FakeSlack, SocketSlack])
async def test_work_is_set_in_a_dialog_and_posted_in_the_classes_channel(toolkit, kind):
    async with meno_on(toolkit, kind, enrollment="code") as (served, slack):
        await with_class(served, slack)
        await asks(slack, "li", "/assign", "Send it like this")
        offer = slack.messages[dm_of("li")][-1]
        await slack.press("li", offer, "Set problems")
        await slack.redeliver(await slack.submit("li", None, None, "Bags", f"{TOM}\nAnswer: 27"))
        await hears(slack, "li", "Set: #1 Bags")
        await slack.press("mei", await in_thread(slack, None, TOM), "Open it")
        await hears(slack, "mei", "Not started yet")

        # A dialog gives no rights: its answer is a typed command.
        await slack.press("mei", offer | {"channel": dm_of("mei")}, "Set an essay")
        await slack.submit("mei", None, None, None, "Why we need no homework")
        await hears(slack, "mei", "can do that")
        assert (await asks(slack, "li", "/status", "Silent")).count("have finished") == 1

        slack.errors_to_come["views.open"].append("expired_trigger_id")
        await slack.press("li", offer, "Set problems")
        await until(lambda: slack.texts_in(dm_of("li"))[-1].count("Send it like this"))


async def test_a_correction_in_a_thread_or_from_the_menu_is_about_that_answer(toolkit, model):
    model.always_say("It is in June.")
    async with meno_on(toolkit, FakeSlack, enrollment="code") as (served, slack):
        await with_class(served, slack)
        thread = await slack.mention("mei", f"ask {SHOW}")
        answer = await in_thread(slack, thread, "June")
        await slack.mention("li", "correct", thread_ts=thread)
        await in_thread(slack, thread, "Question:")
        await slack.mention("li", "correct On 12 March.", thread_ts=thread)
        assert SHOW in (await in_thread(slack, thread, "C1"))["text"]

        await slack.use_shortcut("li", answer, "correct")
        await slack.submit("li", "On 19 March.")
        assert SHOW in (await in_thread(slack, thread, "C2"))["text"]
        await asks(slack, "mei", f"/ask {SHOW}", "19 March")

        slack.errors_to_come["conversations.replies"].append("ratelimited")
        await slack.mention("mei", "help", thread_ts=thread)
        await in_thread(slack, thread, "@Meno reset")


async def test_a_pupils_question_is_answered_in_its_thread_or_its_dialog(toolkit):
    async with meno_on(toolkit, FakeSlack, enrollment="code") as (served, slack):
        await with_class(served, slack)
        await slack.send("mei", "/teacher May I use a ruler?")
        await hears(slack, "li", "ruler")
        notice = slack.messages[dm_of("li")][-1]
        for words in ("Yes, you may.", "Bring a pencil too."):
            await slack.send("li", words, thread_ts=notice["ts"], parent_user_id=MENO)
            await hears(slack, "mei", words)
        await slack.press("li", notice, "Reply")
        await slack.submit("li", "1 < 2 & *so* on")
        await hears(slack, "mei", "1 < 2 & *so* on")


def test_a_form_too_long_for_a_button_loses_its_opening_words_and_never_part_of_them():
    def opening_words(initial):
        button = Button("Edit", "/quiz edit", (Blank("Question", initial=initial),))
        return dialogs.unpacked(dialogs.packed(button)).form[0].initial

    assert [opening_words("问" * count) for count in (1500, 2500)] == ["问" * 1500, ""]
