"""The stage that takes a conversation's turns, one at a time and in order."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import HumanMessage
from sqlalchemy import Connection

from bot import metrics
from bot.channels.channel import Platform
from bot.delivery.desk import Desk
from bot.delivery.patience import until_stored
from bot.delivery.previews import Previews
from bot.documents import UnreadableFile
from bot.messages import MAX_CHARACTERS, Outgoing
from bot.quizzes.commands import may_need_no_model
from bot.school import commands
from bot.school.command import Answer, Refusal, Request
from bot.store import inbox
from bot.store.database import StoreError
from bot.store.inbox import Pending, Stage
from model.errors import MenoError, ModelError, ModelUnavailable
from model.serving.fair_queue import caller as model_caller
from prompts import literal

log = logging.getLogger(__name__)

# The parts of a long paste or an album arrive within this of each other.
JOIN_SECONDS = 1.5
MAX_OUTAGE_WAIT_SECONDS = 10


async def next_turn(desk: Desk, queue: Sequence[Pending]) -> list[Pending]:
    """The messages to answer next, as one turn; none while the conversation must wait."""
    first = queue[0]
    if first.stage != Stage.ANSWER:
        return []
    if first.not_before > time.time():
        return _past_outage(queue[1:]) if first.told_of_outage else []
    parts = [first]
    for item in queue[1:]:
        if not _continues(item, parts[-1]):
            return parts
        if item.stage != Stage.ANSWER:
            return []
        parts.append(item)
    wait = parts[-1].received_at + JOIN_SECONDS - time.time()
    if parts[-1].message.more_may_follow and wait > 0:
        await asyncio.sleep(wait)
        queue = await desk.services.database.read(inbox.pending, first.message.conversation)
        return await next_turn(desk, queue) if queue else []
    return parts


def _continues(item: Pending, last: Pending) -> bool:
    # What was written while Meno was down arrives all at once, so the platform's clock counts too.
    gap = max(item.received_at - last.received_at, item.message.sent_at - last.message.sent_at)
    is_close = last.message.more_may_follow and gap < JOIN_SECONDS
    return is_close and not commands.parse(item.message.text).name


def _past_outage(queue: Sequence[Pending]) -> list[Pending]:
    """While the first message waits for the model, a later one that has not been tried."""
    for item in queue:
        if item.stage != Stage.ANSWER or (
            item.not_before > time.time() and not item.told_of_outage
        ):
            break
        if not item.told_of_outage:
            return [replace(item, behind_outage=True)]
    return []


async def answer(desk: Desk, parts: Sequence[Pending]) -> None:
    item = _joined(parts)
    request, asked = await desk.request_for(item)
    if item.behind_outage and await _needs_model(request, asked):
        await _wait_for_model(desk, parts, request)
        return
    model_caller.set(item.message.sender)
    channel = desk.services.channels[item.message.address.channel]
    if not isinstance(channel, Platform):
        await desk.finish(parts, request, await _for_caller(desk, request, asked))
        return
    try:
        async with Previews(desk, channel, item) as previews:
            result = await _respond(replace(request, show=previews.show), asked)
    except ModelUnavailable as error:
        log.warning("The model is not available: %s", error)
        if item.told_of_outage and await _model_answers_others(desk):
            raise
        await _wait_for_model(desk, parts, request)
        return
    except ModelError as error:
        log.warning("The model gave no usable reply: %s", error)
        result = Answer.of(request.say("delivery.model_failed", cause=""))
    shown = [replace(parts[0], draft=previews.draft), *parts[1:]]
    await until_stored(lambda: desk.finish(shown, request, result))


async def _needs_model(request: Request, asked: commands.Asked) -> bool:
    return asked.command.needs_model if asked.command else not await may_need_no_model(request)


async def _for_caller(desk: Desk, request: Request, asked: commands.Asked) -> Answer:
    """Whoever waits at the terminal or the API is told the cause at once, and may try again."""
    caller = desk.callers.get(request.id)
    try:
        return await _respond(replace(request, show=caller.show) if caller else request, asked)
    except (ModelUnavailable, ModelError) as error:
        if caller:
            caller.failure = error
        key = "model_failed" if isinstance(error, ModelError) else "model_down_now"
        return Answer.of(request.say(f"delivery.{key}", cause=error))


async def _respond(request: Request, asked: commands.Asked) -> Answer:
    try:
        if max(len(request.message.text), len(request.file_text or "")) > MAX_CHARACTERS:
            raise request.refusal("delivery.too_long", limit=MAX_CHARACTERS)
        return await commands.respond(request, asked)
    except (ModelUnavailable, ModelError, StoreError):
        raise
    except Refusal as refusal:
        return Answer.of([request.reply(str(refusal))])
    except UnreadableFile as error:
        return Answer.of([request.reply(error.say(request.language))])
    except MenoError as error:
        return Answer.of([request.reply(literal(str(error)))])


async def _model_answers_others(desk: Desk) -> bool:
    """Tells an outage from a message that the server always fails on."""
    try:
        await desk.services.toolkit.model.complete([HumanMessage("Hello")], max_tokens=1)
    except MenoError:
        return False
    return True


async def _wait_for_model(desk: Desk, parts: Sequence[Pending], request: Request) -> None:
    first, now = parts[0], time.time()
    wait = min(max(1.0, (now - first.received_at) / 4), MAX_OUTAGE_WAIT_SECONDS)

    def postpone(tx: Connection) -> list[Outgoing]:
        for part in parts:
            inbox.change(tx, part, told_of_outage=True)
        if not first.behind_outage:
            inbox.change(tx, first, not_before=now + wait)
        return [] if first.told_of_outage else request.say("delivery.model_down")

    metrics.postponed.inc()
    # The notice leaves any preview alone, for the reply to overwrite.
    await desk.commit(postpone, replace(first, draft=None), request.person)


def _joined(parts: Sequence[Pending]) -> Pending:
    first = parts[0]
    if len(parts) == 1:
        return first
    whole = {
        "text": "\n".join(part.message.text for part in parts if part.message.text),
        "attachments": tuple(each for part in parts for each in part.message.attachments),
    }
    file_text = "\n\n".join(part.file_text for part in parts if part.file_text)
    return replace(first, message=first.message.model_copy(update=whole), file_text=file_text)
