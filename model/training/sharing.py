"""Compute each token of a batch once, however many of its rows begin the same way.

Half of a tutor's row is its system prompt, and the replies that `dpo` and `rlhf` compare share
all of their prompt. So a batch is folded into a tree of prefixes, with no padding, and only
attention is done row by row. Losses and gradients are those of the padded batch.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from itertools import compress
from typing import Any, Self

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AttentionInterface, AttentionMaskInterface, DynamicCache
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from model.training.dialogues import IGNORED

_ATTENTION = "shared_prefixes"
_PER_TOKEN = ("log_probs", "entropy", "mean_logits", "is_top1", "label_mask")


@dataclass(frozen=True)
class Tree:
    # For each node: its token, its place in a row, and the first row that has it.
    tokens: Any
    depths: Any
    owners: Any
    # The node at each place of the batch, and of the same rows with all padding moved to the end.
    nodes: Any
    paths: Any

    @classmethod
    def of(cls, tokens: Any, present: Any) -> Self:
        known: dict[tuple[int, int], int] = {}
        facts: list[tuple[int, int, int]] = []
        paths = []
        for number, (row, kept) in enumerate(zip(tokens.tolist(), present.tolist(), strict=True)):
            node, path = -1, []
            for depth, token in enumerate(compress(row, kept)):
                node = known.setdefault((node, token), len(known))
                if node == len(facts):
                    facts.append((token, depth, number))
                path.append(node)
            paths.append(tokens.new_tensor(path))
        nodes = torch.zeros_like(tokens).masked_scatter(present.bool(), torch.cat(paths))
        words, depths, owners = tokens.new_tensor(facts).T
        return cls(words, depths, owners, nodes, pad_sequence(paths, batch_first=True))

    @property
    def inputs(self) -> dict[str, Any]:
        return {
            "input_ids": self.tokens[None],
            "position_ids": self.depths[None],
            # A mask of four dimensions is taken as ready, so none is built for the whole tree.
            "attention_mask": self.tokens.new_ones(1, 1, 1, 1, dtype=torch.bool),
            "tree": self,
        }


def share_prefixes(policy: Any) -> None:
    """Call it once a TRL trainer has the model, since that replaces `forward` too."""
    model = policy.get_base_model()
    config = model.config
    layers = set(getattr(config, "layer_types", None) or ["full_attention"])
    # A sliding window is kept by the mask, and a recurrent layer would run across rows.
    if layers != {"full_attention"} or getattr(config, "sliding_window", None):
        return
    if config._attn_implementation != "sdpa" or not model.is_backend_compatible():
        return
    AttentionInterface.register(_ATTENTION, _attend)
    AttentionMaskInterface.register(_ATTENTION, sdpa_mask)
    config._attn_implementation = _ATTENTION
    padded = model.forward

    @wraps(padded)
    def forward(input_ids: Any, attention_mask: Any = None, **options: Any) -> Any:
        cache = options.get("cache")
        present = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        if options.get("fused_lm_head"):
            return _score(Tree.of(input_ids, present), options["labels"], padded, model.base_model)
        if isinstance(cache, DynamicCache) and cache.get_seq_length() == 0:
            return _prefill(Tree.of(input_ids, present), cache, padded)
        return padded(input_ids=input_ids, attention_mask=attention_mask, **options)

    model.forward = forward


def _attend(
    layer: Any,
    query: Any,
    key: Any,
    value: Any,
    mask: Any,
    tree: Tree | None = None,
    **options: Any,
) -> tuple[Any, None]:
    if tree is None:
        return sdpa_attention_forward(layer, query, key, value, mask, **options)[0], None
    # With all padding at the end, being causal is the only mask that is needed.
    in_rows = (_in_rows(each, tree.paths) for each in (query, key, value))
    attended, _ = sdpa_attention_forward(
        layer,
        *in_rows,
        None,
        dropout=options["dropout"],
        scaling=options["scaling"],
        is_causal=True,
    )
    return attended[tree.owners, tree.depths][None], None


def _in_rows(states: Any, nodes: Any) -> Any:
    """From (1, head, node, width) to (row, head, place, width)."""
    chosen = states[0].transpose(0, 1).index_select(0, nodes.flatten())
    return chosen.unflatten(0, nodes.shape).transpose(1, 2)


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
        cache.update(_in_rows(layer.keys, tree.nodes), _in_rows(layer.values, tree.nodes), number)
    return replace(output, logits=output.logits.transpose(0, 1), cache=cache)
