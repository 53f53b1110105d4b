"""The order of a run: every feature once, then through the other interfaces, then all larger."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import ClientSession, ClientTimeout, web

from agents.evals.questions import QuestionSet
from agents.turn import Toolkit
from bot.bench.features import CHATS, FEATURES, Feature, Job
from bot.bench.inputs import SIZES, Inputs
from bot.bench.interfaces import Interface, open_interfaces
from bot.bench.platforms import Platforms
from bot.bench.relay import Relay
from bot.bench.report import Row
from bot.bench.school import School, open_school
from bot.bench.timing import Timing, seconds_for, time_calls, time_job, time_turn
from bot.services import model_config
from bot.settings import Settings
from model.serving.connect import slots_of, timeout_of
from prompts import LANGUAGES

_BASELINE_TOKENS = 120

# A feature's name and an interface's.
Cell = tuple[str, str]


def plan(features: Collection[str], interfaces: Collection[str]) -> list[Cell]:
    """In laps, each feature starting at another interface, so that a short run meets them all."""
    laps: list[list[Cell]] = [[] for _ in CHATS]
    for place, (name, feature) in enumerate(FEATURES.items()):
        offered = [each for each in feature.interfaces if each in interfaces and name in features]
        for lap in range(len(offered)):
            laps[lap].append((name, offered[(place + lap) % len(offered)]))
    return [cell for lap in laps for cell in lap]


@dataclass
class Bench:
    toolkit: Toolkit
    relay: Relay
    platforms: Platforms
    url: str
    model_settings: dict[str, object]
    # By `time.monotonic`. After it the model is asked nothing new.
    deadline: float
    _rivals: dict[tuple[str, int], tuple[float | None, float | None]] = field(default_factory=dict)

    async def rows(
        self, cells: Sequence[Cell], size: str, questions: QuestionSet
    ) -> AsyncIterator[Row]:
        if not any(map(self._has_time_for, cells)):
            return
        inputs, used = Inputs(questions, SIZES[size]), {interface for _, interface in cells}
        async with (
            open_school(inputs, self.toolkit, self.model_settings) as school,
            open_interfaces(used, school, self.platforms, self.url) as ways,
        ):
            rehearsed: set[object] = set()
            for name, interface in filter(self._has_time_for, cells):
                feature, variant = FEATURES[name], 0
                if isinstance(feature, Job):
                    timing = await time_job(feature, feature.texts(inputs), school, self.relay)
                else:
                    way, variant = ways[interface], 1 + CHATS.index(interface)
                    take = partial(self._take, feature, inputs, interface, way, school)
                    if not rehearsed >= (new := {interface, (name, way.process.pid)}):
                        rehearsed |= new
                        with self.relay.rehearsal():
                            await take(0)
                    timing = await take(variant)
                if (key := (name, inputs.scale)) not in self._rivals:
                    self._rivals[key] = await self._beside(feature, inputs, variant, timing)
                yield Row.of(name, interface, size, timing, *self._rivals[key])

    def _has_time_for(self, cell: Cell) -> bool:
        return not FEATURES[cell[0]].asks_model or time.monotonic() < self.deadline

    async def _take(
        self, feature: Feature, inputs: Inputs, name: str, way: Interface, school: School, n: int
    ) -> Timing:
        return await time_turn(feature, feature.says(inputs, n), name, way, school, self.relay)

    async def _beside(
        self, feature: Feature | Job, inputs: Inputs, variant: int, timing: Timing
    ) -> tuple[float | None, float | None]:
        """The baseline and the floor."""
        if isinstance(feature, Job):
            bare = whole = feature.texts(inputs)
            tokens = feature.reply_tokens
        else:
            says, tokens = feature.says(inputs, variant), _BASELINE_TOKENS
            bare, whole = says[-1:], ["\n\n".join([*feature.context(inputs, variant), *says])]
        floor: float | None
        if isinstance(feature, Job) and not feature.asks_model:
            floor = await seconds_for(asyncio.to_thread(self.toolkit.embedder.embed, bare))
        else:
            written = max(1, timing.usage.completion_tokens)
            floor = await self._in_time(partial(time_calls, ["\n\n".join(bare)], None, written))
        if feature.switches is None:
            return None, floor
        return await self._in_time(partial(time_calls, whole, feature.switches, tokens)), floor

    async def _in_time(self, measure: Callable[[Toolkit], Awaitable[float]]) -> float | None:
        if (left := self.deadline - time.monotonic()) > 0:
            with suppress(TimeoutError):
                return await asyncio.wait_for(measure(self.toolkit), left)
        return None


@asynccontextmanager
async def open_bench(settings: Settings, toolkit: Toolkit, deadline: float) -> AsyncIterator[Bench]:
    endpoint = await toolkit.model.endpoint()
    async with AsyncExitStack() as stack:
        is_remote = urlsplit(endpoint.url).hostname not in {"127.0.0.1", "localhost", "::1"}
        http = ClientSession(timeout=ClientTimeout(), trust_env=is_remote)
        relay, platforms = Relay(endpoint, await stack.enter_async_context(http)), Platforms()
        app = web.Application(client_max_size=0)
        app.router.add_route("*", f"{relay.path}/{{rest:.*}}", relay.handle)
        app.router.add_route("*", "/{rest:.*}", platforms.handle)
        # When Meno hangs up on a reply, the model must stop writing it.
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        written = [language for language in LANGUAGES if await toolkit.model.writes(language)]
        model_settings = {
            "model_url": url + relay.path,
            "model": endpoint.model,
            "adapter": endpoint.adapter,
            "model_languages": ",".join(written),
            "model_slots": slots_of(config := model_config(settings)),
            "model_timeout": timeout_of(config),
            **_encoder_settings(settings),
        }
        yield Bench(toolkit, relay, platforms, url, model_settings, deadline)


def _encoder_settings(settings: Settings) -> dict[str, object]:
    """A model's folder is named in full, since the school's processes run in another."""
    names = settings.model_dump(include={"embedder", "reranker", "verifier"})
    found = {key: Path(name).absolute() for key, name in names.items() if Path(name).exists()}
    return names | found | settings.model_dump(include={"hub_url", "self_check", "evidence_tokens"})
