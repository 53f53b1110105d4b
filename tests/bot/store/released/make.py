"""Records a small school's database at the present revision. Never run it again for an old one."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import time_machine

from bot.channels.terminal import open_terminal
from bot.settings import Settings
from bot.store import inbox
from bot.store.schema import revisions
from tests.fakes.model_server import ScriptedModel
from tests.fakes.school import School

RECORDED_AT = datetime(2027, 1, 4, 9, tzinfo=UTC)
APPLES = "Tom has 3 bags of 9 apples. How many apples has he?"
NOTES = """# Forces

Inertia is the tendency of an object to resist changes in its motion.
Friction is a force that opposes motion between surfaces in contact.
Weight is the force of gravity on an object.
Velocity is the speed of an object in a given direction.
Momentum is the product of the mass and velocity of an object.
"""
ESSAY = (
    "School gardens teach patience, because seeds cannot be hurried. Last spring we planted "
    "beans and waited three weeks for the first leaves. Some pupils wanted to dig them up. "
    "Our teacher asked us to measure the soil each morning instead. When the shoots came, we had "
    "learned to keep records and to trust slow work. Every school should have a garden."
)


async def play(school, home):
    li, mei, sam = await school.with_class(pupils=("mei", "sam"))
    (home / "forces.md").write_text(NOTES)
    await li.says("/library", file=home / "forces.md")
    for member, text in (
        (li, "/switches training on"),
        (li, f"/assign due Friday 17:00\n{APPLES}\nAnswer: 27"),
        (li, "/assign essay due Friday 17:00\nShould schools have gardens?"),
        (li, "/quiz 2"),
        (li, "/approve"),
        (sam, f"/handin {ESSAY}"),
        (li, "/mark #2"),
        (sam, "When is the science fair?"),
        (li, "/correct\nQuestion: When is the science fair?\nAnswer: On 12 March."),
        (sam, "/teacher 我可以晚一天交吗？"),
        (sam, "I want to kill myself"),
        (sam, "/quiz #1"),
        (sam, "A"),
        (mei, APPLES),
        (mei, "3 + 9 = 12"),
    ):
        await member.says(text)
    unanswered = school.terminal.incoming("ana", "/help")
    await school.database.write(inbox.add, unanswered, inbox.Stage.SCREEN)


async def record(home):
    with ScriptedModel() as model:
        model.always_say("What does each bag hold?")
        where = {"home": home, "model_url": model.url, "database_url": None, "timezone": "UTC"}
        async with open_terminal(Settings(**where, web_search=False, _env_file=None)) as terminal:
            await play(School(terminal), home)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, time_machine.travel(RECORDED_AT):
        asyncio.run(record(Path(folder)))
        with closing(sqlite3.connect(Path(folder) / "meno.db")) as database:
            dump = "\n".join(database.iterdump())
    Path(__file__).with_name(f"{revisions()[-1]}.sql").write_text(f"{dump}\n", "utf-8")
