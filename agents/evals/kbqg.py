"""KQG-CoT+ beside its ablations, on forms whose questions people wrote.

The figures are of the model's own words, before any check or repair.
"""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import Literal, get_args

from agents.evals.questions import evenly
from agents.evals.quiz_metrics import bleu_4, gain, meteor, rouge_l
from agents.quizzes.facts.demonstrations import SHOWN, Demonstration, choose
from agents.quizzes.facts.wording import Wording, by_rule, is_faithful, language_of_form
from agents.turn import Toolkit

Arm = Literal["kqg_cot_plus", "standard", "random_demonstrations"]
ARMS: tuple[Arm, ...] = get_args(Arm)
POOL = 400


def split(
    rows: Sequence[Demonstration], skip: int, limit: int | None
) -> tuple[list[Demonstration], list[Demonstration]]:
    """The rows to test, and the pool of demonstrations. No form is in both, or in one twice."""
    different = list({row.form: row for row in reversed(rows)}.values())[::-1]
    tested = evenly(different[1::2][skip:], limit)
    return tested, evenly(different[::2], POOL)


def wording_for(arm: Arm, pool: Sequence[Demonstration], toolkit: Toolkit) -> Wording:
    """Blocks. The two ablations are shown the same random twelve."""
    if arm == "kqg_cot_plus":
        shown = choose(pool, toolkit.embedder)
    else:
        shown = Random(0).sample(pool, min(SHOWN, len(pool)))
    language = language_of_form(pool[0].form)
    return Wording(toolkit.model, shown, language, by_steps=arm != "standard")


def figures(rows: Sequence[Demonstration], arms: dict[Arm, list[str]]) -> dict[str, object]:
    ruled = [by_rule(row.form) for row in rows]
    found: dict[str, object] = {"rows": len(rows)}
    pairs = {}
    for arm, written in (*arms.items(), ("by_rule", ruled)):
        both = list(zip(written, rows, strict=True))
        pairs[arm] = [(ours, row.question) for ours, row in both]
        # These sets' questions often lack the mark.
        marked = ((ours.rstrip(" ?？.") + "?", row.form) for ours, row in both)
        found[arm] = {
            "bleu_4": bleu_4(pairs[arm]),
            "meteor": meteor(pairs[arm]),
            "rouge_l": rouge_l(pairs[arm]),
            "passes_the_check": 100 * fmean(is_faithful(ours, form, ()) for ours, form in marked),
        }
    for arm in ("standard", "random_demonstrations"):
        if arm in pairs and "kqg_cot_plus" in pairs:
            found[f"gain_in_bleu_4_on_{arm}"] = gain(bleu_4, pairs["kqg_cot_plus"], pairs[arm])
    return found
