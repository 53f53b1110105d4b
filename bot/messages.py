"""Messages as the rest of Meno sees them, whatever the platform.

Pending ones are stored as JSON and must open after an upgrade, so a new field needs a default.
"""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from agents.conversation import Conversation
from agents.outcome import Button, Poll, Source
from prompts import Language
from prompts.switches import Mode

MAX_CHARACTERS = 20_000
MAX_FILE_BYTES = 20_000_000

# PostgreSQL cannot store NUL, UTF-8 cannot hold half a surrogate pair, and terminals obey the rest.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def with_file_text(typed: str, file_text: str | None) -> str:
    return "\n\n".join(filter(None, (typed, file_text)))


Text = Annotated[str, BeforeValidator(lambda v: printable(v) if isinstance(v, str) else v)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")


class Address(_Frozen):
    """A person's private chat has her user id as its `chat`, on every channel."""

    channel: str
    chat: Text
    thread: Text | None = None

    @property
    def chat_key(self) -> str:
        return f"{self.channel}:{self.chat}"


class Attachment(_Frozen):
    name: Text
    # Whatever its channel needs to download it.
    reference: str


class Incoming(_Frozen):
    # The same for each redelivery, and unique within the channel.
    id: str
    address: Address
    user: Text
    text: Text = ""
    attachments: tuple[Attachment, ...] = ()
    # The tutor's message that this one replies to, as the platform shows it.
    quoted: Text = ""
    private: bool = True
    display_name: Text = ""
    language_hint: Language | None = None
    # Part of an album, or of a paste that the client cut: the next part is joined to it.
    more_may_follow: bool = False
    # By the platform's clock, in seconds since 1970. It tells a next part from a later message.
    sent_at: float = 0.0
    # A change to an earlier message: screened for danger, but not answered again.
    edited: bool = False

    # Whoever has the shell or the API key needs no code, and the shell may claim the role.
    trusted: bool = False
    as_teacher: bool = False
    # An API client chooses the skill, may turn tools off, and brings the conversation so far.
    requested: Mode | None = None
    switched_off: tuple[str, ...] = ()
    past: Conversation | None = None
    # Set where anyone could claim the sender's name: her only commands, and she is never staff.
    may_use: tuple[str, ...] | None = None

    @property
    def sender(self) -> str:
        return f"{self.address.channel}:{self.user}"

    @property
    def conversation(self) -> str:
        """Each person has her own in each chat and topic."""
        return f"{self.address.chat_key}:{self.address.thread or ''}:{self.user}"


class File(_Frozen):
    name: str
    content: bytes


class Reply(_Frozen):
    # In the markup of `prompts.markup`. It already names its sources.
    text: Text
    buttons: tuple[Button, ...] = ()
    poll: Poll | None = None
    file: File | None = None
    sources: tuple[Source, ...] = ()
    # Someone may be in danger, so it goes ahead of the chat's waiting replies.
    urgent: bool = False


@dataclass(frozen=True)
class Outgoing:
    address: Address
    reply: Reply
    # Set for alerts, which are still sent if the pupil asks to be forgotten.
    outlasts_forget: bool = False
    # The pupil whose transcript keeps it, when it answers no message of hers.
    transcript_of: int | None = None
