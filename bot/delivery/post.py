"""The door through which every channel hands a message in, and the one function that drains it."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from bot import metrics
from bot.channels.channel import Platform
from bot.delivery import answering, reading, screening, sending
from bot.delivery.desk import Caller, Desk
from bot.delivery.first_aid import FirstAid
from bot.delivery.lanes import SEND, Lane
from bot.messages import MAX_CHARACTERS, Incoming, Outgoing, Reply
from bot.services import Services
from bot.store import inbox, outbox
from bot.store.database import StoreError
from bot.store.inbox import Overtaken, Pending, Stage
from prompts import detect_language, phrase

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


class Post:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.desk = Desk(services)
        self._first_aid = FirstAid(services)
        self._locks: WeakValueDictionary[Lane, asyncio.Lock] = WeakValueDictionary()

    async def accept(self, *messages: Incoming) -> None:
        """Store messages, in one transaction. Only then may the platform be told they arrived.

        A redelivery is dropped. Raises StoreError if they could not be stored.
        """
        try:
            rows = await self._store(messages)
        except StoreError:
            await asyncio.gather(*map(self._first_aid.offer, messages))
            raise
        for message, row in zip(messages, rows, strict=True):
            if row is not None:
                self.desk.wake(Lane(_first_stage(message), message.conversation))

    async def ask(self, message: Incoming, caller: Caller) -> None:
        """Accept a message and take it through every stage now, for a caller who waits."""
        (row,) = await self._store([message])
        if row is None:
            return
        self.desk.callers[row] = caller
        try:
            await self.catch_up(message.conversation)
        finally:
            del self.desk.callers[row]
        await self.mark_delivered(
            [row for row, sent in caller.messages.items() if sent.address == message.address]
        )

    async def mark_delivered(self, rows: Sequence[int]) -> None:
        if rows:
            await self.services.database.write(outbox.remove, *rows)

    async def catch_up(self, conversation: str) -> None:
        """Finish what is pending in a conversation that no dispatcher looks after."""
        for stage in inbox.OPEN:
            lane = Lane(stage, conversation)
            async with self._locks.setdefault(lane, asyncio.Lock()):
                await self.drain(lane)

    async def drain(self, lane: Lane) -> None:
        """Do all that a lane can do now. No two workers may drain one lane at once."""
        if lane.work == SEND:
            await sending.send_all(self.services, lane.key)
            return
        while parts := await self._next(lane.work, lane.key):
            with suppress(Overtaken):
                await self._attempt(parts)

    async def due_lanes(self) -> list[Lane]:
        """Lanes with work to do now: after a restart, a wait, or another process's commit."""
        channels = self.services.channels.items()
        platforms = [name for name, channel in channels if isinstance(channel, Platform)]

        def find(tx: Connection) -> list[Lane]:
            sends = [Lane(SEND, chat_key) for chat_key in outbox.due(tx, platforms)]
            return sends + [Lane(*due) for due in inbox.due(tx, platforms)]

        return await self.services.database.read(find)

    async def _store(self, messages: Sequence[Incoming]) -> list[int | None]:
        def store(tx: Connection) -> tuple[list[int | None], list[str]]:
            rows = [inbox.add(tx, _clipped(each), _first_stage(each)) for each in messages]
            # Sorted, so that two workers cannot each hold a row that the other waits for.
            chats = sorted({each.address.chat_key for each in messages})
            return rows, [chat_key for chat_key in chats if outbox.release(tx, chat_key)]

        rows, released = await self.services.database.write(store)
        for chat_key in released:
            self.desk.wake(Lane(SEND, chat_key))
        for message, row in zip(messages, rows, strict=True):
            counter = metrics.redelivered if row is None else metrics.accepted
            counter.labels(message.address.channel).inc()
        return rows

    async def _next(self, stage: Stage, conversation: str) -> list[Pending]:
        database = self.services.database
        if stage == Stage.ANSWER:
            queue = await database.look_up(inbox.pending, conversation)
            return await answering.next_turn(self.desk, queue) if queue else []
        queue = await database.look_up(inbox.pending, conversation, [stage])
        return [item for item in queue if item.not_before <= time.time()][:1]

    async def _attempt(self, parts: Sequence[Pending]) -> None:
        item = parts[0]
        try:
            match item.stage:
                case Stage.READ:
                    await reading.read(self.desk, item)
                case Stage.SCREEN:
                    await screening.screen(self.desk, item)
                case _:
                    await answering.answer(self.desk, parts)
        except (Overtaken, StoreError):
            raise
        except Exception:
            log.exception("Message %d failed at the stage %r", item.id, item.stage.value)
            await self._note_failure(parts)

    async def _note_failure(self, parts: Sequence[Pending]) -> None:
        item = parts[0]
        if item.attempts + 1 < MAX_ATTEMPTS:
            await asyncio.sleep(0.2)
            await self.services.database.write(inbox.change, item, attempts=item.attempts + 1)
            return

        def set_aside(tx: Connection) -> list[Outgoing]:
            for part in parts:
                inbox.change(tx, part, stage=Stage.SET_ASIDE)
            # Built from the message alone, since anything more may be what keeps failing.
            language = detect_language(item.message.text, item.message.language_hint)
            return [Outgoing(item.message.address, Reply(text=phrase("delivery.failed", language)))]

        await self.desk.commit(set_aside, item)
        self.desk.wake(Lane(Stage.ANSWER, item.message.conversation))


def _first_stage(message: Incoming) -> Stage:
    return Stage.READ if message.attachments else Stage.SCREEN


def _clipped(message: Incoming) -> Incoming:
    """Enough of an overlong message to screen it and to know that it is too long."""
    if len(message.text) <= MAX_CHARACTERS:
        return message
    return message.model_copy(update={"text": message.text[: MAX_CHARACTERS + 1]})
