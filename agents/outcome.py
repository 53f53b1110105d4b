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
class Poll:
    """The question that a reply ends with, for platforms on which she can tap her answer.

    The reply's text lists the options by letter, so the others need show nothing more.
    """

    # The reply's markup before the question. The rest is plain text.
    lead: str
    stem: str
    options: tuple[str, ...]
    # One for each option.
    buttons: tuple[Button, ...]
    # The key's place, if the platform may be told it.
    answer: int | None = None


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
    poll: Poll | None = None
    # A teacher's words or code's, in which "chapter 4" is no invention of a model's.
    verbatim: bool = False
    # It answers no open question and asks none, so whichever was open is put again.
    aside: bool = False
