"""`meno serve` and `meno invite`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: MENO_TELEGRAM_TOKEN=123:abc meno serve")
def serve() -> None:
    """Run the channels that the settings switch on."""
    import logging
    import signal
    from contextlib import suppress

    import uvloop

    from bot.cli.starting import importing, read_settings

    settings = read_settings(logging.INFO)
    with importing(settings):
        from bot import server

    # A service manager's stop is as clean as Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvloop.run(server.serve(settings))


@app.command(epilog="Example: meno invite --safeguarding")
def invite(
    safeguarding: Annotated[
        bool, typer.Option("--safeguarding", help="Invite the adult who gets safety alerts.")
    ] = False,
) -> None:
    """Print a one-time message that makes its sender a teacher."""
    from bot.school import codes
    from bot.settings import load_settings
    from bot.store.database import Database

    with Database.open(load_settings()) as database, database.writing() as tx:
        code = codes.invite(tx, safeguarding=safeguarding)
    typer.echo(f"/join {code}")
    days = codes.INVITATION_DAYS
    typer.echo(f"Send that to Meno in a private chat. It works once, within {days} days.", err=True)
