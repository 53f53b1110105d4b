"""What the `meno library` commands do."""

import json
import sys
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack
from datetime import datetime
from itertools import groupby
from pathlib import Path

import typer
from tqdm import tqdm

from agents.tools.self_check import SNIPPETS, Verdict, judge, self_check
from bot.documents import UnreadableFile, read_bytes
from bot.documents.section import decode
from bot.library import catalogue
from bot.library.catalogue import Document
from bot.library.folders import files_in
from bot.library.intake import Intake, Progress
from bot.library.search import StoredLibrary
from bot.messages import MAX_CHARACTERS, printable
from bot.school import people
from bot.services import encoders, open_toolkit, verifier
from bot.settings import Settings
from bot.store.database import Database
from model.errors import MenoError

_EXCERPT_CHARACTERS = 200


class Librarian:
    def __init__(self, settings: Settings, database: Database, class_name: str | None) -> None:
        self._settings, self._database = settings, database
        self._embedder, self._reranker = encoders(settings)
        self._verifier = verifier(settings)
        with database.reading() as tx:
            self._classes = {each.id: each.name for each in people.all_classes(tx)}
        self._class_id = None if class_name is None else self._class_named(class_name)
        self._class_ids = [] if self._class_id is None else [self._class_id]

    def add(self, paths: Sequence[Path]) -> None:
        shelved = {each.name for each in self._documents() if each.class_id == self._class_id}
        files = files_in(paths, shelved)
        if not files:
            raise MenoError(f"There are no files in {', '.join(map(str, paths))}.")
        refused = 0
        for name, path in files.items():
            intake = Intake(self._database, self._embedder, self._class_id, name)
            try:
                self._take_in(intake, intake.of_file(read_bytes(path)))
            except UnreadableFile as error:
                refused += 1
                typer.echo(f"meno: {error}", err=True)
        if refused and len(files) > 1:
            typer.echo(f"Added {len(files) - refused} of {len(files)} files.", err=True)
        if refused:
            raise typer.Exit(1)

    def reindex(self) -> None:
        stamp = catalogue.stamp_of(self._embedder)
        stale = [each for each in self._documents() if each.indexed_with != stamp]
        for document in stale:
            with self._database.reading() as tx:
                sources = [each.source for each in catalogue.contents(tx, document, stamp)]
            intake = Intake(self._database, self._embedder, document.class_id, document.name)
            self._take_in(intake, intake.of_sources(sources))
        if not stale:
            typer.echo("The library is up to date.", err=True)

    def show(self) -> None:
        documents = self._documents()
        for document in sorted(documents, key=lambda each: (each.class_id or 0, each.name)):
            day = datetime.fromtimestamp(document.added_at, self._settings.timezone).date()
            typer.echo(f"{document.name}\t{self._owner(document)}\t{_size(document)}\t{day}")
        if not documents:
            typer.echo("The library is empty. Add to it with `meno library add PATH`.", err=True)

    def remove(self, names: Sequence[str]) -> None:
        """All of them, or none if one is not there."""
        documents = self._documents()
        found = dict.fromkeys(self._document_named(name, documents) for name in names)
        with self._database.writing() as tx:
            for document in found:
                catalogue.remove(tx, document)
        for document in found:
            typer.echo(f"Removed {document.name} ({self._owner(document)}).")

    async def search(self, queries: Sequence[str], as_json: bool) -> None:
        with self._database.reading() as tx:
            if not catalogue.visible_to(tx, self._class_ids):
                advice = "Name a class with --class." if self._documents() else "Add some first."
                typer.echo(f"There is no material to search. {advice}", err=True)
        async for query, verdicts in self._checked(queries):
            typer.echo(_as_json(query, verdicts) if as_json else _as_text(query, verdicts))

    async def _checked(self, queries: Sequence[str]) -> AsyncIterator[tuple[str, list[Verdict]]]:
        """As in a turn, though no chat model is started unless it is the one that judges."""
        async with AsyncExitStack() as stack:
            toolkit = None
            if self._settings.self_check == "model":
                toolkit = await stack.enter_async_context(open_toolkit(self._settings))
            library = StoredLibrary(self._database, self._embedder, self._reranker, self._class_ids)
            for query in queries:
                hits = await library.search(query, SNIPPETS)
                if toolkit:
                    yield query, await self_check(query, hits, toolkit)
                else:
                    yield query, judge(query, hits, self._reranker, self._verifier)

    def _take_in(self, intake: Intake, steps: Iterable[Progress]) -> None:
        for stage, progresses in groupby(steps, key=lambda progress: progress.stage):
            with tqdm(
                desc=f"{stage.title()} {intake.name}",
                unit=" parts" if stage == "reading" else " passages",
                leave=False,
                # A folder of small files would flicker, and a log file fill with redrawn bars.
                delay=0.5,
                mininterval=0.1 if sys.stderr.isatty() else 2,
            ) as bar:
                for progress in progresses:
                    bar.total = progress.total
                    bar.update()
        with self._database.writing() as tx:
            verb = "Replaced" if catalogue.shelve(tx, intake.draft) else "Added"
        typer.echo(f"{verb} {intake.name} ({self._owner(intake.draft)}, {_size(intake.draft)}).")

    def _documents(self) -> list[Document]:
        """What the named class sees, or with no class named, everything."""
        with self._database.reading() as tx:
            return catalogue.visible_to(tx, self._class_ids or self._classes)

    def _document_named(self, name: str, documents: Sequence[Document]) -> Document:
        for wanted in (name, Path(name).name):
            namesakes = [each for each in documents if each.name == wanted]
            for document in namesakes:
                if document.class_id == self._class_id:
                    return document
            if namesakes:
                owners = ", ".join(map(self._owner, namesakes))
                fix = "Name its class with --class" if namesakes[0].class_id else "Omit --class"
                raise MenoError(f"{wanted} belongs to: {owners}. {fix}.")
        raise MenoError(f"The library has no {name}. See `meno library list`.")

    def _class_named(self, name: str) -> int:
        for class_id, known in self._classes.items():
            if known.casefold() == people.tidy_name(name).casefold():
                return class_id
        known = f"The classes are: {', '.join(self._classes.values())}. " if self._classes else ""
        raise MenoError(f"There is no class {name}. {known}A teacher makes one with /class new.")

    def _owner(self, document: Document) -> str:
        return "whole school" if document.class_id is None else self._classes[document.class_id]


