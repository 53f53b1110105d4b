"""SIGKILL at random moments under load, on Telegram, Slack and WeChat at once.

    python -m benchmarks.kills [--kills 50] [--postgres URL]

On PostgreSQL a second worker runs beside the one that is killed and restarted; halfway through
it is killed too, and never returns.
"""

import argparse
import asyncio
import random
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import dataclass
from itertools import count, cycle
from pathlib import Path

from sqlalchemy import select

from bot.settings import Settings
from bot.store.database import Database
from bot.store.tables.delivery import outbox
from bot.store.tables.school import transcript
from tests.fakes.model_server import ScriptedModel
from tests.fakes.postgres import fresh_database
from tests.fakes.process import free_port, meno_serving
from tests.fakes.server import until
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import TelegramByPolling, TelegramByWebhook
from tests.fakes.wechat import FakeWeChat

MESSAGES_PER_SECOND = 15
TAG = re.compile(r"quark\d+")


@dataclass
class Tally:
    sent: int
    unanswered: int
    chats_out_of_order: int
    not_recorded_once: int
    # Replies that had been sent but were still in the outbox at a kill.
    repeats_at_a_kill: int
    other_repeats: int


class Pupils:
    """Each question holds a tag of its own, which the model repeats."""

    def __init__(self, telegram: object, slack: object, wechat: object) -> None:
        # WeChat may reorder what it retries, so a pupil there writes less often.
        chats = [(telegram, 5), (slack, 5), (wechat, 30)]
        self._next = cycle([(each, cycle(range(pupils))) for each, pupils in chats])
        self._tags = count()
        self.asked: dict[tuple[object, str], list[str]] = defaultdict(list)

    async def ask_for(self, seconds: float) -> None:
        for _ in range(round(seconds * MESSAGES_PER_SECOND)):
            platform, pupils = next(self._next)
            user, tag = f"pupil{next(pupils)}", f"quark{next(self._tags)}"
            self.asked[platform, user].append(tag)
            await platform.send(user, f"/ask What is a {tag}?")
            await asyncio.sleep(1 / MESSAGES_PER_SECOND)

    async def answers(self) -> dict[tuple[object, str], list[str]]:
        return {
            (platform, user): TAG.findall(" ".join(await platform.received(user)))
            for platform, user in self.asked
        }

    async def unanswered(self) -> int:
        answers = await self.answers()
        return sum(len(set(tags) - set(answers[chat])) for chat, tags in self.asked.items())


def tags_in(database: Database, column: object) -> Counter[str]:
    with database.reading() as tx:
        return Counter(TAG.findall(" ".join(tx.scalars(select(column)))))


async def run(kills: int, folder: Path, database_url: str | None, seed: int = 0) -> Tally:
    chance, port = random.Random(seed), free_port()
    kinds = (TelegramByWebhook if database_url else TelegramByPolling, FakeSlack, FakeWeChat)
    async with AsyncExitStack() as stack:
        model = stack.enter_context(ScriptedModel())
        model.always_say(lambda asked: f"A {TAG.findall(asked.prompt)[-1]} is a small particle.")
        model.delay = 0.2
        # Each of two workers paces itself alone, so the platforms allow twice the rate.
        platforms = [stack.enter_context(kind(f"http://127.0.0.1:{port}", 2)) for kind in kinds]
        env = {name: value for each in platforms for name, value in each.env.items()} | {
            "MENO_HOME": str(folder),
            "MENO_DATABASE_URL": database_url or "",
            "MENO_MODEL_URL": model.url,
            "MENO_WEB_SEARCH": "off",
            "MENO_ENROLLMENT": "open",
            "MENO_MESSAGES_PER_MINUTE": "1000",
            "MENO_PORT": str(port),
        }
        database = stack.enter_context(
            Database.open(Settings(home=folder, database_url=database_url))
        )
        pupils, log, in_doubt = Pupils(*platforms), folder / "log", Counter[str]()

        async def kill(worker: asyncio.subprocess.Process) -> None:
            worker.kill()
            await worker.wait()
            shown = {tag for tags in (await pupils.answers()).values() for tag in tags}
            in_doubt.update(shown & set(tags_in(database, outbox.c.reply)))

        if database_url:
            other = meno_serving(env | {"MENO_PORT": str(free_port())}, log)
            second = await stack.enter_async_context(other)
        for number in range(kills):
            async with meno_serving(env, log) as worker:
                await pupils.ask_for(chance.uniform(0.2, 1.5))
                await asyncio.sleep(chance.uniform(0, 0.1))
                if database_url and number == kills // 2:
                    await kill(second)
                await kill(worker)
            await pupils.ask_for(0.2)

        async def is_settled() -> bool:
            await asyncio.sleep(0.5)
            return not await pupils.unanswered() and not tags_in(database, outbox.c.reply)

        async with meno_serving(env, log):
            with suppress(TimeoutError):
                await until(is_settled, seconds=180)
        return await tally(pupils, tags_in(database, transcript.c.said), in_doubt)


async def tally(pupils: Pupils, recorded: Counter[str], in_doubt: Counter[str]) -> Tally:
    answers = await pupils.answers()
    sent = Counter(tag for tags in pupils.asked.values() for tag in tags)
    repeats = Counter(tag for tags in answers.values() for tag in tags) - sent
    return Tally(
        sent=sent.total(),
        unanswered=await pupils.unanswered(),
        chats_out_of_order=sum(
            list(dict.fromkeys(answers[chat])) != tags for chat, tags in pupils.asked.items()
        ),
        not_recorded_once=sum(recorded[tag] != 1 for tag in sent),
        repeats_at_a_kill=(repeats & in_doubt).total(),
        other_repeats=(repeats - in_doubt).total(),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--postgres", metavar="URL", help="a server on which to make a database")
    options = parser.parse_args()
    database = fresh_database(options.postgres) if options.postgres else nullcontext()
    with tempfile.TemporaryDirectory() as folder, database as url:
        print(asyncio.run(run(options.kills, Path(folder), url)))


if __name__ == "__main__":
    main()
