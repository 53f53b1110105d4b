"""`meno eval retrieval`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: meno eval retrieval squad2/dev.jsonl.gz --skip 256 --size 240")
def retrieval(
    file: Annotated[Path, typer.Argument(help="Rows with `question` and `passage_id`.")],
    passages: Annotated[
        Path | None,
        typer.Option(help="Rows with `id` and `text`.", show_default="passages.jsonl beside FILE"),
    ] = None,
    skip: Annotated[int, typer.Option(min=0, help="Leave out this many passages first.")] = 0,
    size: Annotated[int, typer.Option(min=1, help="Passages in the library.")] = 240,
    limit: Annotated[int | None, typer.Option(min=1, help="Questions, evenly spread.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """How often the right passage comes first, beside BM25, dense search and their sum."""
    import json
    from itertools import islice

    from tqdm import tqdm

    from agents.evals.retrieval import PassageRow, QuestionRow, Trial, answered_by, evaluate
    from bot.services import encoders
    from bot.settings import load_settings
    from model.data.jsonl import read_rows

    rows = list(read_rows(file, QuestionRow))
    beside = file.with_name("passages.jsonl.gz" if file.suffix == ".gz" else "passages.jsonl")
    library = list(islice(read_rows(passages or beside, PassageRow), skip, skip + size))
    questions = answered_by(library, rows, limit)
    trial = Trial(library, *encoders(load_settings()))
    tallies = evaluate(trial, tqdm(questions, unit=" questions", leave=False, disable=None))
    if as_json:
        methods = {method: vars(tally) for method, tally in tallies.items()}
        typer.echo(json.dumps({"passages": len(library), "questions": len(questions), **methods}))
        return
    typer.echo(f"{len(questions)} questions on {len(library)} passages")
    for method, tally in tallies.items():
        first, five = (1 - n / len(questions) for n in (tally.missed_first, tally.missed_top_five))
        typer.echo(
            f"{method:20} first {first:6.1%} ({tally.missed_first} missed)  top five {five:6.1%}"
        )
