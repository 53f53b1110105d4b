"""Go on with the model's pretraining, on a school's textbooks and poetry."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from model.data.rows import TextRow
from model.serving.control_tokens import as_plain_text
from model.training.dialogues import Example
from model.training.job import Job, Report
from model.training.loading import load_tokenizer
from model.training.recipe import Pretrain
from model.training.sft import imitate


def pretrain(job: Job[Pretrain]) -> Report:
    texts, held_out = job.read(TextRow, lambda row: row.text)
    tokenizer = load_tokenizer(job)

    def drawn(rows: Sequence[TextRow], most: int | None) -> list[Example]:
        """One row may be a whole book, so only a count of blocks bounds the time."""
        cut = list(blocks(rows, tokenizer, job.stage.max_tokens))
        Random(job.setup.seed).shuffle(cut)
        return cut[:most]

    learnt, unseen = drawn(texts, job.stage.rows), drawn(held_out, job.stage.held_out)
    job.require(learnt, "text")
    return imitate(job, tokenizer, learnt, unseen, (len(texts), len(held_out) if unseen else 0))


def blocks(rows: Sequence[TextRow], tokenizer: Any, size: int) -> Iterator[Example]:
    """A long text is cut, and none is joined to another that it could attend to."""
    for row in rows:
        tokens = tokenizer.encode(as_plain_text(row.text.strip()))
        # Blocks overlap by a token, since nothing predicts a block's first.
        for start in range(0, len(tokens) - 1, size - 1):
            block = tokens[start : start + size]
            yield Example(input_ids=block, labels=block)
