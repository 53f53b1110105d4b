"""`meno quiz make` and `from-facts`."""

from pathlib import Path
from typing import Annotated

import typer

_MAKE = "Example: meno quiz make chapter4.pdf --count 10 --out quiz.html"
_FROM_FACTS = "Example: meno quiz from-facts planets.csv --out quiz.xml"

app = typer.Typer(help="Make questions with checked keys.", epilog=_MAKE, no_args_is_help=True)

Out = Annotated[
    Path,
    typer.Option(help="A .jsonl, a .xml for Moodle, or a .html to print, with NAME-key.html."),
]
Title = Annotated[str, typer.Option(help="The paper's heading.", show_default="the file's name")]
Seed = Annotated[int | None, typer.Option(help="The same number gives the same quiz.")]


@app.command(epilog=_MAKE)
def make(
    path: Annotated[Path, typer.Argument(help="A document, a picture, a glossary or a folder.")],
    out: Out,
    count: Annotated[int, typer.Option(min=1, max=100, help="How many questions.")] = 10,
    topic: Annotated[str, typer.Option(help="Ask about this first.")] = "",
    exemplars: Annotated[
        Path | None, typer.Option(help="Questions that you like, as this command writes them.")
    ] = None,
    title: Title = "",
    seed: Seed = None,
) -> None:
    """Multiple-choice questions from course material, each citing its passage."""
    from bot.papers.offline import Order, from_material

    from_material(Order(path, out, count, title, seed), topic, exemplars)


@app.command("from-facts", epilog=_FROM_FACTS)
def from_facts(
    file: Annotated[
        Path, typer.Argument(help="A table of facts, or rows with `logical_form` or `path`.")
    ],
    out: Out,
    count: Annotated[
        int | None,
        typer.Option(min=1, help="How many questions.", show_default="10, or one for each form"),
    ] = None,
    title: Title = "",
    seed: Seed = None,
) -> None:
    """Questions with computed keys from a table, or a question for each logical form."""
    from bot.papers.offline import Order, from_facts

    from_facts(Order(file, out, count, title, seed))
