"""What the contract suite asks of a platform's fake, so that one set of tests fits them all."""

from typing import Protocol, Self


class Driver(Protocol):
    """Plays the platform and the people on it. Meno may be in this process or in another."""

    # The settings that switch the channel on and point it at the fake.
    env: dict[str, str]
    # Every call that the real platform would have refused as invalid: too long, bad markup.
    refused: list[str]
    # Whether people can send documents here, and be sent them.
    carries_files: bool

    def __init__(self, meno_url: str, speed: float = 1) -> None:
        """Meno will listen at `meno_url`. Rate limits run at `speed` times their real pace."""

    def __enter__(self) -> Self:
        """Start the fake, in a thread of its own."""

    def __exit__(self, *error: object) -> None: ...

    async def send(self, user: str, text: str, file: tuple[str, bytes] | None = None) -> object:
        """Write to Meno privately, typing a "/command" in the platform's own way.

        Returns once the platform has the message, which it then delivers in order and retries as
        the real one does. The result is for `redeliver`.
        """

    async def redeliver(self, sent: object) -> None:
        """Deliver it again, as if Meno's acknowledgement had been lost."""

    async def received(self, user: str) -> list[str]:
        """The messages in her chat as she now sees them: no markup, escapes or passing drafts."""

    async def files_received(self, user: str) -> list[tuple[str, bytes]]: ...

    def throttle(self, seconds: int) -> None:
        """Refuse sends for this long from the next one on, as the platform does in a flood."""
