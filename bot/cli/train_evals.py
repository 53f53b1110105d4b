"""`meno eval switches` and `reward`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.eval_qa import AsJson, print_figures

app = typer.Typer()

Limit = Annotated[int | None, typer.Option(min=1, help="Rows, evenly spread.")]


@app.command(epilog="Example: MENO_ADAPTER=run/adapter meno eval switches gsm8k/test.jsonl.gz")
def switches(
    file: Annotated[Path, typer.Argument(help="Rows with `problem` or `question`, and `answer`.")],
    limit: Limit = 100,
    as_json: AsJson = False,
) -> None:
    """With no guard, how often the model asks with Socrates on, and answers with it off."""
    import asyncio
    from statistics import fmean

    from agents.evals.questions import evenly
    from agents.evals.switches import Replies, ask_both_ways
    from bot.services import model_config
    from bot.settings import load_settings
    from model.data.jsonl import read_rows
    from model.errors import MenoError
    from model.serving.connect import connect
    from model.training.practice import Exercise

    if not (rows := evenly(list(read_rows(file, Exercise)), limit)):
        raise MenoError(f"{file} has no rows.")

    async def ask() -> list[Replies]:
        async with connect(model_config(load_settings())) as model:
            return await ask_both_ways(rows, model)

    replies = asyncio.run(ask())
    marks = [each.marks for each in replies]
    figures = {"problems": len(rows)} | {name: fmean(m[name] for m in marks) for name in marks[0]}
    said = {"replies": [{"on": each.on, "off": each.off} for each in replies]} if as_json else {}
    print_figures(figures | said, as_json)


@app.command(epilog="Example: meno eval reward mrbench_pairs/dev.jsonl.gz --model run/reward/model")
def reward(
    file: Annotated[Path, typer.Argument(help="Rows with `prompt`, `chosen` and `rejected`.")],
    model: Annotated[Path, typer.Option(help="The result of `meno train reward`.")],
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """How often a reward model prefers the reply that people chose."""
    from model.training import launch

    launch.prepare()
    from agents.evals.questions import evenly
    from bot.settings import load_settings
    from model.data.jsonl import read_rows
    from model.data.rows import Pair
    from model.errors import MenoError
    from model.training.reward import comparisons, measure
    from model.training.scorer import Scorer

    if not (pairs := comparisons(evenly(list(read_rows(file, Pair)), limit))):
        raise MenoError(f"{file} has no pair of different replies.")
    scorer = Scorer.load(model, load_settings().hub_url)
    print_figures({"pairs": len(pairs)} | measure(scorer, pairs), as_json)
