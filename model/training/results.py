"""Putting a finished stage's result, card and report in place."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from accelerate import PartialState

from model.training.card import write_card
from model.training.job import Job, Report


def finish(job: Job[Any], report: Report, save: Callable[[Path], None]) -> Report:
    """An earlier result stays in place until this one is whole."""
    processes = PartialState()
    processes.wait_for_everyone()
    if processes.is_main_process:
        draft = job.checkpoints / "result"
        draft.mkdir(parents=True, exist_ok=True)
        save(draft)
        write_card(draft, job, report)
        job.report_file.unlink(missing_ok=True)
        shutil.rmtree(job.result, ignore_errors=True)
        draft.rename(job.result)
        job.report_file.write_text(report.model_dump_json(indent=2), "utf-8")
        shutil.rmtree(job.checkpoints)
        if not any(job.checkpoints.parent.iterdir()):
            job.checkpoints.parent.rmdir()
    processes.wait_for_everyone()
    return report
