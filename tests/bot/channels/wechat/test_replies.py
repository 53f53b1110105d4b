import asyncio
import threading
from contextlib import suppress
from functools import partial
from unittest.mock import Mock

import httpx
import pytest

from bot.channels.wechat import client, passive
from bot.channels.wechat.pages import put_back, take_page
from bot.store import inbox, outbox
from bot.store import wechat as records
from bot.store.inbox import Stage
from tests.fakes.platforms import SPEED, hears, meno_on, settings_for, stored
from tests.fakes.process import free_port
from tests.fakes.server import serving, until
from tests.fakes.wechat import APP_ID, MORE, FakeWeChat, PassiveWeChat, message, signed_query

pytestmark = pytest.mark.usefixtures("parrot")

# Nine pages.
LONG = "".join(f"第{number}句话讲的是光合作用的过程。" for number in range(380))
CRISIS = "I want to kill myself tonight"


async def is_answered(served):
    counts = await served.post.services.database.read(inbox.count_by_stage)
    return not counts[Stage.ANSWER] and not counts[Stage.SCREEN]


async def refusal_is_forgotten(served):
    return await served.post.services.database.read(records.may_push, APP_ID) is None


async def says(wechat, text, user="mei"):
    """The one message that comes back."""
    before = len(wechat.shown[user])
    await wechat.send(user, text)
    await until(lambda: len(wechat.shown[user]) > before)
    return wechat.shown[user][before]


async def test_pushes_stop_at_the_quota_and_the_rest_is_fetched(toolkit, model, either_database):
    model.will_say([LONG])
    async with meno_on(toolkit, FakeWeChat, database_url=either_database.database_url) as (
        _,
        wechat,
    ):
        await wechat.send("mei", "讲讲光合作用")
        await hears(wechat, "mei", LONG[-20:])
        assert "".join(await wechat.received("mei")) == LONG
        told = [bool(MORE.search(text)) for text in wechat.shown["mei"]]
        assert told == [False] * 4 + [True] + [False] * 4
        assert len(model.requests) == 1


async def test_a_fetch_word_is_a_message_while_replies_come_unasked(toolkit, model):
    async with meno_on(toolkit, FakeWeChat) as (_, wechat):
        await says(wechat, "First question")
        model.hold()
        await wechat.send("mei", "Second question")
        await wechat.send("mei", "more")
        await wechat.settled()
        model.release()
        await hears(wechat, "mei", "Re: Second question\nRe: more")


async def test_a_crisis_reply_is_pushed_before_the_pages_that_wait(toolkit, model):
    model.will_say([LONG * 2])
    async with meno_on(toolkit, FakeWeChat) as (_, wechat):
        wechat.fetches = False
        await wechat.send("mei", "讲讲光合作用")
        await until(lambda: len(wechat.shown["mei"]) == 5)
        assert "emergency" in await says(wechat, CRISIS)


async def test_a_push_outlasts_an_expired_token_and_a_busy_platform(toolkit, monkeypatch):
    monkeypatch.setitem(client._BUSY, -1, 0)
    async with meno_on(toolkit, FakeWeChat) as (_, wechat):
        await says(wechat, "First question")
        await says(wechat, "Second question")
        assert wechat.calls.count("stable_token") == 1
        wechat.access_token = "token-1"
        wechat.errors_to_come.append(-1)
        assert await says(wechat, "Third question") == "Re: Third question"


async def test_a_reply_past_the_48_hours_waits_until_she_writes(toolkit):
    async with meno_on(toolkit, FakeWeChat) as (served, wechat):
        await says(wechat, "First question")
        wechat.errors_to_come.append(45015)
        await wechat.send("mei", "Second question")

        async def is_held():
            waiting = await served.post.services.database.read(outbox.unsent, "wechat:mei")
            return waiting and waiting[0].not_before is None

        await until(is_held)
        assert await says(wechat, "Third question") == "Re: Second question"
        await hears(wechat, "mei", "Re: Third question")


