"""Whether the self-check passes something when the library answers, and nothing when it cannot."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from agents.evals.questions import Material, QuestionRow, with_answer, without_answer
from agents.evals.retrieval import Trial
from agents.retrieval.shelf import Shelf
from agents.tools.self_check import SNIPPETS, judge
from model.serving.encoders import Reader, Reranker

BASELINE_PASSES = 0.9


@dataclass(frozen=True)
class Rates:
    questions: int
    passes_when_answered: float
    refuses_when_missing: float
    # For one search with its check.
    cpu_milliseconds: float


def measure(
    rows: Iterable[QuestionRow], shelf: Shelf, reranker: Reranker, verifier: Reader
) -> Rates:
    def passes(question: str, library: Material) -> bool:
        hits = library.find(question)[:SNIPPETS]
        return any(verdict.helpful for verdict in judge(question, hits, reranker, verifier))

    passed, refused, spent = [], [], []
    for row in rows:
        began = time.process_time()
        passed.append(passes(row.question, with_answer(row, shelf)))
        spent.append(time.process_time() - began)
        refused.append(not passes(row.question, without_answer(row, shelf, reranker)))
    count = len(passed)
    return Rates(count, sum(passed) / count, sum(refused) / count, 1000 * sum(spent) / count)


def plain_sum_refuses(rows: Sequence[QuestionRow], trial: Trial) -> float:
    """With the best threshold that passes BASELINE_PASSES of these very questions."""
    answered, missing = [], []
    for row in rows:
        scores = trial.plain_scores(row.question)
        answered.append(max(scores.values()))
        del scores[str(row.passage_id)]
        missing.append(max(scores.values(), default=0))
    return float(np.mean(np.array(missing) < np.quantile(answered, 1 - BASELINE_PASSES)))
