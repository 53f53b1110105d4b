"""Telegram when the network, the disk, the token or the request is wrong."""

import asyncio
import traceback
from itertools import count

import httpx
import pytest

from bot.channels.channel import MaybeSent, TryLater, Undeliverable
from bot.channels.telegram import Telegram, api, transport
from bot.channels.telegram.parts import parts_of
from bot.channels.telegram.sender import Sender
from bot.delivery.post import Post
from bot.messages import Address, File, Reply
from bot.services import Services
from bot.settings import Settings
from bot.store import inbox
from bot.store.database import StoreError
from model.errors import MenoError
from tests.fakes.server import until
from tests.fakes.telegram import CUT, LATE, TOKEN, Refusal, TelegramByPolling, flood

pytestmark = pytest.mark.usefixtures("parrot")
MEI = Address(channel="telegram", chat="101")
(HELLO,) = parts_of(Reply(text="**Hello**"))


@pytest.fixture
def telegram(speed):
    with TelegramByPolling(speed=speed) as fake:
        yield fake


@pytest.fixture
async def sender(telegram):
    bot = api.make_bot(TOKEN, telegram.env["MENO_TELEGRAM_API_URL"])
    yield Sender(bot)
    await bot.request.shutdown()


@pytest.fixture
def doctor(telegram, database, toolkit, monkeypatch):
    def check(**changes):
        for name, value in (telegram.env | changes).items():
            monkeypatch.setenv(name, value)
        return Telegram(Post(Services(Settings(), database, toolkit))).check()

    return check


@pytest.fixture
def full_disk(monkeypatch):
    """The next two messages cannot be stored."""
    tries, add = count(), inbox.add

    def add_later(*arguments):
        if next(tries) < 2:
            raise StoreError("The disk is full.")
        return add(*arguments)

    monkeypatch.setattr(inbox, "add", add_later)


async def answered(telegram, *texts):
    await until(lambda: len(telegram.chats[telegram.ids["mei"]]) >= len(texts))
    return await telegram.received("mei") == [f"Re: {text}" for text in texts]


@pytest.mark.parametrize("way", ["polling", "webhook"])
async def test_nothing_is_confirmed_until_it_is_stored(telegram, serve, port, full_disk, way):
    hook = {"MENO_TELEGRAM_WEBHOOK_URL": f"http://127.0.0.1:{port}"} if way == "webhook" else {}
    async with serve(telegram, **hook):
        telegram.writes("mei", "one")
        assert await answered(telegram, "one")
        await until(lambda: not telegram.unconfirmed)


async def test_polling_outlasts_a_webhook_a_rival_and_bad_updates(telegram, serve, port):
    telegram.webhook = {"url": f"http://127.0.0.1:{port}/old", "secret_token": "old"}
    telegram.failures["getUpdates"] += [None, Refusal(409, "Conflict: terminated by other"), None]
    telegram.writes("mei", "one")
    telegram.deliver({"update_id": next(telegram.update_ids), "message": {"text": "no chat"}})
    telegram.writes("mei", ["not", "text"])
    telegram.deliver({"update_id": next(telegram.update_ids), "news_of_a_later_api": {}})
    telegram.writes("mei", "t\ud800w\x00o")
    async with serve(telegram):
        assert await answered(telegram, "one", "two")
        await until(lambda: not telegram.unconfirmed)


async def test_update_ids_may_start_again(telegram, serve):
    async with serve(telegram):
        telegram.writes("mei", "one")
        assert await answered(telegram, "one")
        await until(lambda: not telegram.unconfirmed)
    telegram.update_ids = count(1000)
    async with serve(telegram):
        telegram.writes("mei", "two")
        assert await answered(telegram, "one", "two")


async def test_it_starts_while_telegram_is_down_and_needs_few_methods(telegram, serve, caplog):
    telegram.missing_methods = {"setMyCommands", "sendChatAction", "deleteWebhook"}
    telegram.go_down()
    async with serve(telegram) as meno, httpx.AsyncClient() as http:
        assert (await http.get(f"{meno.url}/healthz")).is_success
        telegram.come_back()
        telegram.writes("mei", "one")
        assert await answered(telegram, "one")
    assert "cannot be reached" in caplog.text
    assert TOKEN not in caplog.text


async def test_a_wrong_token_stops_the_start(telegram, serve):
    with pytest.raises(MenoError, match="MENO_TELEGRAM_TOKEN") as refusal:
        async with serve(telegram, MENO_TELEGRAM_TOKEN="1:" + "wrong"):
            pass
    assert "1:wrong" not in "".join(traceback.format_exception(refusal.value))


