"""Web search for the whole process: one deadline, one cache, and rest for an engine that fails."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from cachetools import TTLCache

from agents.outcome import Source
from agents.tools.engines import SearchFailed, duckduckgo, wikipedia
from prompts import Language

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 2.5
# How much longer a slow engine is awaited once another has found something.
GRACE_SECONDS = 0.7
REST_SECONDS = 300
CACHE_SECONDS = 3600
HITS_PER_ENGINE = 8

Engine = Callable[[str, Language], list[Source]]
Search = asyncio.Task[list[Source]]
ENGINES: tuple[Engine, ...] = (wikipedia, duckduckgo)


class WebSearch:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._resting_until: dict[Engine, float] = {}
        # Searches, not results, so that a class that asks one question together sends it once.
        self._searches = TTLCache[tuple[Engine, str, Language], Search](512, CACHE_SECONDS, clock)
        # Threads of its own, or a silent engine would hold up the encoders.
        self._threads = ThreadPoolExecutor(max_workers=16, thread_name_prefix="search")

    @property
    def is_reachable(self) -> bool:
        """False while every engine rests after a failure."""
        return not all(self._is_resting(engine) for engine in ENGINES)

    async def search(self, query: str, language: Language) -> list[Source]:
        """Unfiltered snippets. The query leaves the school exactly as it is given."""
        searches = [found for engine in ENGINES if (found := self._start(engine, query, language))]
        pending = {search for search in searches if not search.done()}
        while pending and not _hits(searches):
            _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        if pending:
            await asyncio.wait(pending, timeout=GRACE_SECONDS)
        return _hits(searches)

    def _is_resting(self, engine: Engine) -> bool:
        return self._clock() < self._resting_until.get(engine, 0)

    def _start(self, engine: Engine, query: str, language: Language) -> Search | None:
        key = (engine, query.casefold(), language)
        if key not in self._searches and not self._is_resting(engine):
            self._searches[key] = asyncio.create_task(self._ask(engine, query, language))
        return self._searches.get(key)

    async def _ask(self, engine: Engine, query: str, language: Language) -> list[Source]:
        asked = asyncio.get_running_loop().run_in_executor(self._threads, engine, query, language)
        try:
            return (await asyncio.wait_for(asked, DEADLINE_SECONDS))[:HITS_PER_ENGINE]
        except (SearchFailed, TimeoutError) as error:
            if not self._is_resting(engine):
                cause = str(error) or "no answer in time"
                log.warning("Search on %s failed (%s); it rests a while.", engine.__name__, cause)
            self._resting_until[engine] = self._clock() + REST_SECONDS
            self._searches.pop((engine, query.casefold(), language), None)
            return []


def _hits(searches: list[Search]) -> list[Source]:
    by_address: dict[str, Source] = {}
    for search in searches:
        for hit in search.result() if search.done() else ():
            by_address.setdefault(hit.locator, hit)
    return list(by_address.values())
