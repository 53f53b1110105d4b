"""`meno chat`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command(
    epilog="""Example: echo '{"user": "mei", "text": "Why is the sky blue?"}' | meno chat --json"""
)
def chat(
    user: Annotated[
        str, typer.Option("--as", metavar="NAME", help="Whose lessons to open.")
    ] = "me",
    teacher: Annotated[bool, typer.Option("--teacher", help="Use a teacher's commands.")] = False,
    json_lines: Annotated[
        bool, typer.Option("--json", help="Read and write one JSON object a line, for scripts.")
    ] = False,
) -> None:
    """Talk to the tutor in the terminal."""
    import asyncio

    if json_lines:
        from bot.cli.starting import importing, read_settings

        settings = read_settings()
        with importing(settings):
            from bot.cli.chat_json import chat_in_json
        asyncio.run(chat_in_json(settings, user))
    else:
        from bot.cli.chat_prompt import chat_at_prompt

        asyncio.run(chat_at_prompt(user, teacher=teacher))
