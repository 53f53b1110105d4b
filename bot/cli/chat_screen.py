"""What a person sees in `meno chat`: replies that stream, and what came while she was away."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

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

_FILE = re.compile(r"(?<!\S)/file (.+)")


class Screen:
    def __init__(self, terminal: Terminal, user: str, *, teacher: bool) -> None:
        self._terminal, self._user, self._is_teacher = terminal, user, teacher
        self._console = Console(highlight=False)
        self._notes = Console(stderr=True, style="dim", markup=False)

    async def greet(self) -> None:
        self._console.print(_styled(await self._terminal.greeting(self._user)), end="\n\n")
        await self._show_late()

    async def answer(self, typed: str) -> None:
        text, file = _text_and_file(typed)
        try:
            await self._take_turn(
                self._terminal.incoming(self._user, text, file, teacher=self._is_teacher)
            )
            await self._show_late()
        except StoreError as error:
            self._notes.print(str(error))

    async def report_on_model(self) -> None:
        try:
            await self._terminal.post.services.toolkit.model.ready()
        except ModelUnavailable as error:
            self._notes.print(str(error))

    async def _take_turn(self, message: Incoming) -> None:
        spinner = Spinner("dots")
        with Live(spinner, console=self._console, transient=True, refresh_per_second=6) as live:

            async def show(draft: str) -> None:
                live.update(_styled(draft))

            def print_hers(sent: Outgoing) -> None:
                if sent.address == message.address:
                    live.update(spinner)
                    self._print(sent)

            await self._terminal.post.ask(message, Caller(show=show, on_message=print_hers))

    async def _show_late(self) -> None:
        for late in await self._terminal.waiting_for(self._user):
            self._print(late)

    def _print(self, message: Outgoing) -> None:
        lines = (plain_text(message.reply), self._terminal.save_file(message))
        text = "\n".join(str(line) for line in lines if line)
        self._console.print(Text(text, style="cyan"), end="\n\n")


@asynccontextmanager
async def open_screen(settings: Settings, user: str, *, teacher: bool) -> AsyncIterator[Screen]:
    async with open_terminal(settings) as terminal:
        screen = Screen(terminal, user, teacher=teacher)
        checking = asyncio.create_task(screen.report_on_model())
        try:
            yield screen
        finally:
            checking.cancel()


def _text_and_file(typed: str) -> tuple[str, Path | None]:
    if named := _FILE.search(typed):
        return typed[: named.start()].strip(), Path(named[1].strip().strip("'\""))
    return typed, None


def _styled(markup: str) -> Text:
    return Text(plain_text(Reply(text=markup)), style="cyan")
