"""A reply's first token decides whether it asks or tells, yet is a fiftieth of the loss.

A small model given few steps learns each kind of reply, but not which switch calls for it.
"""

from typing import Any


def opening_likelihood(output: Any) -> Any:
    """The summed log probability of each reply's first token, from TRL's fused head."""
    labelled = output.label_mask.bool()
    opens = labelled.clone()
    opens[:, 1:] &= ~labelled[:, :-1]
    return output.log_probs[opens].sum()


def stress_openings(trainer: Any, weight: float) -> None:
    """In training only, so that the loss that is reported on held-out rows stays the usual one."""
    plain, steps = trainer.compute_loss, trainer.args.gradient_accumulation_steps

    def compute_loss(model: Any, inputs: Any, **options: Any) -> Any:
        # Asked for its outputs, the trainer would run the model again to build the logits.
        outputs: list[Any] = []
        with model.register_forward_hook(lambda _, __, output: outputs.append(output)):
            loss = plain(model, inputs, **options)
        if not model.training:
            return loss
        [output] = outputs
        return loss - (weight - 1) * opening_likelihood(output) / output.label_mask.sum() / steps

    trainer.compute_loss = compute_loss
