"""Learn from pairs which reply a teacher prefers, by the Bradley-Terry loss."""

import time
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import torch
from accelerate import PartialState
from safetensors.torch import load_file, save_file

from model.data.rows import Pair
from model.errors import MenoError
from model.training.curves import write_curves
from model.training.features import Reply, context_of
from model.training.job import Figures, Job, Report, say
from model.training.recipe import Reward
from model.training.results import finish
from model.training.scorer import Head, Reader, Scorer

_MOST_STEPS = 60
_REPLIES_A_CHECKPOINT = 512

Comparison = tuple[Reply, Reply]


def reward(job: Job[Reward]) -> Report:
    began, stage = time.monotonic(), job.stage
    learnt, unseen = (comparisons(rows) for rows in job.read(Pair, context_of))
    if not learnt:
        raise MenoError(f"{job.data} has no pair of different replies.")
    processes = PartialState(cpu=not job.setup.gpu)
    reader = Reader(stage.encoder, job.hub_url, stage.max_tokens, processes.device)
    meanings = _read([*learnt, *unseen], reader, job)
    head, curve = fit(learnt, meanings, stage.decay)
    figures = {}
    if unseen:
        replies = _replies(unseen)
        scores = head.score(*head.inputs(replies, _stacked(replies, meanings))).tolist()
        figures = agreement(unseen, dict(zip(replies, scores, strict=True)))
        # Pairs are scarce, so once they have measured it the rest are learnt from too.
        head, curve = fit([*learnt, *unseen], meanings, stage.decay)
    if processes.is_main_process:
        write_curves(job.out, curve)
    report = Report(
        fingerprint=job.fingerprint,
        kind=stage.kind,
        rows=len(learnt) + len(unseen),
        held_out=len(unseen),
        steps=len(curve),
        seconds=time.monotonic() - began,
        before={},
        after=figures,
    )
    return finish(job, report, Scorer(reader, head).save)


def comparisons(pairs: Sequence[Pair]) -> list[Comparison]:
    return [
        (Reply(context_of(pair), pair.chosen), Reply(context_of(pair), pair.rejected))
        for pair in pairs
        if pair.chosen != pair.rejected
    ]


def fit(
    pairs: Sequence[Comparison], meanings: Mapping[str, Any], decay: float
) -> tuple[Head, list[Figures]]:
    """A reply is scored once, however many pairs it is in."""
    replies = _replies(pairs)
    vectors = _stacked(replies, meanings)
    head = Head.untrained(replies, vectors)
    inputs = head.inputs(replies, vectors)
    places = {reply: place for place, reply in enumerate(replies)}
    chosen, rejected = torch.tensor([[places[reply] for reply in pair] for pair in pairs]).T
    weights = head.weights.requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=_MOST_STEPS, line_search_fn="strong_wolfe")
    curve: list[Figures] = []

    def loss() -> Any:
        optimizer.zero_grad()
        scores = head.score(*inputs)
        margins = scores[chosen] - scores[rejected]
        total = torch.nn.functional.softplus(-margins).sum() + decay / 2 * weights.square().sum()
        (mean := total / len(pairs)).backward()
        right = (margins > 0).float().mean().item()
        curve.append({"step": len(curve) + 1, "loss": mean.item(), "prefers_chosen": right})
        return mean

    optimizer.step(loss)
    weights.requires_grad_(False)
    return head, curve


def measure(scorer: Scorer, pairs: Sequence[Comparison]) -> Figures:
    replies = _replies(pairs)
    return agreement(pairs, dict(zip(replies, scorer.scores(replies), strict=True)))


def agreement(pairs: Sequence[Comparison], scores: Mapping[Reply, float]) -> Figures:
    """Beside the rule "pick the longer", and on the pairs where that rule is wrong."""
    right = [scores[chosen] > scores[rejected] for chosen, rejected in pairs]
    longer = [len(chosen.text) > len(rejected.text) for chosen, rejected in pairs]
    figures = {"prefers_chosen": fmean(right), "longer_is_chosen": fmean(longer)}
    if hard := [each for each, is_longer in zip(right, longer, strict=True) if not is_longer]:
        figures["prefers_chosen_if_shorter"] = fmean(hard)
    return figures


def _read(pairs: Sequence[Comparison], reader: Reader, job: Job[Reward]) -> dict[str, Any]:
    """The slow part, so the processes share it and each piece is kept as it is done."""
    processes, batch = PartialState(), job.stage.batch
    texts = list(dict.fromkeys(reply.text for reply in _replies(pairs)))
    starts = range(0, len(texts), _REPLIES_A_CHECKPOINT)
    files = {start: job.checkpoints / f"meanings-{start}.safetensors" for start in starts}
    job.checkpoints.mkdir(parents=True, exist_ok=True)
    for start in starts[processes.process_index :: processes.num_processes]:
        piece = texts[start : start + _REPLIES_A_CHECKPOINT]
        if not files[start].exists():
            read = [reader.meanings(piece[at : at + batch]) for at in range(0, len(piece), batch)]
            save_file({"meanings": torch.cat(read)}, draft := files[start].with_suffix(".part"))
            draft.replace(files[start])
        say(f"  read {start + len(piece)} of {len(texts)} replies")
    processes.wait_for_everyone()
    meanings = torch.cat([load_file(file)["meanings"] for file in files.values()])
    return dict(zip(texts, meanings, strict=True))


def _replies(pairs: Sequence[Comparison]) -> list[Reply]:
    """By length, so that a batch has little padding."""
    return sorted({reply for pair in pairs for reply in pair}, key=lambda r: (len(r.text), r))


def _stacked(replies: Sequence[Reply], meanings: Mapping[str, Any]) -> Any:
    return torch.stack([meanings[reply.text] for reply in replies])
