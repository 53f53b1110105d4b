"""The model card: what a result was made from, stage by stage, and how it measured."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from model.training.job import Job, Report
from model.training.recipe import Reward

_HISTORY = "## Training\n"
_ADAPTER = """\
# A tutor tuned by Meno

A LoRA adapter for `{base}`, for use inside Meno, whose guards check what it writes. Alone it can
give an answer away or be wrong. `meno train promote` compares it with the model in service.
"""
_REWARD = """\
# A reward model trained by Meno

It scores a tutor's reply, on top of `{base}`. It knows what the replies that people preferred
look like, not whether a reply is true, so a model that is tuned against it needs another judge.
"""
_DATA = """
It can repeat its training data, and the terms of that data and of the base model apply to it.
"""


def write_card(folder: Path, job: Job[Any], report: Report) -> None:
    stage = job.stage
    base, about = (
        (stage.encoder, _REWARD) if isinstance(stage, Reward) else (job.setup.model, _ADAPTER)
    )
    settings = stage.model_dump(exclude={"kind", "data", "optional"}, exclude_none=True)
    libraries = (f"{name} {version(name)}" for name in ("torch", "transformers", "peft", "trl"))
    lines = [
        f"---\nbase_model: {json.dumps(base)}\ntags: [meno]\n---\n",
        about.format(base=base) + _DATA,
        _HISTORY + _earlier_stages(job.adapter),
        f"### {stage.kind}\n",
        f"- Data: {report.rows} rows of `{job.data.name}` (SHA-256 {job.data_digest[:16]})",
        f"- Settings: {', '.join(f'{name} {value}' for name, value in settings.items())}",
        f"- Seed {job.setup.seed}, {report.steps} steps; {', '.join(libraries)}",
    ]
    if report.after:
        lines += [f"\n| On {report.held_out} rows held out | Before | After |", "|---|---|---|"]
    for name, after in report.after.items():
        before = f"{report.before[name]:.3f}" if name in report.before else ""
        lines.append(f"| {name.replace('_', ' ')} | {before} | {after:.3f} |")
    (folder / "README.md").write_text("\n".join(lines) + "\n", "utf-8")


def _earlier_stages(adapter: Path | None) -> str:
    if adapter is None or not (card := adapter / "README.md").is_file():
        return ""
    return card.read_text("utf-8", errors="replace").partition(_HISTORY)[2]
