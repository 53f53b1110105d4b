"""Questions to measure with, each with a library that answers it and one that does not."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from agents.evals.retrieval import PassageRow
from agents.outcome import Source
from agents.retrieval.passages import cut_passages
from agents.retrieval.ranking import settle
from agents.retrieval.shelf import Shelf
from agents.tools.claims import words_of
from agents.tools.self_check import SNIPPETS
from model.data.jsonl import read_rows
from model.errors import MenoError
from model.serving.encoders import Embedder, Reranker

# Model-written, like the passages beside it.
BUILT_IN = Path(__file__).with_name("bench") / "questions.jsonl"

Row = TypeVar("Row")
Alternatives = str | list[str]


class QuestionRow(BaseModel):
    """As in SQuAD and CMRC (`passage_id`, `answers`), or in RGB (`positive`, `answer`)."""

    question: str
    # Any one of these is right.
    answers: list[str] = []
    # All of these are needed.
    answer: str | list[Alternatives] = []
    passage_id: int | str | None = None
    answerable: bool = True
    positive: list[Alternatives] = []
    negative: list[str] = []

    def is_answered_by(self, reply: str) -> bool:
        needed = [self.answer] if isinstance(self.answer, str) else self.answer or [self.answers]
        said = _comparable(reply)
        return all(
            any(_comparable(form) in said for form in ([part] if isinstance(part, str) else part))
            for part in needed
        )


@dataclass(frozen=True)
class Material:
    """A library made of a function, so that each question can have its own."""

    find: Callable[[str], Sequence[Source]]

    async def search(self, query: str, limit: int) -> Sequence[Source]:
        return (await asyncio.to_thread(self.find, query))[:limit]


@dataclass(frozen=True)
class QuestionSet:
    rows: Sequence[QuestionRow]
    passages: Sequence[PassageRow]

    def shelve(self, embedder: Embedder, reranker: Reranker) -> Shelf:
        sources = (Source(str(p.id), "", t) for p in self.passages for t in cut_passages(p.text))
        return Shelf(sources, embedder, reranker)


def read_questions(
    file: Path, passages: Path | None, *, skip: int, size: int, limit: int | None
) -> QuestionSet:
    rows = [row for row in read_rows(file, QuestionRow) if row.answerable]
    library: list[PassageRow] = []
    if any(row.passage_id is not None for row in rows):
        beside = file.with_name("passages.jsonl.gz" if file.suffix == ".gz" else "passages.jsonl")
        library = list(islice(read_rows(passages or beside, PassageRow), skip, skip + size))
        ids = {str(passage.id) for passage in library}
        rows = [row for row in rows if str(row.passage_id) in ids]
    if not rows:
        raise MenoError(f"{file} has no answerable question on these passages. Check --skip.")
    return QuestionSet(evenly(rows, limit), library)


def evenly(rows: Sequence[Row], limit: int | None) -> list[Row]:
    count = min(limit or len(rows), len(rows))
    return [rows[place * len(rows) // count] for place in range(count)]


def with_answer(row: QuestionRow, shelf: Shelf) -> Material:
    """Of a row's own snippets, one that answers comes third among those that do not."""
    if not row.positive:
        return Material(shelf.find)
    answering = [part[0] for part in row.positive if isinstance(part, list)] or row.positive[:1]
    return _snippets([*row.negative[:2], *map(str, answering), *row.negative[2:]])


def without_answer(row: QuestionRow, shelf: Shelf, reranker: Reranker) -> Material:
    """The other passages on the same subject remain."""
    if row.positive:
        return _snippets(row.negative)

    def find(query: str) -> list[Source]:
        others = [pair for pair in shelf.rank(query) if pair[1].source != str(row.passage_id)]
        return settle(query, others, reranker)

    return Material(find)


def _snippets(texts: Sequence[str]) -> Material:
    found = [Source(f"snippet {n}", "", text) for n, text in enumerate(texts[:SNIPPETS], start=1)]
    return Material(lambda query: found)


def _comparable(text: str) -> str:
    """Equal whatever the articles, inflections and spelling of numbers."""
    return f" {' '.join(words_of(text)) or text.casefold()} "
