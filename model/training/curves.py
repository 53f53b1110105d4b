"""A stage's progress while it runs, and its curves as rows and as a picture."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from transformers import TrainerCallback

from model.training.job import Figures, say

_WIDTH, _HEIGHT, _MARGIN, _COLUMNS = 300, 170, 28, 3
_QUIET_SECONDS = 10


def named(logged: Mapping[str, Any], names: Mapping[str, str], prefix: str = "") -> Figures:
    """Those of a trainer's figures that have a name of ours."""
    found = {ours: logged.get(prefix + theirs) for theirs, ours in names.items()}
    return {name: value for name, value in found.items() if value is not None}


class Curves(TrainerCallback):  # type: ignore[misc]
    def __init__(self, folder: Path, names: Mapping[str, str]) -> None:
        self._folder, self._names = folder, names
        self._began = self._spoke = time.monotonic()
        self._first_step = 0

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._began, self._first_step = time.monotonic(), state.global_step

    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **_: Any) -> None:
        step, now = state.global_step, time.monotonic()
        if "loss" not in logs or not state.is_world_process_zero:
            return
        if now - self._spoke < _QUIET_SECONDS and step < state.max_steps:
            return
        self._spoke = now
        left = (now - self._began) / (step - self._first_step) * (state.max_steps - step)
        figures = (f"{name} {value:.3g}" for name, value in named(logs, self._names).items())
        say(f"  step {step} of {state.max_steps}, {left / 60:.1f} min left: {', '.join(figures)}")
        # A checkpoint holds this history, so a run that is resumed has its whole curves.
        points = [
            {"step": entry["step"], **named(entry, self._names)}
            for entry in state.log_history
            if "loss" in entry
        ]
        write_curves(self._folder, points)


def write_curves(folder: Path, points: Sequence[Figures]) -> None:
    rows = "".join(f"{json.dumps(point)}\n" for point in points)
    (folder / "curves.jsonl").write_text(rows, "utf-8")
    names = [name for name in points[-1] if name != "step"]
    panels = "".join(_panel(place, name, points) for place, name in enumerate(names))
    width, height = _WIDTH * min(len(names), _COLUMNS), _HEIGHT * math.ceil(len(names) / _COLUMNS)
    (folder / "curves.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="11"><rect width="100%" height="100%" fill="white"/>'
        f"{panels}</svg>",
        "utf-8",
    )


def _panel(place: int, name: str, points: Sequence[Figures]) -> str:
    drawn = [(p["step"], p[name]) for p in points if math.isfinite(p.get(name, math.nan))]
    values = [value for _, value in drawn] or [0]
    low, high, last = min(values), max(values), points[-1]["step"]
    left, across, down = 2 * _MARGIN, _WIDTH - 3 * _MARGIN, _HEIGHT - 2 * _MARGIN
    per_step, per_unit = across / last, down / (high - low or 1)
    line = " ".join(
        f"{left + per_step * step:.1f},{_MARGIN + per_unit * (high - value):.1f}"
        for step, value in drawn
    )
    row, column = divmod(place, _COLUMNS)
    return (
        f'<g transform="translate({column * _WIDTH} {row * _HEIGHT})" text-anchor="end">'
        f'<text x="{left}" y="{_MARGIN - 8}" text-anchor="start">{escape(name)}</text>'
        f'<text x="{left - 4}" y="{_MARGIN + 8}">{high:.3g}</text>'
        f'<text x="{left - 4}" y="{_MARGIN + down}">{low:.3g}</text>'
        f'<text x="{left + across}" y="{_HEIGHT - 14}">step {last}</text>'
        f'<rect x="{left}" y="{_MARGIN}" width="{across}" height="{down}" fill="none" '
        f'stroke="#ccc"/><polyline points="{line}" fill="none" stroke="#1f6feb"/></g>'
    )
