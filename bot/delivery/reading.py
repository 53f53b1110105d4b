"""The first stage, for a message with files: their text joins the message."""

import time
from functools import partial

from bot.channels.channel import TryLater
from bot.delivery.desk import Desk
from bot.documents import UnreadableFile, read_text_in_background
from bot.messages import MAX_CHARACTERS, printable
from bot.school.command import Command, Refusal, Request
from bot.store import inbox
from bot.store.inbox import Pending, Stage
from model.errors import MenoError
from prompts import literal

DOWNLOAD_PATIENCE_SECONDS = 600
# A stranger's photo is read for the safety screen alone, and reading is costly.
STRANGERS_FILES_PER_MINUTE = 5


async def read(desk: Desk, item: Pending) -> None:
    request, asked = await desk.request_for(item)
    if await _is_left_unread(request, asked.command, item):
        await desk.move(item, Stage.SCREEN)
        return
    try:
        text = await _text_of_files(request, asked.command)
    except TryLater as busy:
        if time.time() - item.received_at > DOWNLOAD_PATIENCE_SECONDS:
            raise
        retry_at = time.time() + busy.seconds
        await desk.services.database.write(inbox.change, item, not_before=retry_at)
    except Refusal as refusal:
        # Her own words beside the file must still be screened.
        await desk.move(item, Stage.SCREEN, refusal=str(refusal))
    else:
        await desk.move(item, Stage.SCREEN, file_text=text)


async def _is_left_unread(request: Request, command: Command | None, item: Pending) -> bool:
    if request.is_enrolled:
        return bool(command and command.takes_files and request.person.is_staff)
    sent = await request.services.database.read(inbox.count_in_last_minute, item)
    return sent > STRANGERS_FILES_PER_MINUTE


async def _text_of_files(request: Request, command: Command | None) -> str:
    own_reader = command.read_file if command and request.is_enrolled else None
    read_file = own_reader or partial(read_text_in_background, max_characters=MAX_CHARACTERS)
    texts = []
    for attachment in request.message.attachments:
        try:
            data = await request.download(attachment)
            text = await read_file(attachment.name, data)
        except UnreadableFile as error:
            raise Refusal(error.say(request.language)) from None
        except MenoError as error:
            raise Refusal(literal(str(error))) from None
        if not text.strip():
            raise request.refusal("delivery.no_text_in_file", name=attachment.name)
        texts.append(printable(text))
    return "\n\n".join(texts)
