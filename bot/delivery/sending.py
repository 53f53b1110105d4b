"""The last stage: a chat's replies leave the outbox in order, a part at a time."""

import logging
import time
from functools import partial
from typing import Any

from bot import metrics
from bot.channels.channel import Held, MaybeSent, Platform, TryLater, Undeliverable
from bot.delivery.patience import despite_a_stop, until_stored
from bot.services import Services
from bot.store import outbox
from bot.store.database import Database
from bot.store.outbox import Unsent

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
# A send that timed out may have arrived, so each further try may be one more copy.
ATTEMPTS_AFTER: dict[type[Exception], int] = {Undeliverable: 1, MaybeSent: 2}


async def send_all(services: Services, chat_key: str) -> None:
    platform = services.channels.get(chat_key.partition(":")[0])
    if not isinstance(platform, Platform):
        return
    # Read again for each reply: an urgent one may have come, or /forget may have taken the rest.
    while queue := await services.database.look_up(outbox.unsent, chat_key):
        unsent, *later = queue
        is_due = unsent.not_before is not None and unsent.not_before <= time.time()
        # One that is committed after the last was read wakes this lane again.
        if not is_due or not await _send(services.database, platform, unsent) or not later:
            return


async def _send(database: Database, platform: Platform[Any], unsent: Unsent) -> bool:
    """Whether the chat's next reply may follow."""
    try:
        await _send_parts(database, platform, unsent)
    except TryLater as busy:
        await database.write(outbox.change, unsent.id, not_before=time.time() + busy.seconds)
        return False
    except Held:
        await database.write(outbox.hold, unsent)
        return False
    except Exception as error:
        log.warning("A reply on %s was not sent", platform.name, exc_info=True)
        attempts = unsent.attempts + 1
        given_up = attempts >= ATTEMPTS_AFTER.get(type(error), MAX_ATTEMPTS)
        retry = {"attempts": attempts, "not_before": time.time() + 2**unsent.attempts}
        await database.write(outbox.change, unsent.id, set_aside=given_up, **retry)
        return given_up
    metrics.sent.labels(platform.name).inc()
    return True


async def _send_parts(database: Database, platform: Platform[Any], unsent: Unsent) -> None:
    parts = platform.split(unsent.reply)

    async def send_and_record(number: int) -> None:
        await platform.send(unsent.address, parts[number], unsent.draft if number == 0 else None)
        await record(number + 1)

    async def record(sent: int) -> None:
        if sent < len(parts):
            await until_stored(partial(database.write, outbox.change, unsent.id, parts_sent=sent))
        else:
            await until_stored(partial(database.write, outbox.remove, unsent.id))

    if unsent.parts_sent >= len(parts):
        await record(len(parts))
    for number in range(unsent.parts_sent, len(parts)):
        await despite_a_stop(send_and_record(number))
