"""Slack and WeChat under load, with a model that takes 40 seconds over every reply.

    python -m benchmarks.slow_model [--pupils 100] [--seconds 40] [--postgres URL]

That many pupils write on each platform within five seconds, and one message in five is delivered
twice. Slack waits 3 seconds for its acknowledgement, and WeChat 5.
"""

import argparse
import asyncio
import re
import statistics
import tempfile
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

from tests.fakes.model_server import ScriptedModel
from tests.fakes.postgres import fresh_database
from tests.fakes.process import free_port, meno_serving
from tests.fakes.server import until
from tests.fakes.slack import FakeSlack, SocketSlack
from tests.fakes.wechat import FakeWeChat, SafeWeChat

ARRIVAL_SECONDS = 5
ROUNDS = (
    {"Slack, HTTP": FakeSlack, "WeChat, pushed": FakeWeChat},
    {"Slack, Socket Mode": SocketSlack, "WeChat, passive, safe mode": SafeWeChat},
)
TAG = re.compile(r"quark\d+")


async def crowd(platform, pupils: int) -> None:
    await platform.send("first", "/start")
    await until(lambda: platform.received("first"))
    platform.ack_seconds.clear()
    for number in range(pupils):
        sent = await platform.send(f"pupil{number}", f"/ask What is a quark{number}?")
        if number % 5 == 0:
            await platform.redeliver(sent)
        await asyncio.sleep(ARRIVAL_SECONDS / pupils)


async def replies(platform, pupils: int) -> Counter[str]:
    """How many pupils have no answer, their own once, or anything else."""
    tally = Counter[str]()
    for number in range(pupils):
        tags = TAG.findall(" ".join(await platform.received(f"pupil{number}")))
        tally["once" if tags == [f"quark{number}"] else "wrong" if tags else "missing"] += 1
    return tally


async def run(kinds: dict, pupils: int, seconds: float, folder: Path, database_url: str) -> None:
    port = free_port()
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel())
        model.always_say(lambda asked: f"A {TAG.findall(asked.prompt)[-1]} is a small particle.")
        model.delay = seconds
        platforms = [
            stack.enter_context(kind(f"http://127.0.0.1:{port}")) for kind in kinds.values()
        ]
        env = {name: value for each in platforms for name, value in each.env.items()} | {
            "MENO_HOME": str(folder),
            "MENO_DATABASE_URL": database_url,
            "MENO_MODEL_URL": model.url,
            "MENO_MODEL_SLOTS": str(2 * pupils),
            "MENO_WEB_SEARCH": "off",
            "MENO_ENROLLMENT": "open",
            "MENO_PORT": str(port),
        }

        async def all_answered() -> bool:
            await asyncio.sleep(2)
            return not any([(await replies(each, pupils))["missing"] for each in platforms])

        async with meno_serving(env, folder / "log"):
            await asyncio.gather(*(crowd(each, pupils) for each in platforms))
            with suppress(TimeoutError):
                await until(all_answered, seconds=3 * seconds + 60)
            # Time for a second copy to arrive, if one is coming.
            await asyncio.sleep(3)
        for name, platform in zip(kinds, platforms, strict=True):
            acks, tally = platform.ack_seconds, await replies(platform, pupils)
            print(
                f"{name}: {len(acks)} acknowledged, median {statistics.median(acks):.2f} s, "
                f"slowest {max(acks):.2f} s, {platform.unanswered} too late; "
                f"{tally['once']} of {pupils} answered once, {len(platform.refused)} calls refused"
            )
        print(f"{len(model.requests)} model calls for {len(platforms) * pupils} questions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=100, help="on each platform")
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--postgres", metavar="URL", help="a server on which to make a database")
    options = parser.parse_args()
    for kinds in ROUNDS:
        database = fresh_database(options.postgres) if options.postgres else nullcontext("")
        with tempfile.TemporaryDirectory() as folder, database as url:
            asyncio.run(run(kinds, options.pupils, options.seconds, Path(folder), url))


if __name__ == "__main__":
    main()
