import time

import httpx
import pytest

from bot.channels.calling import NotFetched
from bot.channels.wechat import WeChat
from bot.delivery.post import Post
from bot.messages import Attachment
from bot.services import Services
from model.errors import MenoError
from tests.fakes.platforms import hears, meno_on, settings_for, stored
from tests.fakes.server import until
from tests.fakes.wechat import (
    FakeWeChat,
    PassiveWeChat,
    SafeWeChat,
    encrypt,
    message,
    sign,
    signed_query,
    xml_of,
)

pytestmark = pytest.mark.usefixtures("parrot")

HELLO = message("mei", "Hello there")
LAUGHS = b'<!DOCTYPE x [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><xml><Content>&b;</Content></xml>'


async def test_bad_requests_are_refused_and_change_nothing(toolkit, model):
    async with meno_on(toolkit, FakeWeChat) as (served, _), httpx.AsyncClient() as http:
        url, now = f"{served.url}/wechat", int(time.time())
        old = {"timestamp": "1", "nonce": "2", "signature": sign("1", "2"), "echostr": "<b>hi"}
        greeted = await http.get(url, params=old)
        assert (greeted.text, greeted.headers["content-type"][:10]) == ("<b>hi", "text/plain")
        assert (await http.get(url, params=old | {"nonce": "3"})).status_code == 403

        for status, query, body in [
            (403, {}, HELLO),
            (403, signed_query() | {"signature": "0" * 40}, HELLO),
            (403, signed_query() | {"signature": "签名"}, HELLO),
            (403, signed_query(timestamp=now - 400), HELLO),
            (403, signed_query(timestamp=now + 400), HELLO),
            (413, signed_query(), message("mei", "a" * 300_000)),
            (400, signed_query(), b""),
            (400, signed_query(), HELLO[:-9]),
            (400, signed_query(), b"\xff\xfe" + HELLO),
            (400, signed_query(), LAUGHS),
            (400, signed_query(), xml_of(MsgType="text", Content="Who am I?")),
            (400, signed_query(), message("a:b", "An id that could pass for another's chat")),
        ]:
            assert (await http.post(url, params=query, content=body)).status_code == status
        assert await stored(served) == {} and not model.requests


async def test_a_plain_signature_is_good_for_one_body_only(toolkit):
    async with meno_on(toolkit, PassiveWeChat) as (served, _), httpx.AsyncClient() as http:
        url, query = f"{served.url}/wechat", signed_query()
        assert "Re: Hello there" in (await http.post(url, params=query, content=HELLO)).text
        before = await stored(served)
        forged = await http.post(url, params=query, content=message("mei", "/export"))
        assert forged.status_code == 403 and await stored(served) == before
        assert (await http.post(url, params=query, content=HELLO)).status_code == 200


async def test_safe_mode_takes_only_what_was_encrypted_for_this_account(toolkit):
    async with meno_on(toolkit, SafeWeChat) as (served, wechat), httpx.AsyncClient() as http:
        ours, other, theirs = encrypt(HELLO), encrypt(HELLO), encrypt(HELLO, "wx-other")
        for query, body in [
            (signed_query(), HELLO),
            (signed_query(ours), HELLO),
            (signed_query(ours), xml_of(Encrypt=other)),
            (signed_query(theirs), xml_of(Encrypt=theirs)),
            (signed_query("AAAA"), xml_of(Encrypt="AAAA")),
            (signed_query(ours, timestamp=1), xml_of(Encrypt=ours)),
        ]:
            answer = await http.post(f"{served.url}/wechat", params=query, content=body)
            assert answer.status_code == 403
        assert await stored(served) == {}

        # In the compatible mode the plain copy is not signed, so it is not read.
        both = message("mei", "Unsigned words", Encrypt=ours)
        answer = await http.post(f"{served.url}/wechat", params=signed_query(ours), content=both)
        assert wechat.unwrap("mei", answer.content) == "Re: Hello there"


async def test_every_kind_of_message_gets_its_answer(toolkit):
    async with meno_on(toolkit, FakeWeChat) as (_, wechat):
        followed = await wechat.send("mei", MsgType="event", Event="subscribe")
        await wechat.redeliver(followed)
        await hears(wechat, "mei", "我是学校的 AI 辅导老师")
        await wechat.send("mei", MsgType="event", Event="unsubscribe")
        await wechat.send("mei", MsgType="event", Event="CLICK", EventKey="/reset")
        await hears(wechat, "mei", "重新开始")
        await wechat.send("mei", MsgType="voice", MediaId="1", Recognition="什么是质数？")
        await hears(wechat, "mei", "Re: 什么是质数？")
        assert len(wechat.shown["mei"]) == 3

        await wechat.send("bo", MsgType="video", MediaId="2")
        await wechat.send("bo", MsgType="voice", MediaId="3")
        await wechat.send("bo", "【收到不支持的消息类型，暂无法显示】")
        await until(lambda: len(wechat.shown["bo"]) == 3)
        assert all("请发送文字" in text for text in wechat.shown["bo"])


@pytest.mark.parametrize("kind", [FakeWeChat, PassiveWeChat])
async def test_a_photo_is_fetched_and_read(toolkit, monkeypatch, kind):
    async def read(name, data, max_characters):
        return data.decode()

    monkeypatch.setattr("bot.delivery.reading.read_text_in_background", read)
    async with meno_on(toolkit, kind) as (_, wechat):
        await wechat.send("mei", file=("page.jpg", b"My written page"))
        await hears(wechat, "mei", "Re: My written page")
        assert ("media/get" in wechat.calls) == wechat.has_secret


def channel_for(database, toolkit, fake, **changes):
    return WeChat(Post(Services(settings_for(fake, **changes), database, toolkit)))


async def test_a_photo_is_never_fetched_from_another_host(database, toolkit):
    with PassiveWeChat("") as wechat, PassiveWeChat("") as other:
        channel = channel_for(database, toolkit, wechat)
        async with channel.running():
            with pytest.raises(NotFetched):
                await channel.download(
                    Attachment(name="p", reference=f'["", "{other.url}/photos/1"]')
                )
        assert other.calls == []


async def test_doctor_says_how_replies_will_go_or_what_to_mend(database, toolkit):
    with FakeWeChat("") as wechat:

        def check(**changes):
            return channel_for(database, toolkit, wechat, **changes).check()

        assert "pushed replies" in await check()
        assert "passive" in await check(wechat_app_secret=None)
        with pytest.raises(MenoError, match=r"40125.*MENO_WECHAT_APP_SECRET"):
            await check(wechat_app_secret="wrong")
        with pytest.raises(MenoError, match="MENO_WECHAT_AES_KEY"):
            await check(wechat_aes_key="short")
        wechat.may_push = False
        assert "only verified accounts" in await check()
        wechat.is_down = True
        with pytest.raises(MenoError, match="Cannot reach WeChat"):
            await check()