def read_queries(query: str | None, file: Path | None) -> list[str]:
    if file and query is None:
        lines = decode(file.name, file.read_bytes()).split("\n")
    elif query and query.strip() and not file:
        lines = [query]
    else:
        raise MenoError('Give a query or --queries FILE, as in: meno library search "inertia".')
    queries = [printable(line).strip() for line in lines]
    if any(len(each) > MAX_CHARACTERS for each in queries):
        raise MenoError(f"A query may have at most {MAX_CHARACTERS:,} characters. Shorten it.")
    return list(filter(None, queries))


def _size(document: Document) -> str:
    return "1 passage" if document.passages == 1 else f"{document.passages:,} passages"


def _as_json(query: str, verdicts: Sequence[Verdict]) -> str:
    hits = [{**vars(verdict.source), "helpful": verdict.helpful} for verdict in verdicts]
    return json.dumps({"query": query, "hits": hits}, ensure_ascii=False)


def _as_text(query: str, verdicts: Sequence[Verdict]) -> str:
    lines = [query]
    for place, verdict in enumerate(verdicts, start=1):
        hit, helps = verdict.source, "helpful" if verdict.helpful else "not helpful"
        text = " ".join(hit.text.split())
        excerpt = text if len(text) <= _EXCERPT_CHARACTERS else f"{text[:_EXCERPT_CHARACTERS]}…"
        lines += [f"{place}. {hit.source}, {hit.locator} ({helps})", f"   {excerpt}"]
    return "\n".join([*lines, ""])
