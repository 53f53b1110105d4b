"""The library's queries. A class id of None means the whole school."""

import time
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, or_, select, update

from agents.outcome import Source
from agents.retrieval.index import Entry
from agents.retrieval.passages import NO_VECTORS, RECIPE, Passage, passage_keys
from bot.store.database import Database
from bot.store.tables.library import documents, passages
from model.serving.encoders import Embedder
from model.serving.encoders_runtime import fingerprint

# A pupil's turn never waits for more than this many rows to be written.
ROWS_A_TRANSACTION = 200
ABANDONED_AFTER_SECONDS = 24 * 3600

_PASSAGES = select(passages, documents.c.name, documents.c.indexed_with).join(documents)


class Document(NamedTuple):
    id: int
    class_id: int | None
    name: str
    passages: int
    indexed_with: str
    added_at: float


_FIELDS = [documents.c[field] for field in Document._fields]


def stamp_of(embedder: Embedder) -> str:
    return f"{fingerprint(embedder.name)}/{RECIPE}"


def visible_to(tx: Connection, class_ids: Collection[int]) -> list[Document]:
    """These classes' documents and the school's, oldest first."""
    return _documents(tx, documents.c.shelved, _is_visible(class_ids))


def named(tx: Connection, class_id: int | None, name: str) -> list[Document]:
    return _documents(tx, documents.c.shelved, _is_named(class_id, name))


def write_draft(
    database: Database, class_id: int | None, name: str, stamp: str, contents: Sequence[Passage]
) -> Document:
    """Nobody sees a draft, so a crash part of the way leaves the library as it was."""
    with database.writing() as tx:
        abandoned = documents.c.added_at < time.time() - ABANDONED_AFTER_SECONDS
        tx.execute(delete(documents).where(~documents.c.shelved, abandoned))
        new = {"class_id": class_id, "name": name, "passages": len(contents), "indexed_with": stamp}
        draft = Document(*tx.execute(insert(documents).values(new).returning(*_FIELDS)).one())
    rows = (_row(draft, passage) for passage in contents)
    while batch := list(islice(rows, ROWS_A_TRANSACTION)):
        with database.writing() as tx:
            tx.execute(insert(passages), batch)
    return draft


def shelve(tx: Connection, draft: Document) -> bool:
    """Put a draft in the place of any document of its name, and say whether there was one."""
    namesakes = _is_named(draft.class_id, draft.name)
    # Two workers that shelve the same name take turns, so that only one copy stays.
    tx.execute(select(documents.c.id).where(namesakes).order_by(documents.c.id).with_for_update())
    replaced = tx.execute(delete(documents).where(documents.c.shelved, namesakes)).rowcount
    tx.execute(update(documents).where(documents.c.id == draft.id).values(shelved=True))
    return replaced > 0


def remove(tx: Connection, document: Document) -> None:
    tx.execute(delete(documents).where(documents.c.id == document.id))


def contents(tx: Connection, document: Document, stamp: str) -> list[Passage]:
    query = _PASSAGES.where(documents.c.id == document.id).order_by(passages.c.id)
    return [_passage(row, stamp) for row in tx.execute(query)]


def fetch(
    tx: Connection, class_ids: Collection[int], stamp: str, ids: Sequence[int]
) -> dict[int, Passage]:
    query = _PASSAGES.where(passages.c.id.in_(ids), documents.c.shelved, _is_visible(class_ids))
    return {row.id: _passage(row, stamp) for row in tx.execute(query)}


def entries(tx: Connection, shelved: Collection[Document], stamp: str) -> Iterator[Entry]:
    query = _PASSAGES.where(passages.c.document_id.in_([document.id for document in shelved]))
    for row in tx.execute(query, execution_options={"yield_per": 1000}):
        if row.indexed_with == stamp:
            yield Entry(row.id, np.frombuffer(row.term_keys, "<u4"), _vectors(row))
        else:
            yield Entry(row.id, passage_keys(_passage(row, stamp).source), NO_VECTORS)


def _documents(tx: Connection, *conditions: ColumnElement[bool]) -> list[Document]:
    query = select(*_FIELDS).where(*conditions).order_by(documents.c.id)
    return list(map(Document._make, tx.execute(query)))


def _is_visible(class_ids: Collection[int]) -> ColumnElement[bool]:
    return or_(documents.c.class_id.is_(None), documents.c.class_id.in_(class_ids))


def _is_named(class_id: int | None, name: str) -> ColumnElement[bool]:
    return documents.c.class_id.is_not_distinct_from(class_id) & (documents.c.name == name)


def _row(document: Document, passage: Passage) -> dict[str, object]:
    return {
        "document_id": document.id,
        "locator": passage.source.locator,
        "text": passage.source.text,
        "term_keys": passage_keys(passage.source).tobytes(),
        "windows": len(passage.vectors),
        "vectors": passage.vectors.tobytes(),
    }


def _passage(row: Row[Any], stamp: str) -> Passage:
    """Another embedder's vectors mean nothing to this one."""
    vectors = _vectors(row) if row.indexed_with == stamp else NO_VECTORS
    return Passage(Source(row.name, row.locator, row.text), vectors)


def _vectors(row: Row[Any]) -> NDArray[np.int8]:
    return np.frombuffer(row.vectors, np.int8).reshape(row.windows, -1)
