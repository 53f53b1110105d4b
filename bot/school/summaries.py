"""`/summary`, which takes a far longer file than any other message may bring."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from agents.skills.summary import abridge
from bot.documents import UnreadableFile, read_sections
from bot.documents.layout import join_pages
from bot.messages import MAX_CHARACTERS
from bot.school.command import Command, Role
from bot.school.lessons import teach

LONGEST_FILE = 3_000_000
READING_MINUTES = 3
# Leaves room in one message for a second file.
ABRIDGED_CHARACTERS = MAX_CHARACTERS // 2 - 100

# Books queue here, so that they hold up no photo of homework.
_READING_THREAD = ThreadPoolExecutor(1, "read-book")


async def _read_file(name: str, data: bytes) -> str:
    return await asyncio.get_running_loop().run_in_executor(_READING_THREAD, _abridged, name, data)


def _abridged(name: str, data: bytes) -> str:
    deadline = time.monotonic() + 60 * READING_MINUTES
    texts, size = [], 0
    with closing(read_sections(name, data)) as sections:
        for section in sections:
            texts.append(section.text)
            if (size := size + len(section.text)) > LONGEST_FILE:
                raise UnreadableFile(name, "too_long", characters=f"{LONGEST_FILE:,}")
            if time.monotonic() > deadline:
                raise UnreadableFile(name, "too_slow", minutes=READING_MINUTES)
    whole = join_pages(texts) if name.lower().endswith(".pdf") else "\n\n".join(texts)
    return whole if len(whole) <= MAX_CHARACTERS else abridge(whole, ABRIDGED_CHARACTERS)


COMMANDS = (
    Command(
        name="summary",
        chinese="总结",
        help="summary.help",
        role=Role.PUPIL,
        handler=partial(teach, skill="summary"),
        needs_model=True,
        read_file=_read_file,
    ),
)
