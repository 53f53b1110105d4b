"""A teacher's file that came with no command. Pupils can read the library: marking stays out."""

import asyncio
import re
import time
from dataclasses import replace

from bot.documents import is_table
from bot.marking import pile as piles
from bot.marking.mark_command import mark
from bot.marking.marks import marks_in_table
from bot.marking.submissions import Handed, is_our_report, is_zip, rows_of
from bot.messages import Incoming
from bot.school.command import Answer, Command, Refusal, Request
from bot.school.people import SchoolClass

# For this long after a `/mark`, her files are more of the batch.
COLLECTING_SECONDS = 30 * 60
_MARKING = re.compile(r"(?i)\b(?:marks?|marking|grades?|scores?|essays)\b|批改|作文|评分|成绩|打分")


def asks_for_marking(message: Incoming) -> bool:
    """One document with "mark this" is an essay to assess, not a class's."""
    names = [attachment.name for attachment in message.attachments]
    is_many = len(names) > 1 or any(is_zip(name) or is_table(name) for name in names)
    return is_many and _MARKING.search(message.text) is not None


def unless_for_marking(command: Command) -> Command:
    async def handler(request: Request) -> Answer:
        school_class = await _class_being_marked(request)
        if school_class is None:
            return await command.handler(request)
        aside = request.phrase("marking.not_material")
        try:
            answer = await mark(replace(request, argument=school_class.name))
        except Refusal as refusal:
            raise Refusal(f"{refusal}\n\n{aside}") from None
        return Answer(lambda tx: [*answer.commit(tx), request.reply(aside)])

    return replace(command, handler=handler)


async def _class_being_marked(request: Request) -> SchoolClass | None:
    caption, attachments = request.argument.casefold(), request.message.attachments
    meant = [each for each in request.person.teaches if caption in ("", each.name.casefold())]
    classes = {each.id: each for each in meant}
    if len(meant) == 1 and any(is_zip(each.name) for each in attachments):
        return meant[0]
    batch = await request.services.database.read(piles.latest, list(classes))
    if batch is None:
        return None
    if not batch.approved and time.time() - batch.updated_at < COLLECTING_SECONDS:
        return classes[batch.class_id]
    for each in attachments:
        if is_table(each.name) or each.name.endswith(".html"):
            data = await request.download(each)
            if await asyncio.to_thread(_holds_marks, each.name, data):
                return classes[batch.class_id]
    return None


def _holds_marks(name: str, data: bytes) -> bool:
    return is_our_report(data) or bool(rows_of(marks_in_table, Handed(name, lambda: data)))
