"""Compute each token of a batch once, however many of its rows begin the same way.

Half of a tutor's row is its system prompt, and the replies that `dpo` and `rlhf` compare share
all of their prompt. So a batch is folded into a tree of prefixes and run as one sequence, in which
a token attends to its ancestors alone. Losses and gradients are those of the padded batch.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Self

import torch
from transformers import DynamicCache

from model.training.dialogues import IGNORED

# Attention over the tree is dense, so beyond this the padded batch is cheaper.
MOST_NODES = 4096
_PER_TOKEN = ("log_probs", "entropy", "mean_logits", "is_top1", "label_mask")


@dataclass(frozen=True)
class Tree:
    # For each place in the batch, its node. Padding has the first one's.
    nodes: Any
    inputs: dict[str, Any]

    @classmethod
    def of(cls, tokens: Any, present: Any) -> Self | None:
        known: dict[tuple[int, int], int] = {}
        depths: list[int] = []
        nodes = []
        for row, kept in zip(tokens.tolist(), present.tolist(), strict=True):
            node, depth, path = -1, 0, []
            for token, is_real in zip(row, kept, strict=True):
                if is_real:
                    node = known.setdefault((node, token), len(known))
                    if node == len(depths):
                        depths.append(depth)
                    depth += 1
                path.append(node if is_real else 0)
            nodes.append(path)
        if len(known) > MOST_NODES:
            return None
        places = tokens.new_tensor(nodes)
        in_row = torch.zeros(len(nodes), len(known), device=tokens.device)
        in_row.scatter_add_(1, places, present.float())
        # A parent is numbered before its children.
        sees = (in_row.T @ in_row > 0).tril()
        inputs = {
            "input_ids": tokens.new_tensor([[token for _, token in known]]),
            "position_ids": tokens.new_tensor([depths]),
            "attention_mask": sees[None, None],
        }
        return cls(places, inputs)


def share_prefixes(policy: Any) -> None:
    """Call it once a TRL trainer has the model, since that replaces `forward` too."""
    model = policy.get_base_model()
    config = model.config
    layers = set(getattr(config, "layer_types", None) or ["full_attention"])
    # The tree's mask would take the place of a sliding window's, and a recurrent layer has none.
    if layers != {"full_attention"} or getattr(config, "sliding_window", None):
        return
    if config._attn_implementation != "sdpa":
        return
    padded = model.forward

    @wraps(padded)
    def forward(input_ids: Any, attention_mask: Any = None, **options: Any) -> Any:
        cache = options.get("cache")
        scoring = options.get("fused_lm_head")
        prefilling = isinstance(cache, DynamicCache) and cache.get_seq_length() == 0
        present = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        tree = Tree.of(input_ids, present) if scoring or prefilling else None
        if tree is None:
            return padded(input_ids=input_ids, attention_mask=attention_mask, **options)
        if scoring:
            return _score(tree, options["labels"], padded, model.base_model)
        return _prefill(tree, cache, padded)

    model.forward = forward


def _score(tree: Tree, labels: Any, forward: Callable[..., Any], backbone: Any) -> Any:
    """The vocabulary is scored only where there is a label."""
    wanted = labels[:, 1:] != IGNORED
    before_label = tree.nodes[:, :-1][wanted]

    def select(module: Any, inputs: Any, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[:, before_label]

    with backbone.register_forward_hook(select):
        output = forward(
            **tree.inputs, shift_labels=labels[:, 1:][wanted][None], fused_lm_head=True
        )
    in_rows = {
        name: values.new_zeros(wanted.shape).masked_scatter(wanted, values)
        for name in _PER_TOKEN
        if (values := getattr(output, name)) is not None
    }
    return replace(output, **in_rows)


def _prefill(tree: Tree, cache: Any, forward: Callable[..., Any]) -> Any:
    """Generation goes on row by row, so each row gets its own copy of the keys and values."""
    output = forward(
        **tree.inputs,
        cache=DynamicCache(),
        use_cache=True,
        logits_to_keep=tree.nodes[:, -1],
    )
    for number, layer in enumerate(output.cache.layers):
        keys, values = (
            each[0][:, tree.nodes].transpose(0, 1) for each in (layer.keys, layer.values)
        )
        cache.update(keys, values, number)
    return replace(output, logits=output.logits.transpose(0, 1), cache=cache)
