"""BERTScore's F1: how well each token of one text is matched by some token of the other."""

from collections.abc import Sequence

import torch

from model.training.scorer import Reader


def bertscores(replies: Sequence[str], references: Sequence[str], reader: Reader) -> list[float]:
    """From the reader's last layer, with no IDF weights and no rescaling."""
    return [_f1(*pair, reader) for pair in zip(replies, references, strict=True)]


def _f1(reply: str, reference: str, reader: Reader) -> float:
    states, present = reader.layers([reply, reference])
    ours, theirs = (
        torch.nn.functional.normalize(vectors[kept].float(), dim=-1)
        for vectors, kept in zip(states[-1], present, strict=True)
    )
    likeness = ours @ theirs.T
    # The marks at either end may be matched, but are not themselves scored.
    precision, recall = (likeness.max(dim=side).values[1:-1] for side in (1, 0))
    if not len(precision) or not len(recall):
        return 0.0
    return float(2 / (1 / precision.mean() + 1 / recall.mean()))
