"""`meno doctor`."""

import typer

app = typer.Typer()


@app.command(epilog="Example: meno doctor")
def doctor() -> None:
    """Check the model, the database and each channel, and say how to mend each."""
    import asyncio
    import logging

    from bot.checks import run_checks
    from bot.logs import start_logging
    from bot.settings import load_settings

    settings = load_settings()
    start_logging(settings.secrets, logging.ERROR)

    async def report() -> bool:
        all_passed = True
        async for finding in run_checks(settings):
            typer.echo(f"{'ok' if finding.passed else 'FAIL':<5}{finding.part}: {finding.detail}")
            all_passed &= finding.passed
        return all_passed

    if not asyncio.run(report()):
        raise typer.Exit(1)
