"""Online learning against the reward model, less a KL penalty and a penalty for each fault.

RLOO takes the place of the paper's PPO. The objective is the same, and the other replies to a
prompt are the baseline, so there is no value model to train.
"""

import json
from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any

from accelerate import PartialState
from accelerate.utils import gather_object
from datasets import Dataset
from trl import RLOOConfig, RLOOTrainer

from model.errors import MenoError
from model.training.dialogues import Template
from model.training.features import Reply
from model.training.fitting import arguments, tune
from model.training.job import Figures, Job, Report
from model.training.launch import is_first_process
from model.training.loading import load_policy, load_tokenizer
from model.training.practice import Exercise, Practice
from model.training.recipe import Rlhf
from model.training.rehearsal import rehearse
from model.training.scorer import Scorer

_FIGURES = {"kl": "kl_per_token", "completions/mean_length": "reply_tokens"}


def rlhf(job: Job[Rlhf], practice: Practice) -> Report:
    assert job.reward
    stage = job.stage
    exercises, held_out = job.read(Exercise, lambda row: row.problem)
    tokenizer = load_tokenizer(job)
    template = Template(tokenizer)

    def prompts(rows: Sequence[Exercise]) -> list[dict[str, Any]]:
        asked = ((template.prompt(practice.prompt(row)), row) for row in rows)
        return [
            {"prompt": prompt, "exercise": row.model_dump()}
            for prompt, row in asked
            if len(template.tokens(prompt)) + stage.reply_tokens <= stage.max_tokens
        ]

    learnt, unseen = prompts(exercises), prompts(held_out)
    job.require(learnt, "problem")
    replies, device = stage.batch * stage.samples, PartialState(cpu=not job.setup.gpu).device
    panel = _Panel(job, practice, Scorer.load(job.reward, job.hub_url, device))
    config = RLOOConfig(
        **arguments(job)
        | {"per_device_train_batch_size": replies, "per_device_eval_batch_size": replies},
        num_generations=stage.samples,
        num_generations_eval=1,
        max_completion_length=stage.reply_tokens,
        temperature=stage.temperature,
        beta=stage.kl_penalty,
        reward_weights=list(panel.weights.values()),
    )
    if len(learnt) < (needed := config.generation_batch_size // stage.samples):
        raise MenoError(f"A step takes {needed} problems, and {job.data} has {len(learnt)}.")
    trainer = RLOOTrainer(
        load_policy(job),
        panel.functions(),
        config,
        train_dataset=Dataset.from_list(learnt),
        eval_dataset=Dataset.from_list(unseen) if unseen else None,
        processing_class=tokenizer,
    )
    panel.endings, panel.is_practising = trainer.eos_token_ids, lambda: trainer.model.training
    if job.rehearsal:
        rehearse(trainer, job, template)
    names = {f"rewards/{name}/mean": name for name in panel.weights} | _FIGURES
    return tune(job, trainer, (len(learnt), len(unseen)), names, panel.gains)


class _Panel:
    """All that scores a reply. It keeps the held-out replies, to compare them prompt by prompt."""

    endings: Sequence[int]
    is_practising: Callable[[], bool]

    def __init__(self, job: Job[Rlhf], practice: Practice, scorer: Scorer) -> None:
        self._out, self._practice, self._scorer = job.out, practice, scorer
        faults = dict.fromkeys([*practice.faults, "unfinished"], -job.stage.penalty)
        self.weights = {"reward": 1.0} | faults | dict.fromkeys(practice.judges, 0.0)
        self._before: dict[str, dict[str, Any]] = {}
        self._latest: dict[str, dict[str, Any]] = {}

    def functions(self) -> list[Callable[..., list[float]]]:
        def function(name: str) -> Callable[..., list[float]]:
            def score(
                exercise: Any, completions: list[str], completion_ids: Any, **_: Any
            ) -> list[float]:
                rows = [Exercise.model_validate(row) for row in exercise]
                scores = self._scores(name, rows, completions, completion_ids)
                if not self.is_practising():
                    for row, reply, value in zip(rows, completions, scores, strict=True):
                        kept = self._latest.setdefault(_context(row), {})
                        kept |= {"reply": reply, name: value}
                return scores

            score.__name__ = name
            return score

        return [function(name) for name in self.weights]

    def gains(self) -> Figures:
        """After the second evaluation: how far each score moved, with its standard error."""
        latest = dict(gather_object(list(self._latest.items())))
        self._latest = {}
        if not self._before:
            self._before = latest
            return {}
        rows = [{"problem": k, "before": self._before[k], "after": v} for k, v in latest.items()]
        if is_first_process():
            lines = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
            (self._out / "samples.jsonl").write_text(lines, "utf-8")
        figures = {}
        for name in ("reward", *self._practice.judges) if len(rows) > 1 else ():
            moves = [after[name] - self._before[key][name] for key, after in latest.items()]
            figures[f"{name}_gain"] = fmean(moves)
            figures[f"{name}_gain_error"] = stdev(moves) / len(moves) ** 0.5
        return figures

    def _scores(
        self, name: str, rows: Sequence[Exercise], replies: Sequence[str], tokens: Any
    ) -> list[float]:
        if name == "reward":
            return self._scorer.scores(list(map(Reply, map(_context, rows), replies)))
        if name == "unfinished":
            return [float(reply[-1] not in self.endings) for reply in tokens]
        judge = self._practice.faults.get(name) or self._practice.judges[name]
        return [float(judge(row, reply)) for row, reply in zip(rows, replies, strict=True)]


def _context(row: Exercise) -> str:
    return f"{row.problem}\n{row.attempt}".strip()
