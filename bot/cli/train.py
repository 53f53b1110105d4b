"""`meno train`: each stage by itself, and all of a recipe's."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.settings import Settings
    from model.training.practice import Practice

app = typer.Typer(
    help="Tune a model on a school's data, and put it into service.",
    epilog="Example: meno train run smoke --out run",
    no_args_is_help=True,
)

Out = Annotated[
    Path, typer.Option(help="The folder for the result. Run the command again to go on with it.")
]
RecipeName = Annotated[
    str | None,
    typer.Option(
        "--recipe",
        help="Gives the defaults: smoke, cpu, gpu or a TOML file.",
        show_default="gpu if there is one, else cpu",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(help="A hub name or a folder.", show_default="the adapter's, or the recipe's"),
]
Start = Annotated[Path | None, typer.Option(help="An earlier stage's adapter, to go on from.")]
Epochs = Annotated[float | None, typer.Option(help="Passes over the rows.")]
Batch = Annotated[int | None, typer.Option(min=1, help="Rows a step, for each process.")]
Rate = Annotated[float | None, typer.Option(help="At the first step; it falls to 0.")]
MaxTokens = Annotated[int | None, typer.Option(help="The longest row.")]
Limit = Annotated[int | None, typer.Option(min=1, help="At most this many rows, drawn at random.")]
Seed = Annotated[int | None, typer.Option(min=0, help="For the order of rows and all sampling.")]
Processes = Annotated[
    int | None, typer.Option(min=1, help="Train in parallel.", show_default="1, or one a GPU")
]
Pairs = Annotated[Path, typer.Argument(help="Rows with `prompt`, `chosen` and `rejected`.")]


@app.command(epilog="Example: meno train run cpu --data school-data --out run")
def run(
    recipe: Annotated[str, typer.Argument(help="smoke, cpu, gpu or a TOML file.")],
    out: Out,
    data: Annotated[
        Path | None,
        typer.Option(
            help="The folder of its files.",
            show_default="a recipe file's own folder, or examples that come with Meno",
        ),
    ] = None,
    model: Model = None,
    seed: Seed = None,
    processes: Processes = None,
) -> None:
    """Every stage of a recipe, in order. The result is a PEFT adapter in OUT/adapter."""
    from model.training import launch

    launch.prepare()
    from bot.settings import load_settings
    from model.training.recipe import BUILT_IN, read_recipe, recipe_file

    settings, steps = load_settings(), read_recipe(recipe)
    setup = steps.setup.changed(model=_anywhere(model or steps.setup.model), seed=seed)
    steps = steps.model_copy(update={"setup": setup})
    processes = launch.processes_for(processes, gpu=setup.gpu)
    from bot.cli.train_inputs import gather
    from model.training.run import plan, run_stages

    folder = data or (None if recipe in BUILT_IN else recipe_file(recipe).parent)
    jobs = plan(steps, gather(steps, folder, out, settings), out, settings.hub_url)
    launch.spread(processes)
    for name, report in run_stages(jobs, out, lambda: _practice(settings)):
        _tell(f"{name}: {report}")
    _tell(f"The adapter is in {out / 'adapter'}.")


@app.command(epilog="Example: meno train pretrain textbooks.jsonl --out run/pretrain")
def pretrain(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Rows with `text`.")],
    out: Out,
    recipe: RecipeName = None,
    model: Model = None,
    adapter: Start = None,
    epochs: Epochs = None,
    batch: Batch = None,
    learning_rate: Rate = None,
    max_tokens: MaxTokens = None,
    limit: Limit = None,
    seed: Seed = None,
    processes: Processes = None,
) -> None:
    """Go on with pretraining, on textbooks and poetry."""
    _one_stage("pretrain", **context.params)


@app.command(epilog="Example: meno train sft skills.jsonl --adapter general/adapter --out skills")
def sft(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Dialogues, as messages, ShareGPT or Alpaca.")],
    out: Out,
    recipe: RecipeName = None,
    model: Model = None,
    adapter: Start = None,
    epochs: Epochs = None,
    batch: Batch = None,
    learning_rate: Rate = None,
    max_tokens: MaxTokens = None,
    limit: Limit = None,
    seed: Seed = None,
    processes: Processes = None,
) -> None:
    """Tune on dialogues, with loss on the tutor's turns only."""
    _one_stage("sft", **context.params)


