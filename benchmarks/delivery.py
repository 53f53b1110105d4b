"""`meno serve` on a fake Telegram with an instant model: `python -m benchmarks.delivery cpu|crowd`.

No two messages are the same, so no cache of embeddings or answers helps.
"""

import asyncio
import os
import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import typer
from prometheus_client.parser import text_string_to_metric_families

from tests.fakes.model_server import ScriptedModel
from tests.fakes.process import ROOT, free_port, meno_serving
from tests.fakes.server import until
from tests.fakes.telegram import TelegramByPolling

CHATS_AT_ONCE = 50
TOPICS = "tides volcanoes photosynthesis magnets vaccines glaciers rainbows enzymes".split()
CHINESE_TOPICS = "潮汐 火山 光合作用 磁铁 疫苗 冰川 彩虹 酶".split()
MESSAGES = {
    "question": [
        "How do {topic} work? It is on page {a}{b}.",
        "Why did we study {topic} in lesson {a}{b}?",
        "What does chapter {a}.{b} mean by {topic}?",
        "第{a}{b}页讲的{chinese}是什么？",
    ],
    "exercise": [
        "Tom has {a} bags of {b} apples. How many apples has he?",
        "Help me solve {a}x + {b} = 100",
        "小明有{a}盒铅笔，每盒{b}支，一共有多少支？",
    ],
    "feeling": ["I got {a} out of {b}0 in my test and I feel nervous about the next one"],
}

app = typer.Typer(help=__doc__)


def varied_messages(kinds: Iterable[str], seen: set[str]) -> Iterator[str]:
    chance = random.Random(len(seen))
    templates = [template for kind in kinds for template in MESSAGES[kind]]
    for number in count():
        text = templates[number % len(templates)].format(
            a=chance.randint(2, 99),
            b=chance.randint(10, 99),
            topic=chance.choice(TOPICS),
            chinese=chance.choice(CHINESE_TOPICS),
        )
        if text not in seen:
            seen.add(text)
            yield text


@dataclass
class Running:
    telegram: TelegramByPolling
    process: psutil.Process

    @property
    def cpu_seconds(self) -> float:
        family = [self.process, *self.process.children(recursive=True)]
        return sum(sum(each.cpu_times()[:4]) for each in family)

    async def wave(self, users: Iterable[int], texts: Iterable[str]) -> None:
        """All write at once. Returns when each has been answered."""
        waiting = deque()
        for user, text in zip(map(str, users), texts, strict=False):
            chat = self.telegram.chats[self.telegram.ids[user]]
            waiting.append((chat, len(chat)))
            self.telegram.writes(user, text)
        while waiting:
            chat, had = waiting.popleft()
            await until(lambda chat=chat, had=had: len(chat) > had, seconds=600)


@asynccontextmanager
async def surroundings(speed: float) -> AsyncIterator[tuple[TelegramByPolling, dict, Path]]:
    with (
        TemporaryDirectory() as home,
        ScriptedModel() as model,
        TelegramByPolling(speed=speed) as telegram,
    ):
        model.requests = deque(maxlen=1)
        env = {
            "MENO_HOME": home,
            "MENO_PORT": str(free_port()),
            "MENO_MODEL_URL": model.url,
            "MENO_ENROLLMENT": "open",
            "MENO_WEB_SEARCH": "off",
        }
        yield telegram, env | telegram.env, Path(home)


@asynccontextmanager
async def plain_handler() -> AsyncIterator[Running]:
    # It would lose replies to the rate limits, so its Telegram has none.
    async with surroundings(speed=float("inf")) as (telegram, env, home):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "benchmarks.plain_handler"),
            env={**os.environ, **env, "PYTHONPATH": str(ROOT)},
            cwd=home,
            stdin=subprocess.DEVNULL,
        )
        try:
            await until(lambda: telegram.calls["getUpdates"] or process.returncode, seconds=120)
            if process.returncode:
                sys.exit("Run: pip install langchain langgraph-checkpoint-sqlite")
            yield Running(telegram, psutil.Process(process.pid))
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()


@asynccontextmanager
async def meno() -> AsyncIterator[tuple[Running, str]]:
    async with (
        surroundings(speed=1) as (telegram, env, home),
        meno_serving(env, home / "log") as process,
    ):
        url = f"http://127.0.0.1:{env['MENO_PORT']}"
        yield Running(telegram, psutil.Process(process.pid)), url


@app.command()
def cpu(waves: int = 3) -> None:
    """CPU a turn with 50 new chats at once, beside the plain handler on the same messages."""
    asyncio.run(_cpu(waves))


async def _cpu(waves: int) -> None:
    users, seen = count(), set[str]()
    async with plain_handler() as plain, meno() as (ours, _):

        async def ms_a_turn(kinds: Iterable[str], waves: int) -> tuple[float, float]:
            messages, spent = varied_messages(kinds, seen), [0.0, 0.0]
            for _ in range(waves):
                texts = list(islice(messages, CHATS_AT_ONCE))
                for place, bot in enumerate((ours, plain)):
                    before = bot.cpu_seconds
                    await bot.wave(users, texts)
                    # What follows the last send, such as recording it, counts too.
                    await asyncio.sleep(0.1)
                    spent[place] += 1000 * (bot.cpu_seconds - before) / waves / CHATS_AT_ONCE
            return spent[0], spent[1]

        rows = {"first wave, cold": (MESSAGES, 1), "all kinds": (MESSAGES, waves)}
        rows |= {kind: ([kind], 1) for kind in MESSAGES}
        print(f"{'CPU a turn, ms':<18}{'turns':>6}{'Meno':>7}{'plain':>7}{'ratio':>7}")
        for name, (kinds, times) in rows.items():
            meno_ms, plain_ms = await ms_a_turn(kinds, times)
            figures = f"{meno_ms:>7.1f}{plain_ms:>7.1f}{meno_ms / plain_ms:>7.2f}"
            print(f"{name:<18}{times * CHATS_AT_ONCE:>6}{figures}", flush=True)
    print(f"Load average: {os.getloadavg()[0]:.1f}")


@app.command()
def crowd(conversations: int = 1000, waves: int = 8) -> None:
    """Waves of many conversations at once, half of them new each time. Fails if one is lost."""
    asyncio.run(_crowd(conversations, waves))


async def _crowd(conversations: int, waves: int) -> None:
    messages = varied_messages(MESSAGES, set())
    async with meno() as (ours, url), httpx.AsyncClient() as http:
        print(f"At start: {ours.process.memory_info().rss / 1e6:.0f} MB")
        for wave in range(waves):
            first, started = wave * conversations // 2, time.monotonic()
            await ours.wave(range(first, first + conversations), messages)
            seconds, memory = time.monotonic() - started, ours.process.memory_info().rss / 1e6
            print(f"Wave {wave + 1}: all answered in {seconds:.0f} s; {memory:.0f} MB", flush=True)
        await asyncio.sleep(1)
        families = text_string_to_metric_families((await http.get(f"{url}/metrics")).text)
        samples = [sample for family in families for sample in family.samples]

    def total(*names: str) -> int:
        return int(sum(sample.value for sample in samples if sample.name in names))

    written, turns = conversations * waves, total("meno_turns_total")
    replies = sum(map(len, ours.telegram.chats.values()))
    left = total("meno_inbox_messages", "meno_outbox_messages")
    print(f"{written} messages, {turns} turns, {replies} replies, {left} waiting or set aside")
    print(f"Sends refused for their rate: {ours.telegram.floods}")
    if turns != written or left:
        sys.exit("Not every message had exactly one turn.")


if __name__ == "__main__":
    app()
