"""`meno eval self-check`, `qa` and `ceval`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Questions = Annotated[
    Path,
    typer.Argument(help="Rows with `question`, and `answers` and `passage_id`, or as in RGB."),
]
Passages = Annotated[
    Path | None,
    typer.Option(help="Rows with `id` and `text`.", show_default="passages.jsonl beside FILE"),
]
Skip = Annotated[int, typer.Option(min=0, help="Leave out this many passages first.")]
Size = Annotated[int, typer.Option(min=1, help="Passages in the library.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Questions, evenly spread.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command("self-check", epilog="Example: meno eval self-check squad2/dev.jsonl.gz --limit 200")
def self_check(
    file: Questions,
    passages: Passages = None,
    skip: Skip = 0,
    size: Size = 240,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """How often a passage passes with the answer in the library, and none without it."""
    from tqdm import tqdm

    from agents.evals.questions import read_questions
    from agents.evals.retrieval import Trial
    from agents.evals.self_check import measure, plain_sum_refuses
    from bot.services import encoders, verifier
    from bot.settings import load_settings

    questions = read_questions(file, passages, skip=skip, size=size, limit=limit)
    settings = load_settings()
    embedder, reranker = encoders(settings)
    trial = Trial(questions.passages, embedder, reranker) if questions.passages else None
    shelf = trial.shelf if trial else questions.shelve(embedder, reranker)
    rows = tqdm(questions.rows, leave=False, disable=None)
    figures = vars(measure(rows, shelf, reranker, verifier(settings)))
    baseline = {"plain_sum_refuses": plain_sum_refuses(questions.rows, trial)} if trial else {}
    print_figures(figures | baseline, as_json)


@app.command(epilog="Example: meno eval qa squad2/dev.jsonl.gz --limit 30")
def qa(
    file: Questions,
    passages: Passages = None,
    skip: Skip = 0,
    size: Size = 240,
    limit: Limit = None,
    tools: Annotated[bool, typer.Option(help="Allow the tool loop.")] = True,
    as_json: AsJson = False,
) -> None:
    """Ask the model, without the web. Each reply goes to standard error, to be read."""
    import asyncio
    from functools import partial

    from agents.evals.qa import ask, summarise
    from agents.evals.questions import read_questions, with_answer
    from agents.skills.qa import answer
    from bot.services import open_toolkit
    from bot.settings import load_settings

    questions = read_questions(file, passages, skip=skip, size=size, limit=limit)

    async def run() -> None:
        recipe, answers = partial(answer, use_tools=tools), []
        async with open_toolkit(load_settings()) as toolkit:
            shelf = questions.shelve(toolkit.embedder, toolkit.reranker)
            for row in questions.rows:
                answers.append(last := await ask(row, recipe, with_answer(row, shelf), toolkit))
                typer.echo(f"{'✓' if last.right else '✗'} {row.question}\n{last.reply}\n", err=True)
        replies = {"answers": [vars(each) for each in answers]} if as_json else {}
        print_figures(vars(summarise(answers)) | replies, as_json)

    asyncio.run(run())


@app.command(epilog="Example: meno eval ceval ceval/val.jsonl.gz --limit 104")
def ceval(
    file: Annotated[Path, typer.Argument(help="C-Eval's rows.")],
    notes: Annotated[
        Path | None,
        typer.Option(
            help="Rows with `text` or `explanation` to retrieve from.",
            show_default="the school's library",
        ),
    ] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """C-Eval with and without retrieval, which uses the web too unless MENO_WEB_SEARCH is off."""
    import asyncio

    from tqdm import tqdm

    from agents.evals.ceval import ExamRow, NoteRow, accuracies, sit
    from agents.evals.questions import evenly
    from agents.outcome import Source
    from agents.retrieval.shelf import Shelf
    from bot.library import library_for
    from bot.services import open_services
    from bot.settings import load_settings
    from model.data.jsonl import read_rows
    from model.errors import MenoError

    if not (rows := evenly(list(read_rows(file, ExamRow)), limit)):
        raise MenoError(f"{file} has no questions.")
    sources = (
        [Source(notes.name, "", row.text) for row in read_rows(notes, NoteRow)] if notes else []
    )

    async def run() -> dict[str, object]:
        async with open_services(load_settings()) as services:
            toolkit, web = services.toolkit, services.settings.web_search
            shelf = Shelf(sources, toolkit.embedder, toolkit.reranker)
            library = shelf if notes else library_for(services, [])
            progress = tqdm(rows, leave=False, disable=None)
            marked = [await sit(row, library, toolkit, web=web) for row in progress]
        return {
            "questions": len(marked),
            "with_evidence": sum(each.had_evidence for each in marked),
            "without_retrieval": accuracies(marked, retrieval=False),
            "with_retrieval": accuracies(marked, retrieval=True),
        }

    print_figures(asyncio.run(run()), as_json)


def print_figures(figures: Mapping[str, object], as_json: bool, indent: str = "") -> None:
    import json

    if as_json:
        typer.echo(json.dumps(figures, ensure_ascii=False))
        return
    for name, value in figures.items():
        label = indent + name.replace("_", " ")
        if isinstance(value, Mapping):
            typer.echo(label)
            print_figures(value, as_json, indent + "  ")
        else:
            typer.echo(f"{label:34}{round(value, 3) if isinstance(value, float) else value}")
