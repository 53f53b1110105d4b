"""A row of the bench's results, as JSON and as a line of a table."""

from dataclasses import dataclass
from typing import Self

from bot.bench.features import FEATURES, Feature, Job
from bot.bench.timing import Timing

_LINE = "{:15}{:9}{:6}{:>8}{:>9}{:>8}{:>9}{:>8}{:>5}{:>6}{:>7}{:>6}  {}"
HEADING = _LINE.format(
    *"feature,via,input,seconds,baseline,floor,adds ms,CPU ms,MB,calls,prompt,reply,".split(",")
).rstrip()


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    input: str
    seconds: float
    baseline_seconds: float | None
    floor_seconds: float | None
    added_ms: int
    cpu_ms: int
    megabytes: int
    calls: int
    prompt_tokens: int
    reply_tokens: int
    # Set if the turn was not the one meant, so that its time is not taken for the feature's.
    warning: str
    reply: str

    @classmethod
    def of(
        cls,
        name: str,
        interface: str,
        size: str,
        timing: Timing,
        baseline: float | None,
        floor: float | None,
    ) -> Self:
        return cls(
            name,
            interface,
            size,
            round(timing.seconds, 3),
            baseline and round(baseline, 3),
            floor and round(floor, 3),
            round(1000 * timing.added_seconds),
            round(1000 * timing.cpu_seconds),
            round(timing.megabytes),
            timing.usage.calls,
            timing.usage.prompt_tokens,
            timing.usage.completion_tokens,
            _warning(FEATURES[name], timing),
            timing.reply,
        )

    def __str__(self) -> str:
        values = list(vars(self).values())[:-1]
        shown = (f"{v:.3f}" if isinstance(v, float) else "-" if v is None else v for v in values)
        return _LINE.format(*shown).rstrip()


def _warning(feature: Feature | Job, timing: Timing) -> str:
    if isinstance(feature, Job):
        return timing.failure
    if (skill := timing.skill or "command") != feature.skill:
        return "a notice came instead" if skill == "command" else f"{skill} answered instead"
    return "" if feature.shows in timing.reply else f"no {feature.shows!r} in the reply"
