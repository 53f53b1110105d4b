"""`meno model`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Run the chat model on a GPU.", epilog="Example: meno model serve", no_args_is_help=True
)


@app.command(
    epilog="Example: MENO_ADAPTER=tuned meno model serve --adapter run/adapter -- --host 0.0.0.0",
    context_settings={"ignore_unknown_options": True},
)
def serve(
    flags: Annotated[
        list[str] | None, typer.Argument(help="Passed on to vLLM, where they override Meno's.")
    ] = None,
    adapter: Annotated[
        Path | None, typer.Option(help="The adapter's folder, when MENO_ADAPTER is only its name.")
    ] = None,
    promotions: Annotated[
        bool,
        typer.Option("--promotions", help="Let `meno train promote` load adapters while it runs."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the command and start nothing.")
    ] = False,
) -> None:
    """Start vLLM with the configured model, and the configured or promoted adapter."""
    from bot.services import model_config
    from bot.settings import load_settings
    from model.serving.promoted import Promotions
    from model.serving.vllm import plan

    settings = load_settings()
    promoted = None if settings.adapter else Promotions(settings.home).current()
    launch = plan(model_config(settings), adapter or promoted, flags or [], promotions=promotions)
    if dry_run:
        typer.echo(shlex.join(launch.arguments))
    else:
        launch.run()
