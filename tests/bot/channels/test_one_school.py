"""One school behind three doors, with the real skills."""

import asyncio
import re

import pytest

from bot.school import codes
from tests.fakes.essays import STRONG, STRONG_ZH
from tests.fakes.platforms import asks, hears, meno_on
from tests.fakes.slack import FakeSlack, SocketSlack
from tests.fakes.telegram import TelegramByPolling
from tests.fakes.wechat import FakeWeChat, SafeWeChat

pytestmark = pytest.mark.usefixtures("speed")


async def test_a_class_made_in_slack_is_taught_on_telegram_and_wechat(toolkit):
    doors = (FakeSlack, TelegramByPolling, SafeWeChat)
    async with meno_on(toolkit, *doors, enrollment="code") as (served, slack, telegram, wechat):
        invitation = await served.post.services.database.write(codes.invite, safeguarding=False)
        await asks(slack, "li", f"/join {invitation}", "now a teacher")
        made = await asks(slack, "li", "/class new 7B", "7B is ready")
        join = re.search(r"^/join \S+", made, re.MULTILINE)[0]

        await asks(telegram, "tom", join, "joined 7B")
        await asks(telegram, "tom", "/name Tom", "Tom")
        assert "17" not in await asks(telegram, "tom", "/socratic Solve 3x + 5 = 56", r"\?")
        await asks(telegram, "tom", "x = 17", "That's right")
        assert quotes(STRONG, await asks(telegram, "tom", f"/essay {STRONG}", "Estimated score"))

        await asks(wechat, "mei", join, "你已加入7B")
        await asks(wechat, "mei", "/名字 陈梅", "陈梅")
        assert "11" not in await asks(wechat, "mei", "/socratic 解方程 2y - 4 = 18", "？")
        await asks(wechat, "mei", "y = 11", "答对了")
        assert quotes(STRONG_ZH, await asks(wechat, "mei", f"/essay {STRONG_ZH}", "估计得分"))

        roster = await asks(slack, "li", "/class", "2 pupils")
        assert "Tom (telegram)" in roster and "陈梅 (wechat)" in roster


def quotes(essay, feedback):
    return any(essay[start : start + 15] in feedback for start in range(len(essay) - 15))


async def test_messages_are_acknowledged_while_the_model_has_answered_none(toolkit, model, parrot):
    pupils = [f"pupil{number}" for number in range(10)]
    model.hold()
    async with meno_on(toolkit, SocketSlack, FakeWeChat) as (_, *platforms):
        for platform in platforms:
            await asks(platform, "li", "/reset", ".")
            for pupil in pupils:
                await platform.redeliver(await platform.send(pupil, f"I am {pupil}"))
            await platform.settled()
            assert len(platform.ack_seconds) >= 1 + 2 * len(pupils)
            assert not any([await platform.received(pupil) for pupil in pupils])

        model.release()
        for platform in platforms:
            chats = await asyncio.gather(*(hears(platform, pupil, "Re: ") for pupil in pupils))
            assert chats == [f"Re: I am {pupil}" for pupil in pupils]
    assert len(model.requests) == 2 * len(pupils)
