"""`meno backup` and `meno restore`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: meno backup monday.backup")
def backup(file: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Copy all stored data to FILE, also while the server runs."""
    from bot.settings import load_settings
    from bot.store.backup import back_up
    from bot.store.database import Database
    from model.serving.promoted import Promotions

    with Database.open(settings := load_settings()) as database:
        rows = back_up(database, file, Promotions(settings.home))
    typer.echo(f"Saved {rows:,} rows to {file}.")


@app.command(epilog="Example: meno restore monday.backup")
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the data that is here now.")
    ] = False,
) -> None:
    """Load a backup into the configured database. Stop the server first."""
    from bot.settings import load_settings
    from bot.store.backup import restore as load
    from bot.store.database import Database
    from model.serving.promoted import Promotions

    with Database.open(settings := load_settings()) as database:
        rows = load(database, file, Promotions(settings.home), replace=replace)
    typer.echo(f"Restored {rows:,} rows from {file}.")
