"""The simplest platform, for tests of delivery itself: it keeps what it is sent."""

import asyncio
from itertools import count

from bot.channels.channel import Platform
from bot.messages import Address, Attachment, Incoming
from tests.fakes.server import until


class NoticeBoard(Platform):
    name = "board"

    def __init__(self):
        self.post = None
        self.notices = {}
        self.failures = []
        self.tries = 0
        # How long the answer to a send takes, once its notice is up.
        self.lag = 0
        self.files = {}
        self._ids = count()

    def message(self, user, text="", file=None, **fields):
        files = (Attachment(name=file, reference=file),) if file else ()
        fields = {"id": str(next(self._ids)), "attachments": files, **fields}
        return Incoming(
            address=Address(channel=self.name, chat=user), user=user, text=text, **fields
        )

    async def hears(self, user, *texts, **fields):
        await self.post.accept(*(self.message(user, text, **fields) for text in texts))

    def shown_to(self, user):
        return [text for chat, text in self.notices.values() if chat == user]

    async def replies(self, user, count=1):
        await until(lambda: len(self.shown_to(user)) >= count)
        return self.shown_to(user)

    async def check(self):
        return "ready"

    async def download(self, attachment):
        return self.files[attachment.reference]

    def split(self, reply):
        return reply.text.split("|")

    async def send(self, address, part, draft):
        self.tries += 1
        if self.failures and (failure := self.failures.pop(0)):
            raise failure
        self._pin(address, part, draft)
        await asyncio.sleep(self.lag)

    async def preview(self, address, turn, text, draft):
        return self._pin(address, f"{text}…", draft)

    def _pin(self, address, text, draft):
        draft = draft or f"notice {next(self._ids)}"
        self.notices[draft] = (address.chat, text)
        return draft
