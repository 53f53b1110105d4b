"""The library at scale: `python -m benchmarks.library search|book PASSAGES`.

PASSAGES is JSON Lines with `text`. Its sentences are dealt at random into as much material as the
benchmark needs, in a home that is thrown away.
"""

import json
import os
import random
import subprocess
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import typer

from agents.evals.retrieval import PassageRow
from agents.outcome import Source
from agents.retrieval.passages import Passage, cut_windows
from agents.text import split_sentences
from agents.tools.terms import estimate_tokens
from bot.library import catalogue
from bot.library.search import StoredLibrary
from bot.services import encoders
from bot.settings import Settings
from bot.store.database import Database
from model.data.jsonl import read_rows
from tests.fakes.documents import pdf
from tests.fakes.model_server import ScriptedModel

PASSAGES_A_BOOK = 2000
TOKENS_A_PARAGRAPH = 110
MENO = [sys.executable, "-P", "-c", "from bot.cli.main import main; main()"]

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def search(file: Path, passages: int = 100_000) -> None:
    """Time a search before the cross-encoder. Texts are real words; stored vectors are random."""
    paragraphs = _paragraphs(file)
    with _home() as settings:
        # Filled by another process, so that this one's memory is a server's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(_fill, settings, file, passages).result()
        with Database.open(settings) as database:
            library = StoredLibrary(database, *encoders(settings), [])
            library.embedder.embed_one("Loaded before the clock starts.")
            queries = [cut_windows(next(paragraphs))[0] for _ in range(201)]
            memory = psutil.Process().memory_info().rss
            times = []
            for query in queries:
                start, cpu = time.perf_counter(), time.process_time()
                library.rank(query[: 70 if query.isascii() else 20])
                times.append((time.perf_counter() - start, time.process_time() - cpu))
    wall, cpu_times = np.array(times[1:]).T
    _report(
        passages=passages,
        first_search_s=times[0][0],
        search_ms=_spread(wall),
        search_cpu_ms=_spread(cpu_times),
        index_mb=(psutil.Process().memory_info().rss - memory) / 1e6,
    )


@app.command()
def book(file: Path, pages: int = 1000) -> None:
    """Add a PDF with `meno library add` while a pupil asks questions of a scripted model."""
    paragraphs = _paragraphs(file)
    with _home() as settings, ScriptedModel() as model:
        notes, textbook = settings.home / "notes.txt", settings.home / "book.pdf"
        notes.write_text("\n\n".join(next(paragraphs) for _ in range(10)), "utf-8")
        textbook.write_bytes(pdf(*(_page(paragraphs) for _ in range(pages))))
        os.environ["MENO_MODEL_URL"] = model.url
        subprocess.run([*MENO, "library", "add", notes], check=True, stdout=sys.stderr)
        with _pupil(paragraphs) as turns:
            alone = [next(turns) for _ in range(11)][1:]
            start, peak, beside = time.perf_counter(), 0, []
            adding = psutil.Popen([*MENO, "library", "add", textbook], stdout=sys.stderr)
            while adding.poll() is None:
                beside.append(next(turns))
                for _ in range(50):
                    with suppress(psutil.NoSuchProcess):
                        family = [adding, *adding.children(recursive=True)]
                        peak = max(peak, sum(each.memory_info().rss for each in family))
                    time.sleep(0.1)
    _report(
        pages=pages,
        exit_code=adding.returncode,
        seconds=time.perf_counter() - start,
        peak_mb=peak / 1e6,
        turn_alone_ms=_spread(alone),
        turns_meanwhile=len(beside),
        turn_meanwhile_ms=_spread(beside),
    )


def _paragraphs(file: Path) -> Iterator[str]:
    texts = (" ".join(row.text.split()) for row in read_rows(file, PassageRow))
    sentences = [(s.strip(), estimate_tokens(s)) for text in texts for s in split_sentences(text)]
    dice = random.Random(0)
    while True:
        dealt, size = [], 0
        while size < TOKENS_A_PARAGRAPH:
            sentence, cost = dice.choice(sentences)
            dealt.append(sentence)
            size += cost
        yield " ".join(dealt)


def _page(paragraphs: Iterator[str]) -> list[str]:
    return [line for _ in range(3) for line in [*textwrap.wrap(next(paragraphs), 95), ""]]


def _fill(settings: Settings, file: Path, count: int) -> None:
    embedder, _ = encoders(settings)
    stamp, size = catalogue.stamp_of(embedder), len(embedder.embed_one("size"))
    paragraphs, dice = _paragraphs(file), np.random.default_rng(0)
    with Database.open(settings) as database:
        for start in range(0, count, PASSAGES_A_BOOK):
            contents = []
            for _ in range(min(PASSAGES_A_BOOK, count - start)):
                text = next(paragraphs)
                vectors = dice.integers(-127, 127, (len(cut_windows(text)), size), np.int8)
                contents.append(Passage(Source("", "", text), vectors))
            draft = catalogue.write_draft(database, None, f"{start}.pdf", stamp, contents)
            with database.writing() as tx:
                catalogue.shelve(tx, draft)


@contextmanager
def _home() -> Iterator[Settings]:
    with TemporaryDirectory() as home:
        os.environ.update(MENO_HOME=home, MENO_WEB_SEARCH="off")
        settings = Settings()
        if settings.database_url:
            raise typer.BadParameter("Unset MENO_DATABASE_URL: this would fill that database.")
        yield settings


@contextmanager
def _pupil(paragraphs: Iterator[str]) -> Iterator[Iterator[float]]:
    """The seconds that each of her questions takes."""
    command = [*MENO, "chat", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chat:

        def turns() -> Iterator[float]:
            assert chat.stdin and chat.stdout
            for number, paragraph in enumerate(paragraphs):
                message = {"user": f"pupil{number}", "text": f"/ask {paragraph[:70]}?"}
                start = time.perf_counter()
                chat.stdin.write(f"{json.dumps(message)}\n".encode())
                chat.stdin.flush()
                assert json.loads(chat.stdout.readline())["messages"]
                yield time.perf_counter() - start

        yield turns()


def _spread(seconds: Iterable[float]) -> dict[str, int]:
    points = np.percentile(list(seconds), [50, 95, 100]) * 1000
    return dict(zip(("median", "p95", "worst"), map(round, points), strict=True))


def _report(**figures: object) -> None:
    figures["load_average"] = psutil.getloadavg()[0]
    print(json.dumps({k: round(v, 1) if isinstance(v, float) else v for k, v in figures.items()}))


if __name__ == "__main__":
    app()
