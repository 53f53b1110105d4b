"""Useful tokens a second in `sft`, beside TRL's default settings on the same dialogues and LoRA.

python -m benchmarks.training DIALOGUES [ROWS] [RECIPE]
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from datasets import Dataset
from trl import SFTConfig, SFTTrainer

from model.data.messages import with_prompted_tools
from model.data.rows import ChatRow
from model.training.dialogues import Template
from model.training.fitting import arguments
from model.training.job import Job
from model.training.loading import load_policy, load_tokenizer
from model.training.recipe import read_recipe
from model.training.sharing import share_prefixes


def seconds(trainer: Any, gpu: bool) -> float:
    # On a CPU that has other work, only this process's own time is fair.
    clock = time.perf_counter if gpu else time.process_time
    began = clock()
    trainer.train()
    return clock() - began


def main(file: str, rows: str = "16", name: str = "cpu") -> None:
    recipe = read_recipe(name)
    stage = recipe.last("sft").changed(rows=int(rows), held_out=0, epochs=1, batch=8, accumulate=1)
    gpu = recipe.setup.gpu
    with tempfile.TemporaryDirectory() as out:
        job = Job(stage, recipe.setup, Path(file), Path(out))
        dialogues = [with_prompted_tools(row) for row in job.read(ChatRow, repr)[0]]
        tokenizer = load_tokenizer(job)
        template = Template(tokenizer)
        examples = [each for row in dialogues for each in template.examples(row, 1024)]
        tokens = sum(len(each["input_ids"]) for each in examples)

        ours = SFTTrainer(
            load_policy(job),
            SFTConfig(**arguments(job)),
            train_dataset=Dataset.from_list(examples),
            processing_class=tokenizer,
        )
        share_prefixes(ours.model)
        fast = tokens / seconds(ours, gpu)
        del ours

        messages = [row.model_dump(include={"messages"}, exclude_none=True) for row in dialogues]
        plain = SFTTrainer(
            load_policy(job),
            # Its default of bfloat16 would be emulated on a CPU, to its disadvantage.
            SFTConfig(out, num_train_epochs=1, use_cpu=not gpu, bf16=gpu, save_strategy="no"),
            train_dataset=Dataset.from_list(messages),
            processing_class=tokenizer,
        )
        slow = tokens / seconds(plain, gpu)
    print(f"{len(dialogues)} dialogues, {tokens} tokens")
    print(f"Meno {fast:.0f} tokens a second, TRL's defaults {slow:.0f}: {fast / slow:.1f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
