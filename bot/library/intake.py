"""From a file to a draft in the store, in small steps that can be shown and stopped between."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from agents.outcome import Source
from agents.retrieval.passages import Passage, cut_passages, embed_passage
from bot.documents import Row, Section, is_table, read_sections, read_table
from bot.library import catalogue
from bot.library.catalogue import Document
from bot.store.database import Database
from model.serving.encoders import Embedder

_GLOSSARY_COLUMNS = {
    "term": ["concept", "word", "keyword", "title", "术语", "概念", "词语", "词条", "名词"],
    "definition": ["meaning", "explanation", "description", "text", "定义", "释义", "解释", "含义"],
}


class Progress(NamedTuple):
    """How many sections have been read, of no known total; then how many passages indexed."""

    stage: Literal["reading", "indexing"]
    done: int
    total: int | None


@dataclass
class Intake:
    """Run one of its methods to the end, and then pass `draft` to `catalogue.shelve`."""

    database: Database
    embedder: Embedder
    class_id: int | None
    name: str
    draft: Document = field(init=False)

    def of_file(self, data: bytes) -> Iterator[Progress]:
        sections = []
        for section in _sections(self.name, data):
            sections.append(section)
            yield Progress("reading", len(sections), None)
        yield from self.of_sources(list(_sources(self.name, sections)))

    def of_sources(self, sources: Sequence[Source]) -> Iterator[Progress]:
        stamp = catalogue.stamp_of(self.embedder)
        with self.database.reading() as tx:
            # Most of a corrected file is as it was, and need not be embedded again.
            vectors = {
                passage.source.text: passage.vectors
                for earlier in catalogue.named(tx, self.class_id, self.name)
                if earlier.indexed_with == stamp
                for passage in catalogue.contents(tx, earlier, stamp)
            }
        for done, source in enumerate(sources, start=1):
            if source.text not in vectors:
                vectors[source.text] = embed_passage(source.text, self.embedder)
            yield Progress("indexing", done, len(sources))
        contents = [Passage(source, vectors[source.text]) for source in sources]
        self.draft = catalogue.write_draft(self.database, self.class_id, self.name, stamp, contents)


def read_sources(name: str, data: bytes) -> list[Source]:
    """A file's passages as the library would cite them, for use without shelving it."""
    return list(_sources(name, _sections(name, data)))


def _sections(name: str, data: bytes) -> Iterator[Section]:
    if is_table(name):
        rows = read_table(name, data, optional=_GLOSSARY_COLUMNS)
        yield from (Section(row.locator, _entry(row)) for row in rows)
    else:
        yield from read_sections(name, data)


def _entry(row: Row) -> str:
    """As in "Inertia: resistance to a change in motion; Unit: none". A nameless column is "(3)"."""
    cells = dict(row.cells)
    concept = ": ".join(filter(None, (cells.pop("term"), cells.pop("definition"))))
    facts = (
        value if header.startswith("(") else f"{header}: {value}"
        for header, value in cells.items()
        if value
    )
    has_headers = concept or not all(header.startswith("(") for header in cells)
    return ("; " if has_headers else ": ").join(filter(None, (concept, *facts)))


def _sources(name: str, sections: Iterable[Section]) -> Iterator[Source]:
    """Where a file has no pages or headings, a passage is located by its first paragraph."""
    for section in sections:
        place, paragraph = 0, 1
        for text in cut_passages(section.text):
            start = section.text.find(text, place)
            paragraph += section.text.count("\n\n", place, start)
            yield Source(name, section.locator or f"¶ {paragraph}", text)
            paragraph += text.count("\n\n")
            place = start + len(text)
