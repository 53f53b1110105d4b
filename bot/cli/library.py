"""`meno library`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.library.console import Librarian

app = typer.Typer(
    help="Keep the course material that answers are drawn from.",
    epilog="Example: meno library add physics.pdf",
    no_args_is_help=True,
)

ClassName = Annotated[
    str | None,
    typer.Option("--class", metavar="NAME", help="One class, in place of the whole school."),
]


@app.command(epilog="Example: meno library add physics.pdf notes/ --class 7B")
def add(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.", readable=False)],
    class_name: ClassName = None,
) -> None:
    """Add documents, scans or glossaries. A file of the same name is replaced."""
    with _librarian(class_name) as librarian:
        librarian.add(paths)


@app.command("list", epilog="Example: meno library list --class 7B")
def list_documents(class_name: ClassName = None) -> None:
    """List all material, or what one class sees."""
    with _librarian(class_name) as librarian:
        librarian.show()


@app.command(epilog="Example: meno library remove physics.pdf --class 7B")
def remove(
    names: Annotated[list[str], typer.Argument(help="As `meno library list` shows them.")],
    class_name: ClassName = None,
) -> None:
    """Remove material."""
    with _librarian(class_name) as librarian:
        librarian.remove(names)


@app.command(epilog='Example: meno library search "What is inertia?" --class 7B')
def search(
    query: Annotated[str | None, typer.Argument(help="A pupil's question.")] = None,
    queries: Annotated[Path | None, typer.Option(help="A file with a query a line.")] = None,
    class_name: ClassName = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a query.")] = False,
) -> None:
    """Show the five passages that a question finds, and the self-check's verdict on each."""
    import asyncio

    from bot.library.console import read_queries

    asked = read_queries(query, queries)
    with _librarian(class_name) as librarian:
        asyncio.run(librarian.search(asked, as_json))


@app.command(epilog="Example: MENO_EMBEDDER=models/mine meno library reindex")
def reindex() -> None:
    """Embed the material again, after a change of embedder."""
    with _librarian(None) as librarian:
        librarian.reindex()


@contextmanager
def _librarian(class_name: str | None) -> Iterator["Librarian"]:
    from bot.library.console import Librarian
    from bot.settings import load_settings
    from bot.store.database import Database

    settings = load_settings()
    with Database.open(settings) as database:
        yield Librarian(settings, database, class_name)
