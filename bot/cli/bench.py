"""`meno bench`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.eval_qa import AsJson, Passages, Size, Skip, print_figures

app = typer.Typer()


@app.command(epilog="Example: meno bench squad2/dev.jsonl.gz --limit 8")
def bench(
    file: Annotated[
        Path | None,
        typer.Argument(help="Questions, as for `meno eval qa`.", show_default="a built-in set"),
    ] = None,
    passages: Passages = None,
    skip: Skip = 0,
    size: Size = 240,
    limit: Annotated[int, typer.Option(min=1, help="Questions, evenly spread.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Time cited answers beside EduChat's recipe, on the configured model.

    The baseline takes about a minute a question on two cores.
    """
    import asyncio

    from tqdm import tqdm

    from agents.evals.educhat import answer_as_educhat
    from agents.evals.qa import Answered, Recipe, ask, summarise, warm_up
    from agents.evals.questions import BUILT_IN, read_questions, with_answer
    from agents.skills.qa import answer
    from bot.services import open_toolkit
    from bot.settings import load_settings

    questions = read_questions(file or BUILT_IN, passages, skip=skip, size=size, limit=limit)
    recipes: dict[str, Recipe] = {"meno": answer, "educhat": answer_as_educhat}
    answers: dict[str, list[Answered]] = {name: [] for name in recipes}

    async def run() -> None:
        async with open_toolkit(load_settings()) as toolkit:
            shelf = questions.shelve(toolkit.embedder, toolkit.reranker)
            # Turn about, so that any other load on the machine falls on both alike.
            for row in tqdm(questions.rows, leave=False, disable=None):
                for name, recipe in recipes.items():
                    await warm_up(row, toolkit)
                    answers[name].append(await ask(row, recipe, with_answer(row, shelf), toolkit))

    asyncio.run(run())
    ours, theirs = summarise(answers["meno"]), summarise(answers["educhat"])
    sooner = theirs.median_first_sentence_seconds / ours.median_first_sentence_seconds
    figures = {"meno": vars(ours), "educhat": vars(theirs), "first_sentence_times_sooner": sooner}
    print_figures(figures, as_json)
