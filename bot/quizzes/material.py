"""The library's passages for "chapter 4", "pages 10 to 12", a file's name or a topic."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from sqlalchemy import select

from agents.outcome import Source
from agents.quizzes.topics import is_on
from agents.quizzes.wishes import read_order
from agents.tools.terms import terms
from bot.library import catalogue, library_for
from bot.library.catalogue import Document
from bot.quizzes.parts import Part, read_part
from bot.services import Services
from bot.store.tables.library import passages
from prompts import detect_language

MOST_PASSAGES = 300
MOST_HITS = 15
# The cosine at which a passage is on a topic, though it has none of its words.
SAME_SUBJECT = 0.5


@dataclass(frozen=True)
class Shelves:
    """What these classes may see. Its methods block."""

    services: Services
    class_ids: Sequence[int]

    def documents(self) -> list[Document]:
        """The classes' own before the school's, and the newest first."""
        with self.services.database.reading() as tx:
            visible = catalogue.visible_to(tx, self.class_ids)
        return sorted(visible, key=lambda each: (each.class_id is None, -each.id))

    def find(self, words: str) -> list[Source]:
        """Nothing, rather than something else, if the library does not have it."""
        documents = self.documents()
        part, rest = read_part(words)
        rest = read_order(rest).topic
        named = [each for each in documents if rest and _is_named(each, rest, in_part=bool(part))]
        if part:
            found = self._part(part, named or documents)
        elif named or not words:
            found = [source for each in (named or documents[:1]) for source in self._read(each)]
        else:
            found = self._search(words) if documents else []
        kept = random.sample(range(len(found)), min(len(found), MOST_PASSAGES))
        return [found[place] for place in sorted(kept)]

    def _part(self, part: Part, documents: Sequence[Document]) -> list[Source]:
        if files := [each for each in reversed(documents) if part.is_named_by(each.name)]:
            return [source for each in files for source in self._read(each)]
        return next(filter(None, (part.within(self._read(each)) for each in documents)), [])

    def _search(self, topic: str) -> list[Source]:
        embedder, wanted = self.services.toolkit.embedder, set(terms(topic))
        ranked = library_for(self.services, self.class_ids).rank(topic)
        hits = [source for _, source in ranked[:MOST_HITS]]

        def shares_words(hit: Source) -> bool:
            return 2 * len(wanted.intersection(terms(f"{hit.locator} {hit.text}"))) > len(wanted)

        def is_akin(hit: Source) -> bool:
            margin = 0.1 if detect_language(hit.text) != detect_language(topic) else 0.0
            cosine = embedder.embed_one(topic) @ embedder.embed_one(hit.text)
            return bool(cosine >= SAME_SUBJECT - margin)

        return list(filter(shares_words, hits)) or list(filter(is_akin, hits))

    def _read(self, document: Document) -> list[Source]:
        query = select(passages.c.locator, passages.c.text).filter_by(document_id=document.id)
        with self.services.database.reading() as tx:
            return [
                Source(document.name, *row) for row in tx.execute(query.order_by(passages.c.id))
            ]


def _is_named(document: Document, words: str, *, in_part: bool) -> bool:
    """In "chapter 4 of the physics book", one word of the name is enough."""
    stem = PurePath(document.name).stem
    if in_part:
        return not set(terms(stem)).isdisjoint(terms(words))
    is_in_name = bool(terms(words)) and is_on(stem, words)
    return is_in_name or document.name.casefold() in words.casefold()
