"""Supervised tuning on dialogues, with loss on the tutor's turns only."""

from collections.abc import Sequence
from typing import Any

from datasets import Dataset
from trl import SFTConfig, SFTTrainer

from model.data.rows import ChatRow
from model.training.dialogues import Example, Template
from model.training.fitting import arguments, tune
from model.training.job import Job, Report, say
from model.training.loading import load_policy, load_tokenizer
from model.training.openings import stress_openings
from model.training.recipe import Sft

_FIGURES = {"loss": "loss", "mean_token_accuracy": "token_accuracy"}


def sft(job: Job[Sft]) -> Report:
    dialogues, held_out = job.read(ChatRow, _first_question)
    tokenizer = load_tokenizer(job)
    template, limit = Template(tokenizer), job.stage.max_tokens
    learnt, unseen = (
        [found for row in rows if (found := list(template.examples(row, limit)))]
        for rows in (dialogues, held_out)
    )
    job.require(learnt, "reply of the tutor's")
    if left_out := len(dialogues) - len(learnt):
        say(f"  {left_out} rows have no reply within {limit} tokens, and are left out")
    flat = [[example for row in rows for example in row] for rows in (learnt, unseen)]
    return imitate(job, tokenizer, flat[0], flat[1], (len(learnt), len(unseen)))


def imitate(
    job: Job[Any],
    tokenizer: Any,
    learnt: Sequence[Example],
    unseen: Sequence[Example],
    rows: tuple[int, int],
) -> Report:
    trainer = SFTTrainer(
        load_policy(job),
        SFTConfig(**arguments(job), max_length=None, dataset_kwargs={"skip_prepare_dataset": True}),
        train_dataset=Dataset.from_list(learnt),
        eval_dataset=Dataset.from_list(unseen) if unseen else None,
        processing_class=tokenizer,
    )
    if isinstance(job.stage, Sft):
        stress_openings(trainer, job.stage.opening_weight)
    return tune(job, trainer, rows, _FIGURES)


def _first_question(row: ChatRow) -> str:
    return next((message.content for message in row.messages if message.role == "user"), "")
