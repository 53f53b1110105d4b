"""`meno data feedback`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: meno data feedback --out pairs.jsonl")
def feedback(out: Annotated[Path, typer.Option(help="The pairs, as JSON Lines.")]) -> None:
    """Export teachers' corrections, edits, picks and ratings as training pairs.

    Only classes that have opted in with /switches are read. Personal details are removed.
    """
    from bot.feedback.export import pairs
    from bot.settings import load_settings
    from bot.store.database import Database
    from model.data.jsonl import write_rows
    from model.data.report import Report

    report = Report()
    with Database.open(load_settings()) as database, database.snapshot() as tx:
        write_rows(out, pairs(tx, report))
    typer.echo(report)
