"""Keep the other skills while `rlhf` practises one, as InstructGPT kept its pretraining.

The KL penalty holds the model only on the prompts that it practises. Without this, a model that
is rewarded for asking goes on to ask with Socrates off too.
"""

from random import Random
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from model.data.jsonl import read_rows
from model.data.rows import ChatRow
from model.training.dialogues import IGNORED, Template
from model.training.job import Job
from model.training.openings import opening_likelihood
from model.training.recipe import Rlhf


def rehearse(trainer: Any, job: Job[Rlhf], template: Template) -> None:
    """Each rehearsed turn counts as much as a sampled reply that beat the others by 1."""
    assert job.rehearsal
    stage, practised = job.stage, trainer.compute_loss
    rows = read_rows(job.rehearsal, ChatRow)
    examples = [each for row in rows for each in template.examples(row, stage.max_tokens)]
    job.require(examples, "turn to rehearse")

    def compute_loss(model: Any, inputs: Any, **options: Any) -> Any:
        loss = practised(model, inputs, **options)
        if not model.training:
            return loss
        # Drawn by the step, so that a run that goes on from a checkpoint draws the same.
        chance = Random(f"{job.setup.seed} {trainer._step} {trainer.args.process_index}")
        drawn = chance.choices(examples, k=stage.rehearsed)

        def padded(rows: list[list[int]], filler: int) -> Any:
            tensors = [torch.tensor(row, device=loss.device) for row in rows]
            return pad_sequence(tensors, batch_first=True, padding_value=filler)

        tokens = [each["input_ids"] for each in drawn]
        with trainer.accelerator.autocast():
            output = model(
                input_ids=padded(tokens, 0),
                attention_mask=padded([[1] * len(row) for row in tokens], 0),
                labels=padded([each["labels"] for each in drawn], IGNORED),
                fused_lm_head=True,
            )
        stress = (stage.opening_weight - 1) * opening_likelihood(output)
        likelihood = output.log_probs.sum() + stress
        return loss - likelihood / (stage.batch * stage.samples)

    trainer.compute_loss = compute_loss
