"""`meno train promote`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: meno train promote run/adapter --exams school-data/exams")
def promote(
    adapter: Annotated[Path | None, typer.Argument(help="The candidate's folder.")] = None,
    exams: Annotated[
        Path | None,
        typer.Option(
            help="A folder of unseen data: any of problems, lessons, questions, essays, ceval "
            "and answers, each as .jsonl.",
            show_default="a few that come with Meno",
        ),
    ] = None,
    judge: Annotated[
        Path | None,
        typer.Option(help="A reward model, for the win rate.", show_default="the run's own"),
    ] = None,
    limit: Annotated[int, typer.Option(min=2, help="Rows of each exam, evenly spread.")] = 100,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Compare, and serve nothing.")] = False,
    back: Annotated[bool, typer.Option("--back", help="Undo the last promotion.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every reply.")] = False,
) -> None:
    """Compare an adapter with the model in service, and serve it unless it is worse."""
    import json

    from bot.services import model_config
    from bot.settings import load_settings
    from model.errors import MenoError
    from model.serving.adapter import Adapter
    from model.serving.promoted import Promotions
    from model.training import comparison
    from model.training import promote as promotion

    if back == (adapter is not None) or (back and dry_run):
        raise MenoError("Name an adapter's folder to promote, or give --back alone.")
    settings = load_settings()
    if settings.adapter and not dry_run:
        raise MenoError("MENO_ADAPTER is set, and overrides any promotion. Unset it first.")
    served, promotions = model_config(settings), Promotions(settings.home)
    if adapter is None:
        now = promotion.go_back(served, promotions)
        typer.echo(f"Back to {now.name if now else 'the base model'}. Restart Meno to serve it.")
        return

    from bot.cli.train_examiner import Examiner

    candidate = Adapter.read(adapter, "Name")
    own = candidate.folder.parent / "reward" / "model"
    examiner = Examiner(settings, exams, judge or (own if own.is_dir() else None), limit)
    verdict = promotion.promote(candidate, served, promotions, examiner.compare, trial=dry_run)
    figures = {
        "promoted": verdict.promoted,
        "measures": [vars(each) | {"is_worse": each.is_worse} for each in verdict.measures],
        "replies": examiner.replies,
    }
    shown = json.dumps(figures, ensure_ascii=False) if as_json else None
    typer.echo(shown or comparison.table(verdict.measures))
    if verdict.regressions:
        worse = ", ".join(verdict.regressions).replace("_", " ")
        raise MenoError(
            f"The candidate is refused, and nothing has changed. It is worse at {worse}."
        )
    done = "It would be promoted."
    if verdict.promoted:
        name = promotions.history()[-1].name
        done = f"Promoted as {name}. Restart Meno to serve it. `--back` undoes this."
    typer.echo(done, err=as_json)
