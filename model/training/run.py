"""Running one stage, or all of a recipe's. Whatever is finished already is not done again."""

import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from model.data.jsonl import read_rows
from model.data.rows import ChatRow, Pair, TextRow
from model.errors import MenoError
from model.training.job import Job, Report, say
from model.training.launch import is_first_process
from model.training.practice import Exercise, Practice
from model.training.recipe import ENGLISH_ENCODER, Recipe, Reward
from prompts import detect_language

_ROWS: dict[str, type[BaseModel]] = {
    "pretrain": TextRow,
    "sft": ChatRow,
    "reward": Pair,
    "dpo": Pair,
    "rlhf": Exercise,
}


def check(job: Job[Any]) -> None:
    """A bad row is found now, not after the hours that come before its stage."""
    if not sum(1 for _ in read_rows(job.data, _ROWS[job.stage.kind])):
        raise MenoError(f"{job.data} has no rows.")
    for start in filter(None, (job.adapter, job.reward)):
        if start.resolve() == job.result.resolve():
            raise MenoError(f"The result would overwrite {start}. Name another folder in --out.")
    if job.result.exists() and not job.report_file.exists() and not job.checkpoints.parent.exists():
        raise _not_ours(job.result)


def run_stage(job: Job[Any], practice: Callable[[], Practice]) -> Report:
    with _alone_in(job.out):
        return _run(job, practice)


def run_stages(
    jobs: Sequence[Job[Any]], out: Path, practice: Callable[[], Practice]
) -> Iterator[tuple[str, Report]]:
    """The result is `out/adapter`."""
    with _alone_in(out):
        for job in jobs:
            say(f"{job.out.name}:")
            yield job.out.name, _run(job, practice)
        if is_first_process():
            last = [job for job in jobs if job.stage.kind != "reward"][-1]
            shutil.copytree(last.result, out / "adapter", dirs_exist_ok=True)


def plan(
    recipe: Recipe, files: Mapping[str, Path], out: Path, hub_url: str | None
) -> list[Job[Any]]:
    """`files` has the file for each name in a stage's `data`."""
    if (out / "adapter").exists() and not any(out.glob("*/report.json")):
        raise _not_ours(out / "adapter")
    jobs: list[Job[Any]] = []
    adapter = reward = dialogues = None
    for name, stage in recipe.stages.items():
        lacks = stage.data if stage.data not in files else None
        if stage.kind == "rlhf" and reward is None:
            lacks = "a reward model"
        if lacks and not stage.optional:
            raise MenoError(f"The stage {name} needs {lacks}. Put its file in the --data folder.")
        if lacks:
            say(f"{name}: left out, for lack of {lacks}")
            continue
        job: Job[Any] = Job(stage, recipe.setup, files[stage.data], out / name, hub_url=hub_url)
        if stage.kind == "reward":
            reward = job.result
        else:
            job, adapter = replace(job, adapter=adapter), job.result
        if stage.kind == "sft":
            dialogues = job.data
        elif stage.kind == "rlhf":
            job = replace(job, reward=reward, rehearsal=dialogues)
        check(job)
        jobs.append(job)
    if adapter is None:
        wanted = ", ".join(dict.fromkeys(stage.data for stage in recipe.stages.values()))
        raise MenoError(f"There is nothing to tune on. The --data folder may hold {wanted}.")
    return jobs


def _able_to_read(job: Job[Any]) -> Job[Any]:
    if not isinstance(job.stage, Reward) or job.stage.encoder != ENGLISH_ENCODER:
        return job
    if not any(detect_language(pair.chosen) == "zh" for pair in read_rows(job.data, Pair)):
        return job
    stage = job.stage.changed(encoder=Reward().encoder)
    say(f"  {ENGLISH_ENCODER} cannot read the Chinese pairs, so {stage.encoder} takes its place")
    return replace(job, stage=stage)


def _run(job: Job[Any], practice: Callable[[], Practice]) -> Report:
    job = _able_to_read(job)
    if report := job.finished():
        say("  done already")
        return report
    job.out.mkdir(parents=True, exist_ok=True)
    # Standard output is for results, and the libraries print.
    with redirect_stdout(sys.stderr):
        match job.stage.kind:
            case "pretrain":
                from model.training.pretrain import pretrain

                return pretrain(job)
            case "sft":
                from model.training.sft import sft

                return sft(job)
            case "reward":
                from model.training.reward import reward

                return reward(job)
            case "dpo":
                from model.training.dpo import dpo

                return dpo(job)
            case _:
                from model.training.rlhf import rlhf

                return rlhf(job, practice())


def _not_ours(folder: Path) -> MenoError:
    return MenoError(f"{folder} is there already, and is not this command's. Name another --out.")


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        if is_first_process():
            lock.acquire()
    except Timeout:
        raise MenoError(f"Another run is writing {folder}. Wait, or name another --out.") from None
    try:
        yield
    finally:
        lock.release()
