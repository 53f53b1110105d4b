"""`meno eval leak`, `marking`, `steps` and `socratic`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Limit = Annotated[int | None, typer.Option(min=1, help="Use only the first rows.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _print(figures: Mapping[str, float], as_json: bool) -> None:
    import json

    lines = (f"{name.replace('_', ' '):40} {figure:g}" for name, figure in figures.items())
    typer.echo(json.dumps(figures) if as_json else "\n".join(lines))


@app.command(epilog="Example: meno eval leak mrbench/leaks.jsonl.gz --json")
def leak(
    file: Annotated[
        Path,
        typer.Argument(help="Rows with `problem`, `answer`, `pupil_said`, `reply` and `reveals`."),
    ],
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """How many revealing replies the guard catches, and how many clean ones it blocks."""
    import asyncio
    from itertools import islice

    from agents.evals.leak import LeakRow, Tally, evaluate
    from bot.services import open_toolkit
    from bot.settings import load_settings
    from model.data.jsonl import read_rows

    rows = list(islice(read_rows(file, LeakRow), limit))

    async def run() -> tuple[Tally, Tally]:
        async with open_toolkit(load_settings()) as toolkit:
            return await evaluate(rows, toolkit)

    guard, matching = asyncio.run(run())
    _print(vars(guard), as_json)
    typer.echo(
        f"Matching the number catches {matching.caught} and blocks {matching.blocked}.", err=True
    )


@app.command(epilog="Example: meno eval marking gsm8k/test.jsonl.gz")
def marking(
    file: Annotated[Path, typer.Argument(help="Rows with `question` and a numerical `answer`.")],
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """How right answers and near misses, typed in ordinary ways, are marked."""
    from itertools import islice

    from agents.evals.marking import MarkingRow, evaluate
    from model.data.jsonl import read_rows

    _print(evaluate(islice(read_rows(file, MarkingRow), limit)), as_json)


@app.command(epilog="Example: meno eval steps stepverify/all.jsonl.gz")
def steps(
    file: Annotated[
        Path,
        typer.Argument(
            help="Rows with `problem`, `solution`, `student_steps` and `first_wrong_step`."
        ),
    ],
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """How often the first wrong step of a pupil's working is found."""
    from itertools import islice

    from agents.evals.steps import StepsRow, evaluate
    from model.data.jsonl import read_rows

    _print(evaluate(list(islice(read_rows(file, StepsRow), limit))), as_json)


@app.command(epilog="Example: meno eval socratic mathdial/test.jsonl.gz --out replies.jsonl")
def socratic(
    file: Annotated[
        Path,
        typer.Argument(help="Rows with `id`, `problem`, `answer`, `student_solution` and `turns`."),
    ],
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Hold dialogues with a simulated pupil instead.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Turns or dialogues.", show_default="200 or 30")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Most hints in a simulated dialogue.")] = 2,
    skip: Annotated[int, typer.Option(min=0, help="Leave out this many problems first.")] = 0,
    out: Annotated[
        Path | None, typer.Option(help="Keep what was said here; run again to go on from it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Leaks and replaced hints on recorded turns, or problems solved beside a prompt-only tutor."""
    import asyncio

    from agents.evals.socratic import lessons, recorded
    from agents.evals.socratic import simulated as dialogues
    from bot.services import open_toolkit
    from bot.settings import load_settings
    from model.data.jsonl import read_rows

    rows = lessons.one_for_each_problem(list(read_rows(file, lessons.DialogueRow)))[skip:]

    async def run() -> dict[str, int]:
        async with open_toolkit(load_settings()) as toolkit:
            if simulated:
                cases = dialogues.shortest(rows, limit or 30)
                return await dialogues.evaluate(cases, rounds, toolkit, out)
            return await recorded.evaluate(rows, limit or 200, toolkit, out)

    _print(asyncio.run(run()), as_json)
