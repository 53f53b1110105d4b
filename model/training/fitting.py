"""What every stage does around its trainer: arguments, checkpoints, measures and the result."""

import math
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list
from transformers import PrinterCallback, TrainerCallback, set_seed

from model.errors import MenoError
from model.serving.adapter import ADAPTER_FILES
from model.training.curves import Curves, named
from model.training.job import Figures, Job, Report, say
from model.training.launch import keep_freed_memory
from model.training.results import finish
from model.training.sharing import share_prefixes

CHECKPOINT_SECONDS = 120
_POINTS_ON_A_CURVE = 200
# The last file of a checkpoint to be written.
_STATE = "trainer_state.json"


def arguments(job: Job[Any]) -> dict[str, Any]:
    stage, setup = job.stage, job.setup
    several = PartialState(cpu=not setup.gpu).num_processes > 1
    return {
        "output_dir": str(job.checkpoints),
        "seed": setup.seed,
        "num_train_epochs": stage.epochs,
        "per_device_train_batch_size": stage.batch,
        "per_device_eval_batch_size": stage.batch,
        "gradient_accumulation_steps": stage.accumulate,
        "learning_rate": stage.learning_rate,
        "use_cpu": not setup.gpu,
        "bf16": setup.gpu,
        "activation_checkpointing": setup.recompute,
        "fsdp": (setup.gpu and several) or None,
        "ddp_find_unused_parameters": False,
        "dataloader_pin_memory": setup.gpu,
        "logging_steps": 1 / _POINTS_ON_A_CURVE,
        "logging_nan_inf_filter": False,
        "save_strategy": "no",
        "save_total_limit": 2,
        "prediction_loss_only": True,
        "disable_tqdm": True,
        "report_to": "none",
    }


class _Watch(TrainerCallback):  # type: ignore[misc]
    """Checkpoints by the clock, since a step may take a moment or a minute."""

    def __init__(self) -> None:
        self._saved = time.monotonic()

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # All processes must agree.
        [due] = broadcast_object_list([time.monotonic() - self._saved >= CHECKPOINT_SECONDS])
        control.should_log |= state.global_step == state.max_steps
        if due:
            control.should_save, self._saved = True, time.monotonic()

    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **_: Any) -> None:
        if not math.isfinite(logs.get("loss", 0)):
            raise MenoError("The loss is no longer a number. Lower the learning rate.")


def tune(
    job: Job[Any],
    trainer: Any,
    rows: tuple[int, int],
    names: Mapping[str, str],
    more: Callable[[], Figures] = dict,
) -> Report:
    """Train the adapter. `rows` counts those learnt from and those held out; `names` are ours
    for the trainer's figures; `more` gives further figures after each evaluation."""
    began = time.monotonic()
    if not job.setup.gpu:
        keep_freed_memory()
    share_prefixes(trainer.model)
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(_Watch())
    trainer.add_callback(Curves(job.out, names))

    def measure() -> Figures:
        if not rows[1]:
            return {}
        # Replies that are sampled before and after meet the same luck.
        set_seed(job.setup.seed + trainer.args.process_index)
        return named(trainer.evaluate(), names, "eval_") | more()

    try:
        before = measure()
        trainer.train(resume_from_checkpoint=_last_checkpoint(job))
        after = measure()
    except torch.OutOfMemoryError:
        raise MenoError(
            "The GPU's memory ran out. Lower batch and raise accumulate, or set recompute = true."
        ) from None
    trained = job.checkpoints / "trained"
    trainer.save_model(str(trained))
    report = Report(
        fingerprint=job.fingerprint,
        kind=job.stage.kind,
        rows=rows[0],
        held_out=rows[1],
        steps=trainer.state.global_step,
        seconds=time.monotonic() - began,
        before=before,
        after=after,
    )

    def save(folder: Path) -> None:
        for name in ADAPTER_FILES:
            (trained / name).replace(folder / name)

    return finish(job, report, save)


def _last_checkpoint(job: Job[Any]) -> str | None:
    whole = [
        int(file.parent.name.removeprefix("checkpoint-"))
        for file in job.checkpoints.glob(f"checkpoint-*/{_STATE}")
        if file.read_bytes().rstrip().endswith(b"\n}")
    ]
    if not whole:
        return None
    say(f"  going on from step {max(whole)}")
    return str(job.checkpoints / f"checkpoint-{max(whole)}")
