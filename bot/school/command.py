"""How a command is declared, what its handler is given, and what it hands back."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from sqlalchemy import Connection

from agents.outcome import Button
from agents.turn import Show
from bot.messages import Attachment, File, Incoming, Outgoing, Reply, with_file_text
from bot.school.people import Person, SchoolClass
from bot.services import Services
from prompts import Language, phrase
from prompts.switches import Mode

_CLASS_ID = re.compile(r"@([0-9]{1,9})\b")


class Refusal(Exception):
    """Ends a command with these words, in reply markup. Nothing that it wrote is kept."""


@dataclass(frozen=True, kw_only=True)
class Request:
    id: int
    message: Incoming
    # The message's text after the command's name.
    argument: str
    file_text: str | None
    person: Person
    language: Language
    services: Services
    # Shows work in progress in one message, which the reply then replaces.
    show: Show

    @property
    def words(self) -> str:
        """The argument, then whatever was read from her files."""
        return with_file_text(self.argument, self.file_text)

    @property
    def is_enrolled(self) -> bool:
        open_to_all = self.services.settings.enrollment == "open"
        person = self.person
        return bool(open_to_all or self.message.trusted or person.is_staff or person.attends)

    def phrase(self, key: str, /, **values: object) -> str:
        return phrase(key, self.language, **values)

    def reply(
        self, text: str, buttons: Sequence[Button] = (), file: File | None = None
    ) -> Outgoing:
        return Outgoing(self.message.address, Reply(text=text, buttons=tuple(buttons), file=file))

    def say(self, key: str, /, **values: object) -> list[Outgoing]:
        return [self.reply(self.phrase(key, **values))]

    def refusal(self, key: str, /, **values: object) -> Refusal:
        return Refusal(self.phrase(key, **values))

    async def download(self, attachment: Attachment) -> bytes:
        return await self.services.channels[self.message.address.channel].download(attachment)

    def taught_class(self, text: str) -> tuple[SchoolClass, str]:
        """The class that `text` starts by naming, and the rest. With one class she need not."""
        teaches = self.person.teaches
        if not teaches:
            raise self.refusal("classes.none_yet")
        # A button names it by id, since its name may not fit in one.
        if named := _CLASS_ID.match(text):
            for school_class in teaches:
                if school_class.id == int(named[1]):
                    return school_class, text[named.end() :].strip()
            raise self.refusal("classes.which", names=[each.name for each in teaches])
        for school_class in sorted(teaches, key=lambda each: -len(each.name)):
            if (rest := after(school_class.name, text)) is not None:
                return school_class, rest
        # In a class's own channel she need not name it either.
        here = self.message.address.chat_key
        teaches = [each for each in teaches if each.room and each.room.chat_key == here] or teaches
        if len(teaches) > 1:
            raise self.refusal("classes.which", names=[each.name for each in teaches])
        return teaches[0], text


@dataclass(frozen=True)
class Answer:
    """What a message comes to, once its slow work is over."""

    # Runs in the transaction that marks the message answered, so its effects happen once.
    commit: Callable[[Connection], Sequence[Outgoing]]
    skill: Mode | Literal["command"] = "command"
    # Set when the commit deletes the sender, so that no record of the exchange is made.
    forgets: bool = False

    @classmethod
    def of(cls, messages: Sequence[Outgoing]) -> "Answer":
        return cls(lambda tx: messages)


Handler = Callable[[Request], Awaitable[Answer]]


def in_transaction(work: Callable[[Connection, Request], Sequence[Outgoing]]) -> Handler:
    """A handler with no slow work to do before its commit."""

    async def handler(request: Request) -> Answer:
        return Answer(lambda tx: work(tx, request))

    return handler


class Role(Enum):
    ANYONE = auto()
    PUPIL = auto()
    STAFF = auto()
    TEACHER = auto()


@dataclass(frozen=True, kw_only=True)
class Command:
    name: str
    chinese: str
    # The key of the phrase that describes it, in /help and in Telegram's menu.
    help: str
    role: Role
    handler: Handler
    # Refused in a group, where others would see it or its reply.
    private: bool = False
    # Answered ahead of the sender's waiting turns.
    overtakes: bool = False
    # Waits while the model is down; other commands go ahead.
    needs_model: bool = False
    # Downloads its own files, which are then not read as part of the message.
    takes_files: bool = False
    # Gives the text of a file, from its name and bytes, in place of the usual reader.
    read_file: Callable[[str, bytes], Awaitable[str]] | None = None


def tell(person: Person, key: str, /, **values: object) -> Outgoing:
    """Fixed words for someone other than the sender, privately and in her own language."""
    reply = Reply(text=phrase(key, person.language or "en", **values))
    return Outgoing(person.address, reply, transcript_of=None if person.is_staff else person.id)


def after(words: str, text: str) -> str | None:
    """What follows if `text` starts with these whole words, in any letter case."""
    start, rest = text[: len(words)], text[len(words) :]
    runs_on = all(letter.isascii() and letter.isalnum() for letter in (start[-1:], rest[:1]))
    return rest.lstrip(" :：,，") if start.casefold() == words.casefold() and not runs_on else None
