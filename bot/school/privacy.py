"""A person's rights over her data: `/export`, `/forget`, and the retention period."""

import hashlib
import shutil
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, delete, exists, select

from bot.messages import Address, File, Outgoing
from bot.notebook import commands as notebook
from bot.school import orphans
from bot.school.assignments.locks import end_free_guesses
from bot.school.command import Answer, Command, Request, Role
from bot.services import Services
from bot.settings import Settings
from bot.store import inbox, outbox, wechat
from bot.store.tables import metadata
from bot.store.tables.school import learning_events, memberships, people, transcript
from prompts.markup import unescape

_CONFIRMATIONS = {"confirm", "确认"}


def files_folder(settings: Settings, address: Address) -> Path:
    """Where files that were sent to a terminal user lie."""
    return settings.home / "files" / hashlib.sha256(address.chat_key.encode()).hexdigest()[:16]


async def expire(services: Services) -> None:
    """Delete what is older than the retention period, and anyone whom that leaves with nothing."""
    await services.database.write(_delete_old, services.settings)
    # Even if nothing was old: a kill may have come between a /forget and its own scrub.
    await services.database.scrub()


def _delete_old(tx: Connection, settings: Settings) -> None:
    oldest = time.time() - settings.retention_days * 86_400
    for table in metadata.sorted_tables:
        for column in table.columns:
            if column.info.get("expires"):
                tx.execute(delete(table).where(column < oldest))
    ties = (
        people.c.is_teacher,
        people.c.is_safeguarding,
        exists().where(memberships.c.person_id == people.c.id),
        exists().where(transcript.c.person_id == people.c.id),
        # Her first turn may be under way.
        inbox.has_heard_from(people.c.channel + ":" + people.c.account),
    )
    tx.execute(delete(people).where(*(~tie for tie in ties)))
    for path in settings.home.glob("files/*/*"):
        # Another process may be doing the same.
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < oldest:
                path.unlink()


async def _export(request: Request) -> Answer:
    record = await request.services.database.read(_record, request)
    learnt = unescape(await request.services.database.read(notebook.record, request))
    file = File(name="meno-export.txt", content=f"{record}\n\n{learnt}".strip().encode())
    return Answer.of([request.reply(request.phrase("privacy.exported"), file=file)])


def _record(tx: Connection, request: Request) -> str:
    """Only what she has said or been told, so that it cannot give a locked answer away."""
    person, zone = request.person, request.services.settings.timezone
    exchanges, events = (
        tx.execute(select(table).filter_by(person_id=person.id).order_by(table.c.id)).all()
        for table in (transcript, learning_events)
    )
    return unescape(
        request.phrase(
            "privacy.record",
            person=person,
            exchanges=exchanges,
            events=events,
            when=lambda seconds: f"{datetime.fromtimestamp(seconds, zone):%Y-%m-%d %H:%M}",
        )
    )


async def _forget(request: Request) -> Answer:
    if request.argument.lower().rstrip(".。") not in _CONFIRMATIONS:
        return Answer(lambda tx: [*orphans.warning(tx, request), *request.say("privacy.confirm")])

    def erase(tx: Connection) -> list[Outgoing]:
        person = request.person
        told = orphans.before_forgetting(tx, person)
        end_free_guesses(tx, person)
        inbox.forget(tx, request.message.sender, up_to=request.id)
        outbox.forget(tx, person.address.chat_key)
        wechat.drop_pages(tx)
        # Every other row of hers follows by its foreign key.
        tx.execute(delete(people).where(people.c.id == person.id))
        folder = files_folder(request.services.settings, person.address)
        if folder.exists():
            shutil.rmtree(folder)
        return [*request.say("privacy.forgotten"), *told]

    return Answer(erase, forgets=True)


COMMANDS = (
    Command(
        name="export",
        chinese="导出",
        help="privacy.export",
        role=Role.ANYONE,
        handler=_export,
        private=True,
    ),
    Command(
        name="forget",
        chinese="删除",
        help="privacy.forget",
        role=Role.ANYONE,
        handler=_forget,
        private=True,
        overtakes=True,
    ),
)
