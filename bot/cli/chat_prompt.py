"""`meno chat` for a person: a prompt that takes pasted essays, and replies that stream."""

import asyncio
import re
import sys
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from bot.channels.markup import plain_text
from bot.channels.terminal import Terminal, open_terminal
from bot.delivery.desk import Caller
from bot.messages import Incoming, Outgoing, Reply
from bot.settings import Settings
from bot.store.database import StoreError
from model.errors import ModelUnavailable
from prompts import phrase

_LEAVE = {"/quit", "/exit", "/退出"}
_FILE = re.compile(r"(?<!\S)/file (.+)")


async def chat_at_prompt(settings: Settings, user: str, *, teacher: bool) -> None:
    console, notes = Console(highlight=False), Console(stderr=True, style="dim", markup=False)
    async with open_terminal(settings) as terminal:
        try:
            await terminal.post.services.toolkit.model.ready()
        except ModelUnavailable as error:
            notes.print(str(error))
        notes.print(phrase("general.terminal_hint", "en"))
        console.print(_styled(await terminal.greeting(user)), end="\n\n")
        session: PromptSession[str] | None = PromptSession() if sys.stdin.isatty() else None
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                for late in await terminal.waiting_for(user):
                    console.print(_shown(terminal, late), end="\n\n")
                typed = (
                    await session.prompt_async("> ") if session else await asyncio.to_thread(input)
                )
                if typed.strip() in _LEAVE:
                    return
                message = terminal.incoming(user, *_text_and_file(typed), teacher=teacher)
                try:
                    await _take_turn(terminal, console, message)
                except StoreError as error:
                    notes.print(str(error))


def _text_and_file(typed: str) -> tuple[str, Path | None]:
    if named := _FILE.search(typed):
        return typed[: named.start()].strip(), Path(named[1].strip().strip("'\""))
    return typed, None


async def _take_turn(terminal: Terminal, console: Console, message: Incoming) -> None:
    with Live(Spinner("dots"), console=console, transient=True, refresh_per_second=6) as live:

        async def show(draft: str) -> None:
            live.update(_styled(draft))

        def print_hers(sent: Outgoing) -> None:
            if sent.address == message.address:
                live.update(Spinner("dots"))
                console.print(_shown(terminal, sent), end="\n\n")

        await terminal.post.ask(message, Caller(show=show, on_message=print_hers))


def _shown(terminal: Terminal, message: Outgoing) -> Text:
    lines = (plain_text(message.reply), terminal.save_file(message))
    return Text("\n".join(str(line) for line in lines if line), style="cyan")


def _styled(markup: str) -> Text:
    return Text(plain_text(Reply(text=markup)), style="cyan")
