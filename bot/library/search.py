"""Searching the store, through indexes that each process derives from it and keeps in step."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from threading import Lock
from weakref import WeakKeyDictionary

from agents.outcome import Source
from agents.retrieval.index import Block
from agents.retrieval.passages import Passage
from agents.retrieval.ranking import rank, settle
from bot.library import catalogue
from bot.library.catalogue import Document
from bot.store.database import Database
from model.serving.encoders import Embedder, Reranker

log = logging.getLogger(__name__)

# Bounds the memory that indexing takes, and the work after one document comes or goes.
BLOCK_PASSAGES = 5000


@dataclass(frozen=True)
class _Group:
    """Documents that were indexed together."""

    documents: frozenset[Document]
    blocks: list[Block]

    @property
    def is_full(self) -> bool:
        return sum(document.passages for document in self.documents) >= BLOCK_PASSAGES


class _Index:
    """Of one class's documents, or of the school's."""

    def __init__(self) -> None:
        self._groups: list[_Group] = []
        self._lock = Lock()

    def blocks(self, database: Database, shelved: Sequence[Document], stamp: str) -> list[Block]:
        with self._lock:
            wanted = set(shelved)
            if wanted != self._indexed():
                self._groups = [
                    group for group in self._groups if group.documents <= wanted and group.is_full
                ]
                for documents in _grouped(sorted(wanted - self._indexed())):
                    self._groups.append(_index(database, documents, stamp))
            return [block for group in self._groups for block in group.blocks]

    def _indexed(self) -> set[Document]:
        return {document for group in self._groups for document in group.documents}


_INDEXES: WeakKeyDictionary[Database, dict[tuple[int | None, str], _Index]] = WeakKeyDictionary()


@dataclass(frozen=True)
class StoredLibrary:
    """What these classes may see: their own material and the school's."""

    database: Database
    embedder: Embedder
    reranker: Reranker
    class_ids: Sequence[int]

    async def search(self, query: str, limit: int) -> list[Source]:
        return (await asyncio.to_thread(self.find, query))[:limit]

    def find(self, query: str) -> list[Source]:
        return settle(query, self.rank(query), self.reranker)

    def rank(self, query: str) -> list[tuple[float, Source]]:
        return rank(query, self._blocks(), self._fetch, self.embedder)

    def _blocks(self) -> list[Block]:
        """The catalogue is read each time, since another process may have changed it."""
        by_owner: dict[int | None, list[Document]] = defaultdict(list)
        with self.database.reading() as tx:
            for document in catalogue.visible_to(tx, self.class_ids):
                by_owner[document.class_id].append(document)
        indexes = _INDEXES.setdefault(self.database, {})
        stamp = catalogue.stamp_of(self.embedder)
        blocks = []
        for owner in dict.fromkeys([None, *self.class_ids]):
            index = indexes.setdefault((owner, stamp), _Index())
            blocks += index.blocks(self.database, by_owner[owner], stamp)
        return blocks

    def _fetch(self, ids: Sequence[int]) -> dict[int, Passage]:
        with self.database.reading() as tx:
            return catalogue.fetch(tx, self.class_ids, catalogue.stamp_of(self.embedder), ids)


def _grouped(documents: Sequence[Document]) -> Iterator[list[Document]]:
    group, size = [], 0
    for document in documents:
        group.append(document)
        size += document.passages
        if size >= BLOCK_PASSAGES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _index(database: Database, documents: Sequence[Document], stamp: str) -> _Group:
    if any(document.indexed_with != stamp for document in documents):
        log.warning("Some material is searched by keyword only. Run `meno library reindex`.")
    blocks = []
    with database.reading() as tx:
        entries = catalogue.entries(tx, documents, stamp)
        while batch := list(islice(entries, 2 * BLOCK_PASSAGES)):
            blocks.append(Block(batch))
    return _Group(frozenset(documents), blocks)
