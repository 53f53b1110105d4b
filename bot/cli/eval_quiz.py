"""`meno eval quiz` and `kbqg`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from bot.cli.eval_qa import AsJson, Limit, print_figures
from model.errors import MenoError

app = typer.Typer()

Arm = TypeVar("Arm", bound=str)
Skip = Annotated[int, typer.Option(min=0, help="Leave out this many rows first.")]


@app.command(epilog="Example: meno eval quiz sciq/validation.jsonl.gz --limit 40")
def quiz(
    file: Annotated[Path, typer.Argument(help="Rows of SciQ or ScienceQA.")],
    bank: Annotated[
        Path | None,
        typer.Option(help="Rows to take exemplars from.", show_default="every other row of FILE"),
    ] = None,
    arms: Annotated[
        str, typer.Option(help="Of exemplar, no_exemplar, no_rationale and own_bank.")
    ] = "exemplar,no_exemplar,no_rationale",
    questions_only: Annotated[
        bool, typer.Option("--questions-only", help="Write no rationales or distractors.")
    ] = False,
    skip: Skip = 0,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Chain-of-Exemplar beside no exemplar and no rationale."""
    import asyncio

    from tqdm.asyncio import tqdm

    from agents.evals.questions import evenly
    from agents.evals.quiz import ARMS, Trial, Written, figures
    from agents.quizzes.dealing import AT_ONCE
    from agents.quizzes.exemplars import Exemplar
    from agents.quizzes.sets import QuizRow
    from bot.services import open_toolkit
    from bot.settings import load_settings
    from model.data.jsonl import read_rows

    def usable(path: Path) -> list[Exemplar]:
        return [each for row in read_rows(path, QuizRow) if (each := row.as_exemplar())]

    chosen, rows = _chosen(arms, ARMS), usable(file)
    exemplars, rows = (usable(bank), rows) if bank else (rows[1::2], rows[::2])
    if not (rows := evenly(rows[skip:], limit)):
        raise MenoError(f"{file} has no question with a passage, an answer and distractors.")

    async def run() -> dict[str, object]:
        async with open_toolkit(load_settings()) as toolkit:
            trial, places = Trial(toolkit, exemplars, questions_only), asyncio.Semaphore(AT_ONCE)

            async def write(row: Exemplar) -> list[Written]:
                async with places:
                    return [await trial.write(row, arm) for arm in chosen]

            written = await tqdm.gather(*map(write, rows), leave=False, disable=None)
        return figures(rows, {arm: [each[at] for each in written] for at, arm in enumerate(chosen)})

    print_figures(asyncio.run(run()), as_json)


@app.command(epilog="Example: meno eval kbqg grailqa/dev_sample.jsonl.gz --limit 40")
def kbqg(
    file: Annotated[Path, typer.Argument(help="Rows with `question` and a form or a path.")],
    arms: Annotated[
        str, typer.Option(help="Of the three that are the default.")
    ] = "kqg_cot_plus,standard,random_demonstrations",
    skip: Skip = 0,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """KQG-CoT+ beside standard prompting and random demonstrations, from every other row."""
    import asyncio

    from tqdm import tqdm

    from agents.evals.kbqg import ARMS, figures, split, wording_for
    from agents.quizzes.facts.demonstrations import Demonstration
    from bot.papers.forms import read_forms
    from bot.services import open_toolkit
    from bot.settings import load_settings

    chosen = _chosen(arms, ARMS)
    rows = [
        Demonstration(given.form, question.replace("_", " "))
        for given, question in read_forms(file)
        if question
    ]
    tested, pool = split(rows, skip, limit)
    if not tested:
        raise MenoError(f"{file} needs at least two different forms, each with its `question`.")

    async def run() -> dict[str, object]:
        written = {}
        async with open_toolkit(load_settings()) as toolkit:
            for arm in chosen:
                wording = wording_for(arm, pool, toolkit)
                progress = tqdm(tested, desc=arm, leave=False, disable=None)
                written[arm] = [await wording.ask(row.form) for row in progress]
        return figures(tested, written)

    print_figures(asyncio.run(run()), as_json)


def _chosen(names: str, known: Sequence[Arm]) -> list[Arm]:
    wanted = {name.strip().replace("-", "_") for name in names.split(",")}
    if not wanted <= set(known):
        raise MenoError(f"--arms takes {', '.join(known)}, parted by commas.")
    return [arm for arm in known if arm in wanted]
