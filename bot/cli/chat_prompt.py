"""`meno chat` for a person: a prompt that takes pasted essays, shown before Meno has loaded."""

import asyncio
import sys
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

_LEAVE = {"/quit", "/exit", "/退出"}


class _Keyboard:
    def __init__(self) -> None:
        self._session = PromptSession[str]("> ") if sys.stdin.isatty() else None
        self._typing: asyncio.Task[str | None] | None = None

    async def show_prompt(self) -> None:
        """She may type from now on. `read` collects it."""
        if self._session:
            shown = asyncio.Event()
            self._session.app.after_render += lambda _: shown.set()
            self._typing = asyncio.create_task(self._line())
            await shown.wait()

    def keeping_prompt(self) -> AbstractContextManager[None]:
        """What is printed meanwhile goes above it."""
        return patch_stdout(raw=True) if self._session else nullcontext()

    async def read(self) -> str | None:
        """None when she leaves."""
        typing, self._typing = self._typing or self._line(), None
        with self.keeping_prompt():
            return await typing

    async def _line(self) -> str | None:
        try:
            line = await (
                self._session.prompt_async() if self._session else asyncio.to_thread(input)
            )
        except (EOFError, KeyboardInterrupt):
            return None
        return None if line.strip() in _LEAVE else line


async def chat_at_prompt(user: str, *, teacher: bool) -> None:
    keyboard = _Keyboard()
    await keyboard.show_prompt()
    from bot.cli.starting import importing, read_settings
    from prompts import phrase

    settings = read_settings()
    with keyboard.keeping_prompt(), importing(settings):
        print(phrase("general.terminal_hint", "en"), file=sys.stderr)
        await asyncio.to_thread(import_module, "bot.cli.chat_screen")
    from bot.cli.chat_screen import open_screen

    async with open_screen(settings, user, teacher=teacher) as screen:
        with keyboard.keeping_prompt():
            await screen.greet()
        while (typed := await keyboard.read()) is not None:
            await screen.answer(typed)
