"""People at the terminal of a whole Meno: store, delivery, commands and graph."""

import re
from dataclasses import dataclass
from pathlib import Path

from bot.channels.markup import plain_text
from bot.channels.terminal import Terminal


@dataclass
class Heard:
    """All that one message led to. `"words" in heard` looks at the sender's own replies."""

    user: str
    skill: str
    safety: str | None
    messages: list

    def to(self, user):
        return "\n".join(plain_text(m.reply) for m in self.messages if m.address.chat == user)

    @property
    def text(self):
        return self.to(self.user)

    @property
    def code(self):
        return re.search(r"/join ([\w-]+)", self.text)[1]

    def __contains__(self, words):
        return words in self.text


@dataclass
class Member:
    terminal: Terminal
    user: str
    fields: dict

    async def says(self, text="", file=None, **fields):
        message = self.terminal.incoming(self.user, text, Path(file) if file else None)
        caller = await self.terminal.ask_for_all(message.model_copy(update=self.fields | fields))
        return Heard(self.user, caller.skill, caller.safety, list(caller.messages.values()))


class School:
    def __init__(self, terminal):
        self.terminal = terminal
        self.services = terminal.post.services
        self.database = self.services.database

    def pupil(self, user="mei"):
        return Member(self.terminal, user, {})

    def teacher(self, user="ms_li"):
        return Member(self.terminal, user, {"as_teacher": True})

    def stranger(self, user="sam"):
        """Someone who, as on a chat platform, has only the rights that a code gives her."""
        return Member(self.terminal, user, {"trusted": False})

    async def with_class(self, name="7B", teacher="ms_li", pupils=("mei",)):
        """Returns the teacher, then the pupils."""
        her = self.teacher(teacher)
        code = (await her.says(f"/class new {name}")).code
        members = [self.pupil(user) for user in pupils]
        for member in members:
            await member.says(f"/join {code}")
            await member.says(f"/name {member.user}")
        return her, *members
