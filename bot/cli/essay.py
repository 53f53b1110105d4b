"""`meno essay mark`."""

from pathlib import Path
from typing import Annotated

import typer

_EXAMPLE = "Example: meno essay mark essays.zip --marks mine.csv --scale 1:6 --out marked.xlsx"

app = typer.Typer(help="Mark essays.", epilog=_EXAMPLE, no_args_is_help=True)


@app.command(epilog=_EXAMPLE)
def mark(
    path: Annotated[Path, typer.Argument(help="A folder, a zip, or a table with id and text.")],
    out: Annotated[
        Path, typer.Option(help="The .csv or .xlsx to write; the .html report goes beside it.")
    ],
    marks: Annotated[
        Path | None, typer.Option(help="A table (id, score) of your own marks for some essays.")
    ] = None,
    scale: Annotated[
        str, typer.Option(metavar="MIN:MAX[:STEP]", help="Such as 1:6, 0:10:0.5 or F:A.")
    ] = "",
    topic: Annotated[str, typer.Option(help="The task that was set.")] = "",
    rubric: Annotated[Path | None, typer.Option(help="Your rubric, as a table or text.")] = None,
    roster: Annotated[
        Path | None, typer.Option(help="A table of the pupils' names, with their ids if any.")
    ] = None,
    scores_only: Annotated[
        bool, typer.Option("--scores-only", help="Write no comments, and need no chat model.")
    ] = False,
) -> None:
    """Mark a class's essays to your own standard, learned from about 20 of your marks."""
    from bot.channels.markup import parse, plain
    from bot.marking.offline import Order, mark_files
    from bot.marking.report import trust
    from bot.settings import load_settings

    def tell(words: str) -> None:
        typer.echo(words, err=True)

    order = Order(
        essays=path,
        out=out,
        marks=marks,
        rubric=rubric,
        roster=roster,
        scale=scale,
        topic=topic,
        scores_only=scores_only,
    )
    marked = mark_files(order, load_settings(), tell)
    flagged = sum(bool(paper.flags) for paper in marked.papers)
    typer.echo(f"Marked {len(marked.papers)} essays, {flagged} flagged: {out}, {order.report}")
    typer.echo(plain(parse(trust(marked, "en"))))
    if marked.batch.suggested:
        typer.echo(f"Mark these yourself next: {', '.join(marked.batch.suggested)}")
