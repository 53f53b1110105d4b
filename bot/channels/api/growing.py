"""One reply that only grows, from a turn's guarded drafts and its committed messages."""

import asyncio
from collections.abc import AsyncIterator, Collection

from bot.delivery.desk import Caller
from bot.messages import Address, Outgoing, Reply
from bot.school import commands


class GrowingReply:
    def __init__(self, address: Address, may_use: Collection[str], *, streamed: bool) -> None:
        self._address, self._may_use, self._streamed = address, may_use, streamed
        self._pieces: asyncio.Queue[str | None] = asyncio.Queue()
        # How much of the present message has gone out.
        self._begun = ""
        self.text = ""
        self.caller = Caller(show=self._draft, on_message=self._message)

    @property
    def has_failed(self) -> bool:
        """Words of care for a pupil at risk must reach her, even with the model down."""
        return self.caller.failure is not None and self.caller.safety is None

    async def pieces(self) -> AsyncIterator[str]:
        while (piece := await self._pieces.get()) is not None:
            yield piece

    def end(self) -> None:
        self._pieces.put_nowait(None)

    async def _draft(self, text: str) -> None:
        if self._streamed and text.startswith(self._begun):
            self._extend(text.rstrip())

    def _message(self, message: Outgoing) -> None:
        if message.address != self._address or self.has_failed:
            return
        text = self._written(message.reply)
        if not text.startswith(self._begun):
            # What has been streamed cannot be taken back, so the final text follows it whole.
            self._begun = ""
        self._extend(text)
        self._begun = ""

    def _extend(self, text: str) -> None:
        if piece := text[len(self._begun) :]:
            gap = "\n\n" if self.text and not self._begun else ""
            self._begun = text
            self.text += gap + piece
            self._pieces.put_nowait(gap + piece)

    def _written(self, reply: Reply) -> str:
        """Reply markup is Markdown already."""
        asked = ((button, commands.parse(button.command).command) for button in reply.buttons)
        offers = [
            f"{button.label}: {button.command}"
            for button, command in asked
            if command is None or command.name in self._may_use
        ]
        return "\n\n".join([reply.text, *offers])
