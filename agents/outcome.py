"""What a skill hands back."""

from dataclasses import dataclass, field

from pydantic import JsonValue


@dataclass(frozen=True)
class Source:
    """A passage of the library (file name, "p. 12") or of the web (title, address)."""

    source: str
    locator: str
    text: str


@dataclass(frozen=True)
class Blank:
    """One thing that a form asks for. Filled in, it adds `prefix` and her words to the command."""

    label: str
    prefix: str = " "
    initial: str = ""
    long: bool = False
    optional: bool = False
    # She picks one of these, instead of typing.
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Button:
    """Pressing it sends `command` as if typed. Telegram allows that 64 bytes."""

    label: str
    command: str
    # Where there are dialogs, these are filled in first. Elsewhere the command is sent bare.
    form: tuple[Blank, ...] = ()


@dataclass(frozen=True)
class LearningEvent:
    """A fact for the school's records, committed with the reply."""

    kind: str
    about: str = ""
    details: dict[str, JsonValue] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    text: str
    sources: tuple[Source, ...] = ()
    buttons: tuple[Button, ...] = ()
    events: tuple[LearningEvent, ...] = ()
    # The question that this skill now waits on; it gets the pupil's next message.
    waiting_for: str | None = None
