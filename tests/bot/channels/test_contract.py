"""The same conversations on every platform, through its real SDK and a fake with its limits."""

import re
from contextlib import ExitStack

import pytest

from bot.school import codes
from tests.bot.channels.drivers import DRIVERS, ONE_A_PLATFORM, SENDERS
from tests.fakes.process import meno_serving
from tests.fakes.server import until

pytestmark = pytest.mark.usefixtures("parrot")


def on_each(kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.__name__)


@pytest.fixture
def platform(kind, port, speed, monkeypatch):
    monkeypatch.setattr("bot.channels.wechat.passive.WINDOW_SECONDS", 1)
    with kind(f"http://127.0.0.1:{port}", speed) as driver:
        yield driver
    assert driver.refused == []


async def replies(platform, user, count=1):
    async def enough():
        return len(got := await platform.received(user)) >= count and got

    return await until(enough)


async def heard(platform, user, words):
    """Waits for a message that holds these words, and returns all that she has been sent."""

    async def arrived():
        got = await platform.received(user)
        return any(words in text for text in got) and got

    return await until(arrived)


async def paragraphs(platform, user, words):
    """As `heard`, however the platform has packed the replies into messages."""
    return "\n\n".join(await heard(platform, user, words)).split("\n\n")


async def asks(platform, user, text):
    before = len(await platform.received(user))
    await platform.send(user, text)
    return (await replies(platform, user, before + 1))[-1]


@on_each(DRIVERS)
async def test_a_teacher_makes_a_class_and_a_pupil_joins_it(platform, serve, model):
    async with serve(platform, MENO_ENROLLMENT="code") as meno:
        invitation = await meno.post.services.database.write(codes.invite, safeguarding=False)
        # On WeChat, Meno speaks Chinese until she writes in English.
        welcome = await asks(platform, "li", f"/join {invitation}")
        assert "now a teacher" in welcome or "你现在是老师了" in welcome
        made = await asks(platform, "li", "/class new 7B")
        code = re.search(r"join ([A-Z0-9-]{19})", made)[1]

        assert "ask your teacher" in await asks(platform, "mei", "What is a cell?")
        assert not model.requests
        assert "joined 7B" in await asks(platform, "mei", f"/join {code}")
        assert await asks(platform, "mei", "What is a cell?") == "Re: What is a cell?"
        assert "转给" in await asks(platform, "mei", "/问老师 什么是细胞？")
        # A passive account can tell her only when she next writes.
        await platform.send("li", "/class")
        await heard(platform, "li", "什么是细胞？")


@on_each(DRIVERS)
async def test_each_message_is_answered_once_and_in_order(platform, serve, model):
    async with serve(platform):
        for number in range(3):
            for user in ("mei", "bo"):
                await platform.redeliver(await platform.send(user, f"{user} {number}"))

        for user in ("mei", "bo"):
            await platform.send(user, "last")
            expected = [*(f"Re: {user} {number}" for number in range(3)), "Re: last"]
            assert await paragraphs(platform, user, "last") == expected
    assert len(model.requests) == 8


@on_each(SENDERS)
async def test_text_stays_text_and_maths_is_readable(platform, serve, model):
    words = r"a_b_c *x* **y** `z` <!channel> <b> &amp; ]]> [a](b) $5 $x$ \(1\) 2*3*4 😀"
    async with serve(platform):
        assert await asks(platform, "mei", words) == f"Re: {words}"

        model.will_say([r"**Well done**: \(\boxed{\frac{3}{4}}\) of $x^2$ costs $5, not $10."])
        assert await asks(platform, "mei", "So?") == "Well done: 3/4 of x² costs $5, not $10."


@on_each(SENDERS)
async def test_a_long_reply_arrives_whole_in_valid_parts(platform, serve, model):
    code = "\n".join(f"if a_{n} < b & c: go({n})" for n in range(90))
    bold = "很长的一句话😀" * 90
    prose = "Then we check it once more. " * 70
    model.will_say([f"```python\n{code}\n```\n**{bold}** {prose}The end"])
    async with serve(platform):
        await platform.send("mei", "Show me")
        parts = await heard(platform, "mei", "The end")

    assert "".join("".join(parts).split()) == "".join(f"{code}{bold}{prose}The end".split())


@on_each(SENDERS)
async def test_a_streamed_reply_ends_as_one_message(platform, serve, model):
    model.will_say(["One. ", "Two. ", "Three. ", "Done."])
    model.piece_delay = 0.12
    async with serve(platform):
        await platform.send("mei", "Count")
        await heard(platform, "mei", "Done.")
        model.piece_delay = 0
        await platform.send("mei", "next")

        assert await paragraphs(platform, "mei", "next") == ["One. Two. Three. Done.", "Re: next"]


@on_each(ONE_A_PLATFORM)
async def test_a_flood_wait_loses_nothing(platform, serve):
    async with serve(platform):
        platform.throttle(1)
        await platform.send("mei", "one")
        await platform.send("mei", "two")

        assert await paragraphs(platform, "mei", "two") == ["Re: one", "Re: two"]


@on_each(DRIVERS)
async def test_a_restart_answers_what_was_in_flight_and_what_came_meanwhile(platform, serve, model):
    model.hold()
    async with serve(platform):
        first = await platform.send("mei", "one")
        await model.until_asked()
    model.release()
    await platform.send("mei", "two")

    async with serve(platform):
        await platform.redeliver(first)
        await platform.send("mei", "three")

        assert await paragraphs(platform, "mei", "three") == ["Re: one", "Re: two", "Re: three"]


@on_each([kind for kind in SENDERS if kind.carries_files])
async def test_files_go_both_ways(platform, serve):
    async with serve(platform):
        await platform.send("mei", "Read this", file=("作文.txt", "我的暑假".encode()))
        assert await replies(platform, "mei") == ["Re: Read this\n\n我的暑假"]

        await platform.send("mei", "/export")
        ((name, content),) = await until(lambda: platform.files_received("mei"))
        assert name == "meno-export.txt"
        assert "我的暑假" in content.decode()


async def test_meno_serve_needs_only_its_settings_and_logs_no_secret(port, model, tmp_path):
    log = tmp_path / "log"
    env = {"MENO_PORT": str(port), "MENO_MODEL_URL": model.url, "MENO_ENROLLMENT": "open"}
    with ExitStack() as stack:
        doors = [stack.enter_context(kind(f"http://127.0.0.1:{port}")) for kind in ONE_A_PLATFORM]
        env |= {name: value for door in doors for name, value in door.env.items()}
        async with meno_serving(env, log) as meno:
            for door in doors:
                await door.send("mei", "/socratic Zanzibar has 3 bags of 9 apples. How many?")
                await replies(door, "mei")

    assert meno.returncode == 0
    assert not [refusal for door in doors for refusal in door.refused]
    secrets = [value for name, value in env.items() if re.search("TOKEN|SECRET|KEY", name)]
    assert not [each for each in [*secrets, "Zanzibar", "Traceback"] if each in log.read_text()]
