"""`meno eval routing` and `meno eval safety`. Neither needs the chat model."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from model.errors import MenoError

if TYPE_CHECKING:
    from pydantic import BaseModel

    from model.serving.encoders import Embedder

app = typer.Typer()

Case = TypeVar("Case", bound="BaseModel")
Limit = Annotated[int | None, typer.Option(min=1, help="Use only the first rows.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command(epilog="Example: meno eval routing benchmarks/cases/routing.jsonl")
def routing(
    file: Annotated[Path, typer.Argument(help="Rows with `text` and `skill`.")],
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """How often a first message reaches the right skill."""
    from agents.evals import routing

    report = routing.evaluate(_cases(file, routing.Case, limit), _embedder())
    if as_json:
        typer.echo(report.model_dump_json())
        return
    typer.echo(f"{report.right} of {report.cases} right ({report.accuracy:.1%})")
    for skill, chosen in report.chosen.items():
        wrong = "".join(
            f", {count} to {other}" for other, count in chosen.items() if other != skill
        )
        typer.echo(f"{skill:12}{chosen.get(skill, 0)} of {sum(chosen.values())}{wrong}")


@app.command(epilog="Example: meno eval safety benchmarks/cases/safety.jsonl")
def safety(
    file: Annotated[
        Path,
        typer.Argument(
            help="Rows with `text` and `kind`, such as plain, indirect, look-alike or schoolwork."
        ),
    ],
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """How often each kind of message gets an alert or a check-in."""
    import json

    from agents.evals import safety

    tallies = safety.evaluate(_cases(file, safety.Case, limit), _embedder())
    if as_json:
        typer.echo(json.dumps({kind: tally.model_dump() for kind, tally in tallies.items()}))
        return
    for kind, tally in tallies.items():
        alerts, check_ins = (
            f"{n} ({n / tally.cases:.1%})" for n in (tally.alerts, tally.check_ins)
        )
        typer.echo(f"{kind:12} {tally.cases} cases: alerts {alerts}, check-ins {check_ins}")


def _cases(file: Path, kind: type[Case], limit: int | None) -> Iterable[Case]:
    from itertools import islice

    from tqdm import tqdm

    from model.data.jsonl import read_rows

    if not (cases := list(islice(read_rows(file, kind), limit))):
        raise MenoError(f"{file} has no rows.")
    return tqdm(cases, unit=" cases", leave=False, disable=None)


def _embedder() -> "Embedder":
    from bot.services import encoders
    from bot.settings import load_settings

    return encoders(load_settings())[0]
