"""Direct preference optimisation: learn from pairs of replies, with no reward model."""

from collections.abc import Iterator, Sequence

from datasets import Dataset
from trl import DPOConfig, DPOTrainer

from model.data.rows import Message, Pair
from model.training.dialogues import Template
from model.training.features import context_of
from model.training.fitting import arguments, tune
from model.training.job import Job, Report, say
from model.training.loading import load_policy, load_tokenizer
from model.training.recipe import Dpo

_FIGURES = {"loss": "loss", "rewards/accuracies": "prefers_chosen", "rewards/margins": "margin"}


class _Trainer(DPOTrainer):  # type: ignore[misc]
    def _prepare_dataset(self, dataset: Dataset, *_: object) -> Dataset:
        """The rows are tokens already, split where the server splits prompt from reply."""
        return dataset


def dpo(job: Job[Dpo]) -> Report:
    pairs, held_out = job.read(Pair, context_of)
    tokenizer = load_tokenizer(job)
    template, limit = Template(tokenizer), job.stage.max_tokens
    learnt, unseen = (list(_tokenized(rows, template, limit)) for rows in (pairs, held_out))
    job.require(learnt, "pair of different replies")
    if left_out := len(pairs) - len(learnt):
        say(f"  {left_out} pairs are alike or longer than {limit} tokens, and are left out")
    trainer = _Trainer(
        load_policy(job),
        args=DPOConfig(**arguments(job), beta=job.stage.beta, max_length=None),
        train_dataset=Dataset.from_list(learnt),
        eval_dataset=Dataset.from_list(unseen) if unseen else None,
        processing_class=tokenizer,
    )
    return tune(job, trainer, (len(learnt), len(unseen)), _FIGURES)


def _tokenized(
    pairs: Sequence[Pair], template: Template, max_tokens: int
) -> Iterator[dict[str, list[int]]]:
    for pair in pairs:
        if not pair.messages:
            continue
        prompt = template.tokens(template.prompt(pair.messages))
        chosen, rejected = (
            template.tokens(
                template.reply([*pair.messages, Message(role="assistant", content=text)])
            )
            for text in (pair.chosen, pair.rejected)
        )
        if chosen != rejected and len(prompt) + max(len(chosen), len(rejected)) <= max_tokens:
            yield {"prompt_ids": prompt, "chosen_ids": chosen, "rejected_ids": rejected}