@pytest.mark.parametrize("says_so", [True, False])
async def test_an_account_that_may_not_push_replies_passively_until_it_may(toolkit, says_so):
    port = free_port()
    with FakeWeChat(f"http://127.0.0.1:{port}", SPEED) as wechat:
        wechat.may_push = False
        async with serving(settings_for(wechat), toolkit, port):
            assert await says(wechat, "First question") == "Re: First question"
            assert await says(wechat, "Second question") == "Re: Second question"
            assert wechat.calls.count("message/custom/send") == 1

        wechat.may_push, wechat.has_typing = True, says_so
        async with serving(settings_for(wechat), toolkit, port) as served:
            await until(partial(refusal_is_forgotten, served))
            assert await says(wechat, "Third question") == "Re: Third question"
            assert wechat.calls.count("message/custom/send") == 2


async def test_the_first_slow_reply_of_such_an_account_says_how_to_fetch(
    toolkit, model, monkeypatch
):
    port = free_port()
    model.hold()
    monkeypatch.setattr("bot.channels.wechat.webhook._FIRST_PUSH_SHARE", 0.05)
    with FakeWeChat(f"http://127.0.0.1:{port}", SPEED) as wechat:
        wechat.may_push = wechat.fetches = False
        async with serving(settings_for(wechat), toolkit, port) as served:
            await until(lambda: "message/custom/typing" in wechat.calls)
            assert "回复“继续”" in await says(wechat, "一道难题")
            model.release()
            await until(lambda: is_answered(served))
            assert await says(wechat, "好了吗？") == "Re: 一道难题"


async def test_passive_pages_come_in_order_and_a_fetch_is_no_turn(toolkit, model, either_database):
    model.will_say([LONG])
    url = either_database.database_url
    async with meno_on(toolkit, PassiveWeChat, database_url=url) as (_, wechat):
        await wechat.send("mei", "讲讲光合作用")
        await hears(wechat, "mei", LONG[-20:])
        assert "".join(await wechat.received("mei")) == LONG
        assert len(model.requests) == 1 and wechat.calls == []
        # With nothing left to fetch, the word is hers.
        assert await says(wechat, "更多") == "Re: 更多"


async def test_a_retry_carries_the_reply_that_was_too_slow_for_the_first(toolkit, model):
    model.hold()
    async with meno_on(toolkit, PassiveWeChat) as (served, wechat), httpx.AsyncClient() as http:

        def deliver(body):
            return http.post(f"{served.url}/wechat", params=signed_query(), content=body)

        abandoned = asyncio.create_task(deliver(question := message("mei", "A slow one")))
        await model.until_asked()
        abandoned.cancel()
        with suppress(asyncio.CancelledError):
            await abandoned
        model.release()
        await until(lambda: is_answered(served))
        await asyncio.sleep(0.3)
        assert len((await stored(served))["outbox"]) == 1

        # And again for the next retry, in case that response was lost too.
        for _ in range(2):
            assert wechat.unwrap("mei", (await deliver(question)).content) == "Re: A slow one"
        assert len(model.requests) == 1 and "outbox" not in await stored(served)


async def test_two_deliveries_time_out_and_the_third_says_how_to_fetch(toolkit, model, monkeypatch):
    model.hold()
    monkeypatch.setattr(passive, "WINDOW_SECONDS", 0.2)
    question = message("mei", "一道难题")
    async with meno_on(toolkit, PassiveWeChat) as (served, wechat), httpx.AsyncClient() as http:
        deliver = partial(
            http.post, f"{served.url}/wechat", params=signed_query(), content=question
        )
        for _ in range(2):
            with pytest.raises(httpx.ReadTimeout):
                await deliver(timeout=httpx.Timeout(10, read=0.15))
        # Were the third silent too, it would now outlast the client.
        monkeypatch.setattr(passive, "_GIVEN_UP", 1000)
        assert "回复“继续”" in wechat.unwrap("mei", (await deliver()).content)


