"""Quiz polls. A vote arrives as the command that its option's button would have sent."""

import asyncio
import hashlib
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, insert, select
from telegram import PollAnswer

from bot.channels.telegram.parts import QuizPoll
from bot.channels.telegram.sender import Sender
from bot.channels.telegram.updates import NAME
from bot.delivery.patience import until_stored
from bot.messages import Address, Incoming
from bot.store.database import Database
from bot.store.tables.telegram import polls

# A vote can overtake Telegram's answer to the send, which is what tells the poll's id.
OVERTAKING_SECONDS = 2.0


class Polls:
    def __init__(self, sender: Sender, database: Database) -> None:
        self._sender, self._database = sender, database
        self._under_way: dict[str, asyncio.Event] = {}

    async def send(self, address: Address, part: QuizPoll) -> None:
        recorded = self._under_way[address.chat] = asyncio.Event()
        try:
            if poll_id := await self._sender.send_poll(address, part):
                await until_stored(partial(self._database.write, _record, poll_id, address, part))
        finally:
            recorded.set()
            self._under_way.pop(address.chat, None)
        if not poll_id:
            for text in part.instead:
                await self._sender.send(address, text, None)

    async def incoming(self, vote: PollAnswer) -> Incoming | None:
        """None for a vote in a forwarded poll, or in one that has expired."""
        if vote.user is None or len(vote.option_ids) != 1:
            return None
        user = str(vote.user.id)
        if recorded := self._under_way.get(user):
            with suppress(TimeoutError):
                await asyncio.wait_for(recorded.wait(), OVERTAKING_SECONDS)
        digest = _digest(vote.poll_id, user)
        query = select(polls).filter_by(digest=digest)
        poll = await self._database.look_up(lambda tx: tx.execute(query).first())
        if poll is None or not 0 <= vote.option_ids[0] < len(poll.commands):
            return None
        return Incoming(
            id=f"vote:{digest}",
            address=Address(channel=NAME, chat=user, thread=poll.thread),
            user=user,
            text=poll.commands[vote.option_ids[0]],
            display_name=vote.user.full_name,
        )


def _record(tx: Connection, poll_id: str, address: Address, part: QuizPoll) -> None:
    commands = [button.command for button in part.poll.buttons]
    row = {"digest": _digest(poll_id, address.chat), "thread": address.thread, "commands": commands}
    tx.execute(insert(polls).values(row))


def _digest(poll_id: str, user: str) -> str:
    return hashlib.sha256(repr((poll_id, user)).encode()).hexdigest()
