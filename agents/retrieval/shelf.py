"""A library that lives in memory, for evaluations and for material that is used once."""

import asyncio
from collections.abc import Iterable, Sequence

from agents.outcome import Source
from agents.retrieval.index import Block, Entry
from agents.retrieval.passages import Passage, embed_passage, passage_keys
from agents.retrieval.ranking import rank, settle
from model.serving.encoders import Embedder, Reranker


class Shelf:
    def __init__(self, sources: Iterable[Source], embedder: Embedder, reranker: Reranker) -> None:
        """Blocks while it embeds. Each source is one passage: see `cut_passages`."""
        self._embedder, self._reranker = embedder, reranker
        self._passages = [Passage(s, embed_passage(s.text, embedder)) for s in sources if s.text]
        entries = [
            Entry(place, passage_keys(passage.source), passage.vectors)
            for place, passage in enumerate(self._passages)
        ]
        self._blocks = [Block(entries)] if entries else []

    async def search(self, query: str, limit: int) -> list[Source]:
        return (await asyncio.to_thread(self.find, query))[:limit]

    def find(self, query: str) -> list[Source]:
        return settle(query, self.rank(query), self._reranker)

    def rank(self, query: str) -> list[tuple[float, Source]]:
        return rank(query, self._blocks, self._fetch, self._embedder)

    def _fetch(self, places: Sequence[int]) -> dict[int, Passage]:
        return {place: self._passages[place] for place in places}
