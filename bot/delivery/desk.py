"""What every stage of delivery shares: who sent a message, and committing what came of it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, insert

from agents.turn import Show, show_nothing
from bot import metrics
from bot.channels.channel import Platform
from bot.delivery.lanes import SEND, Lane, Wake
from bot.messages import Outgoing, with_file_text
from bot.school import commands, people
from bot.school.command import Answer, Refusal, Request
from bot.school.people import Person
from bot.services import Services
from bot.store import inbox, outbox
from bot.store.inbox import Pending, Stage
from bot.store.tables.school import transcript

Commit = Callable[[Connection], Sequence[Outgoing]]
_RECORD = insert(transcript)


@dataclass
class Caller:
    """Someone who waits for the reply, as at the terminal, and what her message has come to."""

    show: Show = show_nothing
    on_message: Callable[[Outgoing], None] = lambda message: None
    skill: str = "command"
    safety: str | None = None
    # Why the model gave no answer, if it gave none.
    failure: Exception | None = None
    # By outbox row.
    messages: dict[int, Outgoing] = field(default_factory=dict)


@dataclass
class Desk:
    services: Services
    # Set by the dispatcher, while one runs.
    dispatch: Wake = lambda lane: None
    callers: dict[int, Caller] = field(default_factory=dict)

    def wake(self, lane: Lane) -> None:
        """Only a platform's lanes are dispatched: a caller who waits drains her own."""
        if isinstance(self.services.channels.get(lane.channel), Platform):
            self.dispatch(lane)

    async def request_for(self, item: Pending) -> tuple[Request, commands.Asked]:
        database, message = self.services.database, item.message
        person = await database.look_up(people.find_sender, message) or await database.write(
            people.register, message
        )
        asked = commands.asked_in(message, person)
        request = Request(
            id=item.id,
            message=message,
            argument=asked.argument,
            file_text=item.file_text,
            person=person,
            language=commands.language_of(message, person, item.file_text),
            services=self.services,
            show=show_nothing,
        )
        return request, asked

    async def commit(
        self, work: Commit, item: Pending | None = None, author: Person | None = None
    ) -> None:
        """Do `work`, and put the messages that it returns in the outbox, in one transaction."""
        stored = await self.services.database.write(_post, work, item, author)
        caller = self.callers.get(item.id) if item else None
        for row, message in stored.items():
            self.wake(Lane(SEND, message.address.chat_key))
            if caller:
                caller.messages[row] = message
                caller.on_message(message)

    async def finish(self, items: Sequence[Pending], request: Request, answer: Answer) -> None:
        """Commit an answer, exactly once however many workers got this far."""

        def work(tx: Connection) -> Sequence[Outgoing]:
            for item in items:
                inbox.finish(tx, item)
            messages = answer.commit(tx)
            if answer.forgets:
                return [replace(message, outlasts_forget=True) for message in messages]
            _remember(tx, request, answer, messages)
            return messages

        try:
            await self.commit(work, items[0], request.person)
        except Refusal as refusal:
            await self.finish(items, request, Answer.of([request.reply(str(refusal))]))
            return
        if answer.forgets:
            await self.services.database.scrub()
        if caller := self.callers.get(request.id):
            caller.skill = answer.skill
        metrics.turns.labels(request.message.address.channel, answer.skill).inc()
        metrics.turn_seconds.observe(time.time() - items[0].received_at)
        if items[0].stage != Stage.ANSWER:
            # Turns that waited behind this message may go on.
            self.wake(Lane(Stage.ANSWER, request.message.conversation))

    async def move(self, item: Pending, stage: Stage, **values: object) -> None:
        await self.services.database.write(inbox.change, item, stage=stage, attempts=0, **values)
        self.wake(Lane(stage, item.message.conversation))


def _post(
    tx: Connection, work: Commit, item: Pending | None, author: Person | None
) -> dict[int, Outgoing]:
    stored = {}
    drafts = {item.message.address: item.draft} if item else {}
    for message in work(tx):
        draft = drafts.pop(message.address, None)
        stored[outbox.add(tx, message, author.id if author else None, draft)] = message
        if message.transcript_of:
            told = {"skill": "command", "said": "", "replied": message.reply.text}
            tx.execute(_RECORD, {"person_id": message.transcript_of, **told})
    return stored


def _remember(tx: Connection, request: Request, answer: Answer, sent: Sequence[Outgoing]) -> None:
    person, message = request.person, request.message
    if person.language != request.language and not person.language_is_chosen:
        people.note_language(tx, person, request.language)
    # A teacher's commands quote her pupils, whose words must go when they are forgotten.
    if person.is_staff and answer.skill == "command":
        return
    replies = [each.reply.text for each in sent if each.address == message.address]
    row = {
        "person_id": person.id,
        "skill": answer.skill,
        "said": with_file_text(message.text, request.file_text),
        "replied": "\n\n".join(replies),
    }
    tx.execute(_RECORD, row)
