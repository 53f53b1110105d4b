"""How often the right passage comes first, beside a plain sum of BM25 and dense scores."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from agents.outcome import Source
from agents.retrieval.index import Block, Entry, keys_of, term_weights
from agents.retrieval.passages import cut_passages
from agents.retrieval.ranking import settle
from agents.retrieval.shelf import Shelf
from agents.tools.self_check import SNIPPETS
from model.serving.encoders import Embedder, Reranker
from prompts.language import HAN

_RUN = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+")


class PassageRow(BaseModel):
    id: int | str
    text: str


class QuestionRow(BaseModel):
    question: str
    passage_id: int | str
    answerable: bool = True


@dataclass
class Tally:
    questions: int = 0
    missed_first: int = 0
    missed_top_five: int = 0

    def add(self, ranking: Sequence[str], right: str) -> None:
        self.questions += 1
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
        self._shelf = Shelf(sources, embedder, reranker)
        self._vectors = embedder.embed([passage.text for passage in passages])
        no_vectors = np.empty((0, 0), np.int8)
        self._words = Block([Entry(0, keys_of(_words(p.text)), no_vectors) for p in passages])

    def rankings(self, question: str) -> dict[str, list[str]]:
        """Passage ids, best first, by each method."""
        weights = term_weights([self._words], _words(question))
        keyword = self._words.bm25(weights, float(self._words.lengths.mean()))
        dense = self._vectors @ self._embedder.embed_one(question)
        ranked = self._shelf.rank(question)
        return {
            "BM25": self._best(keyword),
            "dense": self._best(dense),
            "plain sum": self._best(_scaled(keyword) + _scaled(dense)),
            "Meno without the cross-encoder": [source.source for _, source in ranked],
            "Meno": [source.source for source in settle(question, ranked, self._reranker)],
        }

    def _best(self, scores: NDArray[np.floating]) -> list[str]:
        return [self._names[place] for place in np.argsort(-scores)[:SNIPPETS]]


def evaluate(trial: Trial, questions: Iterable[QuestionRow]) -> dict[str, Tally]:
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for row in questions:
        for method, ranking in trial.rankings(row.question).items():
            tallies[method].add(ranking, str(row.passage_id))
    return dict(tallies)


def _words(text: str) -> Iterator[str]:
    """The usual tokens: lower-case words, and pairs of Chinese characters."""
    for run in _RUN.findall(text.lower()):
        if HAN.match(run):
            yield from (run[start : start + 2] for start in range(max(1, len(run) - 1)))
        else:
            yield run


def _scaled(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    return (scores - scores.min()) / (np.ptp(scores) or 1)