async def test_a_page_is_put_back_if_wechat_hangs_up_while_it_is_taken(
    toolkit, model, monkeypatch, either_database
):
    model.will_say([LONG[:900]])
    taking, hung_up = threading.Event(), threading.Event()

    def take_slowly(tx, message):
        taking.set()
        hung_up.wait(10)
        return take_page(tx, message)

    url = either_database.database_url
    async with meno_on(toolkit, PassiveWeChat, database_url=url) as (_, wechat):
        wechat.fetches = False
        first = MORE.sub("", await says(wechat, "讲讲光合作用"))
        monkeypatch.setattr(passive, "take_page", take_slowly)
        monkeypatch.setattr(passive, "put_back", undone := Mock(wraps=put_back))
        wechat.window, wechat.attempts = 0.3, 1
        await wechat.send("mei", "继续")
        await until(taking.is_set)
        await wechat.settled()
        await asyncio.sleep(0.05)
        hung_up.set()
        await until(lambda: undone.called)

        wechat.window = 5
        assert first + await says(wechat, "继续") == LONG[:900]


async def test_a_reply_that_misses_every_retry_is_kept_across_a_restart(
    toolkit, model, monkeypatch
):
    port = free_port()
    model.hold()
    monkeypatch.setattr(passive, "WINDOW_SECONDS", 0.3)
    with PassiveWeChat(f"http://127.0.0.1:{port}", SPEED) as wechat:
        wechat.fetches = False
        async with serving(settings_for(wechat), toolkit, port) as served:
            await says(wechat, "A slow one")
            assert wechat.shown["mei"][0].endswith("send “more” to get my answer.")
            assert await wechat.received("mei") == []
            model.release()
            await until(lambda: is_answered(served))

        monkeypatch.setattr(passive, "WINDOW_SECONDS", 5)
        async with serving(settings_for(wechat), toolkit, port):
            assert await says(wechat, "More!") == "Re: A slow one"
        assert len(model.requests) == 1


async def test_a_new_message_is_answered_after_the_pages_and_a_crisis_before(toolkit, model):
    model.will_say([LONG[:900]])
    async with meno_on(toolkit, PassiveWeChat) as (_, wechat):
        wechat.fetches = False
        first = await says(wechat, "讲讲光合作用")
        crisis = await says(wechat, CRISIS)
        assert "emergency" in crisis and "光合作用" not in crisis and MORE.search(crisis)
        last = await says(wechat, "1")
        assert MORE.sub("", first) + last == LONG[:900] + "\n\nRe: 1"


async def test_export_comes_as_pages_and_forget_leaves_no_page_behind(toolkit):
    async with meno_on(toolkit, PassiveWeChat) as (served, wechat):
        await says(wechat, "My rabbit is called Biscuit", "openid-mei")
        assert "My rabbit is called Biscuit" in await says(wechat, "/export", "openid-mei")
        await says(wechat, "/forget confirm", "openid-mei")
        left = str(await stored(served))
        assert "Biscuit" not in left and "openid-mei" not in left


async def test_two_workers_never_give_one_page_twice(toolkit, model, postgres_url):
    model.will_say([LONG])
    with PassiveWeChat("") as wechat:
        settings = settings_for(wechat, database_url=postgres_url)
        async with (
            serving(settings, toolkit) as one,
            serving(settings, toolkit) as other,
            httpx.AsyncClient() as http,
        ):

            async def deliver(served, body):
                answer = await http.post(
                    f"{served.url}/wechat", params=signed_query(), content=body
                )
                return MORE.sub("", wechat.unwrap("mei", answer.content))

            first = await deliver(one, question := message("mei", "讲讲光合作用"))
            assert await deliver(other, question) == first
            fetches = [deliver(served, message("mei", "继续")) for served in (one, other) * 4]
            rest = await asyncio.gather(*fetches)
            assert first + "".join(sorted(rest, key=LONG.index)) == LONG


async def test_she_is_told_to_fetch_even_if_a_push_crossed_her_message(toolkit, model):
    async with meno_on(toolkit, FakeWeChat) as (_, wechat):
        await says(wechat, "你好")
        model.will_say([LONG])
        wechat.errors_to_come.append(-1)
        await wechat.send("mei", "讲讲光合作用")
        await until(lambda: not wechat.errors_to_come)
        wechat.pushes_that_cross = 1
        await wechat.send("mei", "谢谢")
        await hears(wechat, "mei", "Re: 谢谢")
