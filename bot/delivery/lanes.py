"""A lane is work that must happen in order. Different lanes run side by side."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from bot.store.inbox import Stage

SEND: Literal["send"] = "send"
# A conversation takes memory while its turn runs, so the rest wait in the inbox.
TURNS_AT_ONCE = 256


class Lane(NamedTuple):
    """One stage of one conversation, or the sending to one chat."""

    work: Stage | Literal["send"]
    key: str

    @property
    def channel(self) -> str:
        return self.key.partition(":")[0]

    def __str__(self) -> str:
        return f"{self.work} {self.key}"

    @classmethod
    def parse(cls, name: str) -> "Lane":
        work, key = name.split(" ", 1)
        return cls(SEND if work == SEND else Stage(work), key)


Wake = Callable[[Lane], None]
