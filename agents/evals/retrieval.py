"""How often the right passage comes first, beside a plain sum of BM25 and dense scores."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from agents.outcome import Source
from agents.retrieval.index import Block, Entry, keys_of, term_weights
from agents.retrieval.passages import NO_VECTORS, cut_passages, words
from agents.retrieval.ranking import settle
from agents.retrieval.shelf import Shelf
from agents.tools.self_check import SNIPPETS
from model.errors import MenoError
from model.serving.encoders import Embedder, Reranker


class PassageRow(BaseModel):
    id: int | str
    text: str


class QuestionRow(BaseModel):
    question: str
    passage_id: int | str
    answerable: bool = True


@dataclass
class Tally:
    missed_first: int = 0
    missed_top_five: int = 0

    def add(self, ranking: Sequence[str], right: str) -> None:
        self.missed_first += right not in ranking[:1]
        self.missed_top_five += right not in ranking[:SNIPPETS]


class Trial:
    """Meno's search and the plain methods, over the same passages. Blocks while it embeds."""

    def __init__(
        self, passages: Sequence[PassageRow], embedder: Embedder, reranker: Reranker
    ) -> None:
        self._embedder, self._reranker = embedder, reranker
        self._names = [str(passage.id) for passage in passages]
        sources = (Source(str(p.id), "", text) for p in passages for text in cut_passages(p.text))
        self.shelf = Shelf(sources, embedder, reranker)
        self._vectors = embedder.embed([passage.text for passage in passages])
        self._words = Block([Entry(0, keys_of(words(p.text)), NO_VECTORS) for p in passages])

    def rankings(self, question: str) -> dict[str, list[str]]:
        """Passage ids, best first, by each method."""
        keyword, dense = self._keyword_and_dense(question)
        ranked = self.shelf.rank(question)
        return {
            "bm25": self._best(keyword),
            "dense": self._best(dense),
            "plain_sum": self._best(_scaled(keyword) + _scaled(dense)),
            "meno_first_stage": [source.source for _, source in ranked],
            "meno": [source.source for source in settle(question, ranked, self._reranker)],
        }

    def plain_scores(self, question: str) -> dict[str, float]:
        """The plain sum by passage id, on a scale that is the same for every question."""
        keyword, dense = self._keyword_and_dense(question)
        return dict(zip(self._names, (keyword + dense).tolist(), strict=True))

    def _keyword_and_dense(
        self, question: str
    ) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        weights = term_weights([self._words], words(question))
        keyword = self._words.bm25(weights, float(self._words.lengths.mean()))
        return keyword, self._vectors @ self._embedder.embed_one(question)

    def _best(self, scores: NDArray[np.floating]) -> list[str]:
        return [self._names[place] for place in np.argsort(-scores)[:SNIPPETS]]


def answered_by(
    passages: Sequence[PassageRow], questions: Iterable[QuestionRow], limit: int | None
) -> list[QuestionRow]:
    ids = {str(passage.id) for passage in passages}
    answered = [row for row in questions if row.answerable and str(row.passage_id) in ids]
    if not answered:
        raise MenoError("No question's `passage_id` is among these passages. Check --skip.")
    count = min(limit or len(answered), len(answered))
    return [answered[place * len(answered) // count] for place in range(count)]


def evaluate(trial: Trial, questions: Iterable[QuestionRow]) -> dict[str, Tally]:
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for row in questions:
        for method, ranking in trial.rankings(row.question).items():
            tallies[method].add(ranking, str(row.passage_id))
    return dict(tallies)


def _scaled(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(np.interp(scores, [scores.min(), scores.max()], [0, 1]))
