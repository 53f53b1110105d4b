"""What code has decided to do this turn."""

from dataclasses import dataclass, field
from typing import Literal

from agents.outcome import Button, LearningEvent, Source


@dataclass(frozen=True)
class Brief:
    """What the model is to ask about. A small model asks well only when it is told this much."""

    kind: Literal["start", "next", "why", "how", "meaning", "fact", "passage", "reason", "equation"]
    focus: str = ""


@dataclass(frozen=True)
class Probe:
    """One question: the model's, if it has a brief and does well, else the first unused hint."""

    brief: Brief | None = None
    hints: tuple[str, ...] = ()


@dataclass
class Move:
    # Fixed words that come before the question. Every verdict is here, never in the model's words.
    remarks: list[str] = field(default_factory=list)
    # None ends the lesson.
    probe: Probe | None = None
    events: list[LearningEvent] = field(default_factory=list)
    sources: tuple[Source, ...] = ()
    buttons: tuple[Button, ...] = ()