async def test_the_webhook_takes_only_what_telegram_sent(telegram, serve, port, model):
    url = f"http://127.0.0.1:{port}/telegram"
    update = telegram.writes("mei", "forged")
    telegram.unconfirmed.clear()

    async def endless():
        for _ in range(20):
            yield b" " * 100_000

    async with serve(telegram, MENO_TELEGRAM_WEBHOOK_URL=url), httpx.AsyncClient() as http:

        async def status(secret=telegram.webhook["secret_token"], **body):
            headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
            return (await http.post(url, headers=headers, **body)).status_code

        assert [await status(secret, json=update) for secret in (None, "no", b"\xff")] == [403] * 3
        for body in (b"{", b"[]", b"{}", b"\xff", b"[" * 100_000):
            assert await status(content=body) == 400
        assert await status(content=b" " * 1_000_001) == 413
        assert await status(content=endless()) == 413
        telegram.writes("mei", "one")
        assert await answered(telegram, "one")
    assert TOKEN.partition(":")[2] not in telegram.webhook["secret_token"]


@pytest.mark.parametrize(
    ("failure", "meaning"),
    [
        (flood(30), TryLater),
        (Refusal(502, "Bad Gateway"), TryLater),
        (Refusal(401, "Unauthorized"), TryLater),
        (Refusal(403, "Forbidden: bot was blocked by the user"), Undeliverable),
        (CUT, MaybeSent),
    ],
)
async def test_what_a_failed_send_means(telegram, sender, failure, meaning):
    telegram.failures["sendMessage"].append(failure)
    with pytest.raises(meaning):
        await sender.send(MEI, HELLO, None)
    assert len(telegram.calls["sendMessage"]) == 1


async def test_a_send_that_times_out_may_have_arrived(telegram, sender, monkeypatch):
    monkeypatch.setattr(transport, "READ_SECONDS", 0.1)
    telegram.failures["sendMessage"].append(LATE)
    with pytest.raises(MaybeSent):
        await sender.send(MEI, HELLO, None)


async def test_a_file_keeps_its_chinese_name(telegram, sender):
    await sender.send(MEI, File(name="七年级 成绩.csv", content=b"id,score"), None)
    assert telegram.chats[101][0].file == ("七年级 成绩.csv", b"id,score")


async def test_requests_go_through_the_proxy_of_the_environment(telegram, port, monkeypatch):
    monkeypatch.setenv("http_proxy", telegram.env["MENO_TELEGRAM_API_URL"])
    monkeypatch.setenv("no_proxy", "")
    bot = api.make_bot(TOKEN, f"http://127.0.0.1:{port}")
    assert (await bot.get_me()).username == "meno_bot"
    await bot.request.shutdown()


async def test_an_outage_uses_up_no_attempt_and_shows_no_token(telegram, sender):
    telegram.failures.update(sendMessage=[CUT], getMe=[CUT])
    with pytest.raises(TryLater):
        await sender.send(MEI, HELLO, None)
    telegram.go_down()
    with pytest.raises(TryLater) as outage:
        await sender.send(MEI, HELLO, None)
    assert TOKEN not in "".join(traceback.format_exception(outage.value))


async def test_a_reply_gives_up_a_lost_topic_and_refused_styles(telegram, sender):
    telegram.failures["sendMessage"] += [
        Refusal(400, "Bad Request: message thread not found"),
        Refusal(400, "Bad Request: can't parse entities"),
    ]
    await sender.send(MEI.model_copy(update={"thread": "7"}), HELLO, None)
    (sent,) = telegram.chats[101]
    assert (sent.text, sent.topic, sent.entities) == ("Hello", None, [])


@pytest.mark.parametrize("speed", [5])
async def test_a_crowd_keeps_within_the_limits_and_help_goes_ahead_of_it(telegram, sender):
    (urgent,) = parts_of(Reply(text="Call now", urgent=True))

    async def two_replies(chat):
        for _ in range(2):
            await sender.send(Address(channel="telegram", chat=str(chat)), HELLO, None)

    await asyncio.gather(*map(two_replies, range(1, 60)), sender.send(MEI, urgent, None))
    texts = [call["text"] for call in telegram.calls["sendMessage"]]
    assert (len(texts), telegram.floods) == (119, 0)
    assert texts.index("Call now") < 59


async def test_doctor_says_how_to_mend_each_fault(telegram, doctor, port):
    url = f"http://127.0.0.1:{port}/telegram"
    assert await doctor() == "@meno_bot, by polling"
    for token in ("1:wrong", f"{TOKEN} "):
        with pytest.raises(MenoError, match=r"MENO_TELEGRAM_TOKEN.*@BotFather"):
            await doctor(MENO_TELEGRAM_TOKEN=token)

    assert "will register" in await doctor(MENO_TELEGRAM_WEBHOOK_URL=url)
    errors = {"last_error_date": 2**31 - 1, "last_error_message": "Connection refused"}
    telegram.webhook = {"url": url, "secret_token": "x", **errors}
    telegram.writes("mei", "one")
    with pytest.raises(MenoError, match=r"Connection refused.*meno serve"):
        await doctor()

    telegram.go_down()
    with pytest.raises(MenoError, match="cannot be reached"):
        await doctor()
    with pytest.raises(MenoError, match="MENO_TELEGRAM_WEBHOOK_SECRET"):
        await doctor(MENO_TELEGRAM_WEBHOOK_SECRET="no spaces")
