"""Put an adapter into service if it is no worse than what is there, and take it out again."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from model.errors import MenoError, ModelUnavailable
from model.serving import lora_api
from model.serving.adapter import Adapter
from model.serving.config import ModelConfig
from model.serving.promoted import Promotions, with_adapter
from model.training.comparison import Measure

# From the model in service and the candidate.
Compare = Callable[[ModelConfig, ModelConfig], Sequence[Measure]]


@dataclass(frozen=True)
class Verdict:
    measures: Sequence[Measure]
    promoted: bool

    @property
    def regressions(self) -> list[str]:
        return [measure.name for measure in self.measures if measure.is_worse]


def promote(
    adapter: Adapter, served: ModelConfig, promotions: Promotions, compare: Compare, *, trial: bool
) -> Verdict:
    """The candidate sits its exams as it would be served: on vLLM, or converted to GGUF."""
    with _one_at_a_time(promotions):
        history, had = promotions.history(), set(promotions.folder.iterdir())
        kept = promotions.keep(adapter.folder)
        if history[-1:] == [kept]:
            raise MenoError("That adapter is in service already.")
        promoted = False
        try:
            _make_ready(served, kept)
            measures = compare(served, with_adapter(served, kept))
            if promoted := not trial and not any(measure.is_worse for measure in measures):
                promotions.record([*history, kept])
            return Verdict(measures, promoted)
        finally:
            # One that has served before may still be in use, until Meno is restarted.
            if not promoted and kept not in had:
                _discard(served, kept)


def go_back(served: ModelConfig, promotions: Promotions) -> Path | None:
    """Returns the adapter that is in service again, or None for the base model."""
    with _one_at_a_time(promotions):
        if not (history := promotions.history()):
            raise MenoError("No adapter has been promoted, so there is nothing to go back from.")
        if earlier := history[:-1]:
            # A server that is down will load it when `meno model serve` next starts it.
            with suppress(ModelUnavailable):
                _make_ready(served, earlier[-1])
        promotions.record(earlier)
        return promotions.current()


def _make_ready(served: ModelConfig, adapter: Path) -> None:
    if served.url:
        lora_api.load(served, Adapter.read(adapter))


def _discard(served: ModelConfig, adapter: Path) -> None:
    if served.url:
        with suppress(MenoError):
            lora_api.unload(served, adapter.name)
    shutil.rmtree(adapter)


@contextmanager
def _one_at_a_time(promotions: Promotions) -> Iterator[None]:
    promotions.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(promotions.folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise MenoError("Another promotion is under way. Wait for it to end.") from None
