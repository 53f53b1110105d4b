"""The terminal as a channel. Whoever has the shell owns the data, so its users need no code."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.channels.channel import Channel
from bot.delivery.desk import Caller
from bot.delivery.post import Post
from bot.documents import read_bytes
from bot.messages import Address, Attachment, Incoming, Outgoing
from bot.school import privacy
from bot.school.lessons import conversation_of
from bot.services import open_services, warm_up
from bot.settings import Settings
from bot.store import outbox
from prompts import phrase


class Terminal(Channel):
    name = "terminal"

    def __init__(self, post: Post) -> None:
        self.post = post

    async def check(self) -> str:
        return "ready"

    async def download(self, attachment: Attachment) -> bytes:
        return await asyncio.to_thread(read_bytes, Path(attachment.reference))

    def incoming(
        self, user: str, text: str = "", file: Path | None = None, *, teacher: bool = False
    ) -> Incoming:
        # In "~$essay.docx" the tilde names nobody's home.
        is_in_home = file and file.parts[:1] == ("~",)
        files = [(file.expanduser() if is_in_home else file).absolute()] if file else []
        return Incoming(
            id=uuid.uuid4().hex,
            address=Address(channel=self.name, chat=user),
            user=user,
            text=text,
            attachments=tuple(Attachment(name=each.name, reference=str(each)) for each in files),
            trusted=True,
            as_teacher=teacher,
        )

    async def greeting(self, user: str) -> str:
        """Picks an open lesson up where she left it."""
        past = await self.post.services.database.read(conversation_of, self.incoming(user))
        language = past.language or "en"
        if past.waiting and past.waiting.skill == "socratic":
            return phrase("tutor.resume", language, question=past.waiting.question)
        return phrase("tutor.hello", language)

    async def waiting_for(self, user: str) -> list[Outgoing]:
        """What was sent to her while she was away, and the answer to a turn that was cut off."""
        her = self.incoming(user)
        await self.post.catch_up(her.conversation)
        unsent = await self.post.services.database.read(outbox.unsent, her.address.chat_key)
        await self.post.mark_delivered([each.id for each in unsent])
        return [Outgoing(each.address, each.reply) for each in unsent]

    async def ask_for_all(self, message: Incoming) -> Caller:
        """For a script, which speaks for every terminal user and so takes all their messages."""
        caller = Caller()
        await self.post.ask(message, caller)
        await self.post.mark_delivered(
            [
                row
                for row, sent in caller.messages.items()
                if sent.address.channel == self.name and sent.address != message.address
            ]
        )
        return caller

    def save_file(self, message: Outgoing) -> Path | None:
        if (file := message.reply.file) is None:
            return None
        folder = privacy.files_folder(self.post.services.settings, message.address)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / f"{uuid.uuid4().hex[:6]}-{Path(file.name).name}"
        path.write_bytes(file.content)
        return path


@asynccontextmanager
async def open_terminal(settings: Settings) -> AsyncIterator[Terminal]:
    async with open_services(settings) as services:
        terminal = services.channels[Terminal.name] = Terminal(Post(services))
        await privacy.expire(services)
        await asyncio.to_thread(warm_up, services.toolkit)
        yield terminal
