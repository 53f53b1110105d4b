"""One stage's work: what it starts from, where it writes, and whether that is done already."""

import hashlib
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from model.data.jsonl import read_rows
from model.errors import MenoError
from model.training.launch import is_first_process
from model.training.recipe import Reward, S, Setup

Row = TypeVar("Row", bound=BaseModel)
Figures = dict[str, float]


class Report(BaseModel):
    """Written last, so that it marks the stage as finished."""

    fingerprint: str
    kind: str
    rows: int
    held_out: int
    steps: int
    seconds: float
    before: Figures
    after: Figures

    def __str__(self) -> str:
        moves = [
            f"  {name.replace('_', ' '):26}"
            f"{f'{self.before[name]:9.3f} ->' if name in self.before else '':12}{value:9.3f}"
            for name, value in self.after.items()
        ]
        work = f"{self.rows} rows, {self.steps} steps, {self.seconds:.0f} s"
        measured = f"; on {self.held_out} rows held out:" if moves else "; too few to hold any out"
        return "\n".join([work + measured, *moves])


@dataclass(frozen=True)
class Job(Generic[S]):
    stage: S
    setup: Setup
    data: Path
    out: Path
    # The adapter that it goes on training, and the reward model that `rlhf` is paid by.
    adapter: Path | None = None
    reward: Path | None = None
    hub_url: str | None = None
    # Dialogues that `rlhf` goes on imitating.
    rehearsal: Path | None = None

    @property
    def result(self) -> Path:
        return self.out / ("model" if isinstance(self.stage, Reward) else "adapter")

    @property
    def checkpoints(self) -> Path:
        """Those of other settings or data are never resumed from."""
        return self.out / "checkpoints" / self.fingerprint

    @property
    def report_file(self) -> Path:
        return self.out / "report.json"

    @cached_property
    def data_digest(self) -> str:
        return digest(self.data)

    @cached_property
    def fingerprint(self) -> str:
        settings = self.stage.model_dump_json(exclude={"data", "optional"})
        setup = self.setup.model_dump_json(exclude={"recompute"})
        folders = filter(None, (self.adapter, self.reward))
        weights = [digest(file) for each in folders for file in sorted(each.glob("*.safetensors"))]
        rehearsed = [digest(self.rehearsal)] if self.rehearsal else []
        parts = (settings, setup, self.data_digest, *weights, *rehearsed)
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def finished(self) -> Report | None:
        try:
            report = Report.model_validate_json(self.report_file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return report if report.fingerprint == self.fingerprint and self.result.is_dir() else None

    def read(
        self, row_type: type[Row], subject: Callable[[Row], str]
    ) -> tuple[list[Row], list[Row]]:
        """Rows to learn from, and rows held out. Those on one subject stay on one side."""
        groups: dict[str, list[Row]] = {}
        for row in read_rows(self.data, row_type):
            groups.setdefault(subject(row), []).append(row)
        if not groups:
            raise MenoError(f"{self.data} has no rows.")
        chance, subjects = random.Random(self.setup.seed), list(groups.values())
        chance.shuffle(subjects)
        room = min(self.stage.held_out, sum(map(len, subjects)) // 5)
        learnt: list[Row] = []
        held_out: list[Row] = []
        for rows in subjects:
            (held_out if len(held_out) + len(rows) <= room else learnt).extend(rows)
        chance.shuffle(learnt)
        return learnt[: self.stage.rows], held_out

    def require(self, examples: Sequence[object], what: str) -> None:
        if not examples:
            raise MenoError(
                f"{self.data} has no {what} within {self.stage.max_tokens} tokens. "
                "Check its rows, or raise max_tokens."
            )


def digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def say(line: str) -> None:
    if is_first_process():
        print(line, file=sys.stderr, flush=True)
