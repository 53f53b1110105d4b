"""Chain-of-Exemplar on a set of questions reversed: from a context and an answer to the rest.

The figures are of the model's own words, before any check or repair.
"""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from statistics import fmean
from typing import Literal, get_args

from agents.evals.quiz_metrics import bleu_4, distinct, gain, rouge_l
from agents.outcome import Source
from agents.quizzes.chain import STEPS, Chain, listed, odds_of_key, reply_of
from agents.quizzes.exemplars import Exemplar, bank, nearest
from agents.quizzes.options import holds, same_option
from agents.quizzes.question import Question
from agents.turn import Toolkit

Arm = Literal["exemplar", "no_exemplar", "no_rationale", "own_bank"]
ARMS: tuple[Arm, ...] = get_args(Arm)


@dataclass
class Written:
    question: str | None = None
    distractors: list[str] = field(default_factory=list)
    # Whether the model, sitting the set's question with these distractors, picks the key.
    is_solved: bool | None = None


@dataclass(frozen=True)
class Trial:
    toolkit: Toolkit
    exemplars: Sequence[Exemplar]
    questions_only: bool

    async def write(self, row: Exemplar, arm: Arm) -> Written:
        among = {"no_exemplar": [], "own_bank": bank()}.get(arm, self.exemplars)
        embedder, model = self.toolkit.embedder, self.toolkit.model
        shown = await asyncio.to_thread(nearest, row.context, row.answer, None, among, embedder)
        steps = tuple(step for step in STEPS if (step, arm) != ("rationale", "no_rationale"))
        chain = Chain(model, row.context, row.answer, shown, steps)
        written = Written(None if arm == "no_rationale" else await chain.ask("question"))
        if self.questions_only:
            return written
        # The set's own question, so that every arm's distractors are for the same one.
        chain.settle("question", row.question)
        if "rationale" in steps:
            chain.settle("rationale", await chain.ask("rationale") or row.context)
        written.distractors = listed(await chain.ask("distractors"))
        options = (row.answer, *written.distractors)
        sat = Question(row.question, options, 0, "", Source("", "", ""))
        odds = await odds_of_key(sat.shuffled(Random(row.question)), model)
        written.is_solved = odds > 0.5
        return written


def figures(rows: Sequence[Exemplar], arms: dict[Arm, list[Written]]) -> dict[str, object]:
    found: dict[str, object] = {"rows": len(rows)}
    asked = {}
    for arm, written in arms.items():
        both = list(zip(written, rows, strict=True))
        pairs = [(ours.question, row.question) for ours, row in both if ours.question is not None]
        asked[arm] = pairs
        found[arm] = (_of_questions(pairs) if pairs else {}) | _of_distractors(both)
    for arm in ("exemplar", "own_bank"):
        if arm in asked and "no_exemplar" in asked:
            found[f"{arm}_gain_in_rouge_l"] = gain(rouge_l, asked[arm], asked["no_exemplar"])
    return found


def _of_questions(pairs: list[tuple[str, str]]) -> dict[str, float]:
    texts = [ours for ours, _ in pairs]
    return {
        "bleu_4": bleu_4(pairs),
        "rouge_l": rouge_l(pairs),
        "distinct_1": distinct(texts, 1),
        "distinct_2": distinct(texts, 2),
    }


def _of_distractors(both: list[tuple[Written, Exemplar]]) -> dict[str, float]:
    if both[0][0].is_solved is None:
        return {}
    pairs = [("; ".join(ours.distractors), reply_of(row, "distractors")) for ours, row in both]
    return {
        "distractor_rouge_l": rouge_l(pairs),
        "qa_accuracy": _share(bool(ours.is_solved) for ours, _ in both),
        # A distractor that is right lowers the accuracy too, so read the two together.
        "distractors_valid": _share(_are_valid(ours.distractors, row) for ours, row in both),
    }


def _are_valid(distractors: Sequence[str], row: Exemplar) -> bool:
    """So far as code can tell: there are some, all different, and none holds the key."""
    return bool(distractors) and not any(
        holds(one, row.answer) or any(same_option(one, o) for o in (row.answer, *distractors[:at]))
        for at, one in enumerate(distractors)
    )


def _share(verdicts: Iterable[bool]) -> float:
    return 100 * fmean(verdicts)
