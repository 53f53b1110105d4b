"""What delivery and the server ask of a channel."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from bot.messages import Address, Attachment, Reply
from model.errors import MenoError

if TYPE_CHECKING:
    from fastapi import APIRouter

Part = TypeVar("Part")


class TryLater(Exception):
    """The platform is busy or out of reach, and has not taken the message."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Held(Exception):
    """The platform takes nothing for this chat until the person writes again."""


class MaybeSent(Exception):
    """The send timed out, so the message may have arrived."""


class Undeliverable(Exception):
    """The platform will never take this message, as when the pupil has blocked the bot."""


class Channel(ABC):
    """On its own, a channel whose caller waits for the reply: the terminal and the API."""

    name: ClassVar[str]

    @abstractmethod
    async def check(self) -> str:
        """One line for `meno doctor`, or a MenoError that says how to mend it."""

    def routes(self) -> "APIRouter | None":
        return None

    def running(self) -> AbstractAsyncContextManager[None]:
        """Holds the connections and listeners for as long as the server runs."""
        return nullcontext()

    async def download(self, attachment: Attachment) -> bytes:
        """Raises TryLater, or a MenoError whose message the sender is shown."""
        raise MenoError("Files cannot be sent here.")

    def join_link(self, code: str) -> str | None:
        return None


class Platform(Channel, Generic[Part]):
    """A channel to which replies are sent later, from the outbox."""

    @abstractmethod
    def split(self, reply: Reply) -> Sequence[Part]:
        """Parts that are each valid alone; the same every time, so that sending can resume."""

    @abstractmethod
    async def send(self, address: Address, part: Part, draft: str | None) -> None:
        """Send one part, over the preview `draft` if there is one. Raises the errors above."""

    async def show_typing(self, address: Address) -> None:
        """Called every few seconds while a turn runs."""

    async def preview(
        self, address: Address, turn: int, text: str, draft: str | None
    ) -> str | None:
        """Show the reply so far. Returns the id of the message that shows it, if that stays."""
        return None