@app.command(epilog="Example: meno train reward pairs.jsonl --out reward")
def reward(
    context: typer.Context,
    file: Pairs,
    out: Out,
    recipe: RecipeName = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            "--encoder", "--model", help="Reads the replies.", show_default="the recipe's"
        ),
    ] = None,
    max_tokens: MaxTokens = None,
    limit: Limit = None,
    seed: Seed = None,
    processes: Processes = None,
) -> None:
    """Learn which of two replies a teacher prefers. The result is in OUT/model."""
    _one_stage("reward", **context.params)


@app.command(epilog="Example: meno train dpo pairs.jsonl --adapter skills/adapter --out dpo")
def dpo(
    context: typer.Context,
    file: Pairs,
    out: Out,
    recipe: RecipeName = None,
    model: Model = None,
    adapter: Start = None,
    beta: Annotated[float | None, typer.Option(help="Higher stays closer to the start.")] = None,
    epochs: Epochs = None,
    batch: Batch = None,
    learning_rate: Rate = None,
    max_tokens: MaxTokens = None,
    limit: Limit = None,
    seed: Seed = None,
    processes: Processes = None,
) -> None:
    """Tune on pairs of replies directly, with no reward model."""
    _one_stage("dpo", **context.params)


@app.command(
    epilog="Example: meno train rlhf problems.jsonl --reward reward/model "
    "--adapter skills/adapter --out rlhf"
)
def rlhf(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Rows with `problem` and `answer`.")],
    out: Out,
    reward: Annotated[Path, typer.Option(help="The result of `meno train reward`.")],
    recipe: RecipeName = None,
    model: Model = None,
    adapter: Start = None,
    rehearse: Annotated[
        Path | None, typer.Option(help="The dialogues of `sft`, so that other skills are kept.")
    ] = None,
    kl_penalty: Annotated[float | None, typer.Option(help="Reward lost for each nat.")] = None,
    epochs: Epochs = None,
    batch: Batch = None,
    learning_rate: Rate = None,
    max_tokens: MaxTokens = None,
    limit: Limit = None,
    seed: Seed = None,
    processes: Processes = None,
) -> None:
    """Practise hints against a reward model, with penalties for drifting and for leaks."""
    _one_stage("rlhf", **context.params)


def _one_stage(
    kind: str,
    *,
    file: str,
    out: str,
    recipe: str | None,
    limit: int | None,
    seed: int | None,
    processes: int | None,
    model: str | None = None,
    adapter: str | None = None,
    reward: str | None = None,
    rehearse: str | None = None,
    encoder: str | None = None,
    **changes: object,
) -> None:
    from model.training import launch

    launch.prepare()
    from bot.settings import load_settings
    from model.serving.adapter import Adapter
    from model.training.job import Job
    from model.training.recipe import read_recipe
    from model.training.run import check, run_stage

    settings, plan = load_settings(), read_recipe(recipe or ("gpu" if launch.gpus() else "cpu"))
    start = Adapter.read(Path(adapter), "Give --adapter") if adapter else None
    base = model or (start and start.base) or plan.setup.model
    setup = plan.setup.changed(model=_anywhere(base), seed=seed)
    stage = plan.last(kind).changed(rows=limit, encoder=encoder and _anywhere(encoder), **changes)
    job = Job(
        stage,
        setup,
        Path(file),
        Path(out),
        start.folder if start else None,
        Path(reward) if reward else None,
        settings.hub_url,
        Path(rehearse) if rehearse else None,
    )
    check(job)
    launch.spread(launch.processes_for(processes, gpu=setup.gpu))
    _tell(f"{kind}: {run_stage(job, lambda: _practice(settings))}")
    _tell(f"The result is in {job.result}.")


def _practice(settings: Settings) -> Practice:
    from bot.cli.train_inputs import practice

    return practice(settings)


def _anywhere(model: str) -> str:
    """The result names its model, and may be served from another working folder."""
    folder = Path(model).expanduser()
    return str(folder.absolute()) if folder.is_dir() else model


def _tell(line: str) -> None:
    from model.training.launch import is_first_process

    if is_first_process():
        typer.echo(line)
