"""`meno bench`."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.eval_qa import AsJson, Passages, Size, Skip, print_figures
from model.errors import MenoError

app = typer.Typer()

_FEATURES = """first-sentence, small-talk, cited, unsourced, lesson, follow-up, essay, support,
summary, new-quiz, quiz, correction, digest, library-add, library-search, essay-mark, quiz-make
or dedup."""


@app.command(epilog="Example: meno bench --feature cited,lesson --interface telegram --input small")
def bench(
    file: Annotated[
        Path | None,
        typer.Argument(help="Questions, as for `meno eval qa`.", show_default="a built-in set"),
    ] = None,
    feature: Annotated[list[str] | None, typer.Option(help=f"Only these: {_FEATURES}")] = None,
    interface: Annotated[
        list[str] | None,
        typer.Option(help="Only these: terminal, api, telegram, slack, wechat or cli."),
    ] = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--input", help="Only small, or large (ten times).")
    ] = None,
    minutes: Annotated[
        float, typer.Option(min=0, help="After this long, rows that need the model are left out.")
    ] = 8,
    passages: Passages = None,
    skip: Skip = 0,
    size: Size = 240,
    limit: Annotated[int, typer.Option(min=1, help="Questions for first-sentence.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Time every feature through every interface, on the configured model.

    It makes a temporary school, with stand-ins for the platforms and no web search. The baseline
    is EduChat's recipe, and the floor is a bare call. On two cores the embedded model takes about
    ten minutes, and leaves rows out; a fast server does them all in about three.
    """
    import asyncio
    import signal
    import time

    from agents.evals.questions import BUILT_IN, read_questions
    from bot.bench.features import CHATS, COMMAND_LINE, FEATURES, FIRST_SENTENCE
    from bot.bench.first_sentence import race
    from bot.bench.inputs import SIZES
    from bot.bench.report import HEADING, Row
    from bot.bench.run import open_bench, plan
    from bot.services import open_toolkit
    from bot.settings import load_settings

    features = _chosen("--feature", feature, [FIRST_SENTENCE, *FEATURES])
    cells = plan(features, _chosen("--interface", interface, [*CHATS, COMMAND_LINE]))
    sizes = _chosen("--input", inputs, SIZES)
    # It goes through no interface, so naming one leaves it out.
    races = FIRST_SENTENCE in features and bool(feature or not interface)
    if not cells and not races:
        raise MenoError("None of those features is offered there. Leave out --interface.")
    questions = read_questions(file or BUILT_IN, passages, skip=skip, size=size, limit=None)
    settings, figures, rows = load_settings(), dict[str, object](), list[Row]()

    async def run() -> None:
        # Stopped either way, it must end its processes and remove its school.
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTERM, signal.raise_signal, signal.SIGINT)
        async with open_toolkit(settings) as toolkit:
            figures["model"] = await toolkit.model.check()
            typer.echo(f"The model will be asked for up to {minutes:g} minutes.", err=True)
            async with open_bench(settings, toolkit, time.monotonic() + 60 * minutes) as timer:
                if races:
                    figures.update(await race(questions, limit, toolkit))
                if cells:
                    typer.echo(HEADING, err=as_json)
                for each in sizes:
                    async for row in timer.rows(cells, each, questions):
                        rows.append(row)
                        typer.echo(row, err=as_json)

    asyncio.run(run())
    figures["rows_left_out"] = len(cells) * len(sizes) - len(rows)
    print_figures(figures | ({"rows": list(map(vars, rows))} if as_json else {}), as_json)
    if figures["rows_left_out"]:
        typer.echo("Time ran out. Raise --minutes, or choose with --feature.", err=True)


def _chosen(option: str, given: list[str] | None, known: Collection[str]) -> list[str]:
    """An option may be repeated, or hold several names and commas."""
    names = {name.strip() for each in given or known for name in each.split(",")}
    if unknown := names.difference(known):
        raise MenoError(f"{option} has no {min(unknown)!r}. Choose from {', '.join(known)}.")
    return [name for name in known if name in names]
