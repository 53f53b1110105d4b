"""The stage that no queue holds up: signs of danger first, then limits and urgent commands."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from agents.safety import screen as screen_text
from bot import metrics
from bot.delivery.desk import Desk
from bot.delivery.lanes import Lane
from bot.messages import MAX_CHARACTERS, Outgoing
from bot.school import commands, safeguarding
from bot.school.command import Answer, Request
from bot.store import inbox
from bot.store.inbox import Pending, Stage

# Past the limit messages are slowed; past this many times the limit they are dropped.
FLOOD = 4


async def screen(desk: Desk, item: Pending) -> None:
    request, asked = await desk.request_for(item)
    concern = await asyncio.to_thread(screen_text, item.whole_text, desk.services.toolkit.embedder)
    concern = await safeguarding.weigh(request, concern)

    def care(tx: Connection) -> Sequence[Outgoing]:
        messages = safeguarding.respond(tx, request, concern) if concern else []
        return [
            replace(each, reply=each.reply.model_copy(update={"urgent": True})) for each in messages
        ]

    if concern:
        metrics.concerns.labels(concern.level).inc()
        if caller := desk.callers.get(item.id):
            caller.safety = concern.level
        if concern.level == "alert":
            await desk.finish([item], request, Answer(care, skill="support"))
            return

    excess = await _over_limit(desk, item)
    if refusal := _refusal(request, item, excess):
        await desk.finish([item], request, Answer(lambda tx: [*care(tx), *refusal.commit(tx)]))
        return
    if asked.command and asked.command.overtakes and not concern:
        await desk.finish([item], request, await commands.respond(request, asked))
        return

    def queue(tx: Connection) -> Sequence[Outgoing]:
        delay = excess * 60 / request.services.settings.messages_per_minute
        not_before = item.received_at + delay if excess else 0.0
        inbox.change(tx, item, stage=Stage.ANSWER, attempts=0, not_before=not_before)
        return [*care(tx), *(request.say("delivery.slow_down") if excess == 1 else [])]

    await desk.commit(queue, item, request.person)
    desk.wake(Lane(Stage.ANSWER, item.message.conversation))


async def _over_limit(desk: Desk, item: Pending) -> int:
    """How many messages past her limit for the minute this one is."""
    if item.message.trusted:
        return 0
    sent = await desk.services.database.look_up(inbox.count_in_last_minute, item)
    return max(0, sent - desk.services.settings.messages_per_minute)


def _refusal(request: Request, item: Pending, excess: int) -> Answer | None:
    flood = (FLOOD - 1) * request.services.settings.messages_per_minute
    if excess > flood:
        return Answer.of(request.say("delivery.flooded") if excess == flood + 1 else [])
    if item.message.edited:
        return Answer.of([])
    if item.refusal and request.is_enrolled:
        return Answer.of([request.reply(item.refusal)])
    if len(item.message.text) > MAX_CHARACTERS:
        return Answer.of(request.say("delivery.too_long", limit=MAX_CHARACTERS))
    return None
