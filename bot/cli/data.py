"""`meno data clean`, `dedup` and `build`."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from model.errors import MenoError

if TYPE_CHECKING:
    from model.data.report import Report
    from model.serving.client import ChatModel

app = typer.Typer(
    help="Prepare training data.",
    epilog="Example: meno data clean chats.jsonl --out clean.jsonl",
    no_args_is_help=True,
)

Out = Annotated[Path, typer.Option(help="The file to write: .jsonl, or .jsonl.gz.")]
Names = Annotated[
    Path | None, typer.Option(help="A text file of real people's names, one a line, to remove.")
]
HeldOut = Annotated[
    list[Path] | None,
    typer.Option(help="An evaluation set: rows that overlap it are removed. May be repeated."),
]
DroppedFile = Annotated[
    Path | None, typer.Option(help="List the line of each dropped row, and why, in this file.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]


class Language(StrEnum):
    en = "en"
    zh = "zh"


@app.command(epilog="Example: meno data clean chats.jsonl --out clean.jsonl --names pupils.txt")
def clean(
    file: Annotated[
        Path, typer.Argument(help="Dialogues (messages, Alpaca, ShareGPT), pairs, or `text`.")
    ],
    out: Out,
    names: Names = None,
    grammar: Annotated[
        bool, typer.Option("--grammar", help="Have the model correct the tutor's turns.")
    ] = False,
    skip_unreadable: Annotated[
        bool, typer.Option("--skip-unreadable", help="Drop a bad line instead of stopping at it.")
    ] = False,
    dropped: DroppedFile = None,
    as_json: AsJson = False,
) -> None:
    """Remove personal details and poor rows, and write one format."""
    import asyncio

    from agents.guards.unfit import is_unfit
    from model.data.clean import clean

    _keep_apart([file, names], [out, dropped])

    async def run() -> Report:
        roll = _names_in(names)
        async with _served_model(wanted=grammar) as model:
            return await clean(
                file,
                out,
                names=roll,
                corrector=model,
                is_unfit=is_unfit,
                skip_unreadable=skip_unreadable,
            )

    _tell(asyncio.run(run()), dropped, as_json)


@app.command(epilog="Example: meno data dedup clean.jsonl --out unique.jsonl --held-out test.jsonl")
def dedup(
    file: Annotated[Path, typer.Argument(help="Rows with `text` or `messages`.")],
    out: Out,
    threshold: Annotated[
        float, typer.Option(help="The cosine from which two rows are near-duplicates.")
    ] = 0.7,
    held_out: HeldOut = None,
    device: Annotated[str, typer.Option(help="Where to search for pairs: cpu or cuda.")] = "cpu",
    vectors: Annotated[
        Path | None, typer.Option(help="A .npy file with a vector for each row, made elsewhere.")
    ] = None,
    dropped: DroppedFile = None,
    as_json: AsJson = False,
) -> None:
    """Keep the first of each near-duplicate, in order. Rows whose numbers differ all stay."""
    from agents.maths.numerals import in_digits
    from bot.settings import load_settings
    from model.data.dedup import dedup
    from model.serving.encoders import Embedder

    _keep_apart([file, vectors, *(held_out or ())], [out, dropped])
    settings = load_settings()
    report = dedup(
        file,
        out,
        Embedder(settings.embedder, settings.hub_url),
        in_digits=in_digits,
        threshold=threshold,
        held_out=held_out or (),
        device=device,
        vectors=vectors,
    )
    _tell(report, dropped, as_json)


@app.command(epilog="Example: meno data build problems.jsonl --out skills.jsonl --count 2000")
def build(
    out: Out,
    files: Annotated[
        list[Path] | None, typer.Argument(help="Material.", show_default="Meno's small seed set")
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(min=1, help="Examples to make.", show_default="all that fit the mix"),
    ] = None,
    mix: Annotated[
        str | None,
        typer.Option(help="Shares, as in qa=2,socratic=1,switches=1.", show_default="EduChat's"),
    ] = None,
    draft: Annotated[
        bool, typer.Option("--draft", help="Have the model write the replies that are missing.")
    ] = False,
    language: Annotated[Language | None, typer.Option(help="Use only material in it.")] = None,
    held_out: HeldOut = None,
    names: Names = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same examples.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Make examples for every skill, under the prompts that Meno serves.

    \b
    A row of material is known by its fields:
      question, answer, solution              a problem, worked one step a line
      problem, answer, turns                  a recorded lesson
      question, passage, answers              a question on a passage
      essay                                   a pupil's essay
      question, answer, distractors, support  a quiz question
      text, summary                           a text and its summary
      worry, reply                            a worry, and what a listener said
    """
    import asyncio

    from agents.examples.build import build
    from agents.examples.suppliers import DEFAULT_MIX
    from bot.services import encoders
    from bot.settings import load_settings
    from prompts import LANGUAGES

    _keep_apart([*(files or ()), *(held_out or ()), names], [out])
    shares, roll = _shares(mix) if mix else DEFAULT_MIX, _names_in(names)
    embedder, reranker = encoders(load_settings())

    async def run() -> Report:
        async with _served_model(wanted=draft) as model:
            return await build(
                files or (),
                out,
                embedder=embedder,
                reranker=reranker,
                drafter=model,
                count=count,
                mix=shares,
                languages=[each for each in LANGUAGES if language in (None, each)],
                held_out=held_out or (),
                names=roll,
                seed=seed,
            )

    _tell(asyncio.run(run()), None, as_json)


def _served_model(*, wanted: bool) -> AbstractAsyncContextManager[ChatModel | None]:
    if not wanted:
        return nullcontext()
    from bot.services import model_config
    from bot.settings import load_settings
    from model.serving.connect import connect

    return connect(model_config(load_settings()))


def _keep_apart(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    from model.data.jsonl import refuse_to_overwrite

    taken = list(filter(None, inputs))
    for path in filter(None, outputs):
        refuse_to_overwrite(path, taken)
        taken.append(path)


def _names_in(path: Path | None) -> list[str]:
    from model.data.jsonl import read_lines

    return [line.strip() for _, line in read_lines(path)] if path else []


def _shares(mix: str) -> dict[str, float]:
    try:
        pairs = (part.split("=") for part in mix.split(","))
        return {skill.strip(): float(share) for skill, share in pairs}
    except ValueError:
        raise MenoError("Write the mix as in --mix qa=2,socratic=1,switches=1.") from None


def _tell(report: Report, dropped: Path | None, as_json: bool) -> None:
    import json

    from model.data.jsonl import write_rows

    if dropped:
        write_rows(dropped, sorted(report.rows, key=lambda row: row.line))
    figures = {name: value for name, value in vars(report).items() if name != "rows"}
    typer.echo(json.dumps(figures) if as_json else report)
