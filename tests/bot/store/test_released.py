"""What an earlier version stored opens whole, and its lessons go on."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import time_machine

from bot.store.database import Database
from bot.store.schema import revisions
from tests.bot.store.released.make import APPLES, RECORDED_AT


def row_counts(path):
    with closing(sqlite3.connect(path)) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {n: database.execute(f"SELECT count(*) FROM {n}").fetchone()[0] for [n] in names}


@pytest.fixture(params=revisions())
def database(request, settings):
    settings.home.mkdir()
    path = settings.home / "meno.db"
    with closing(sqlite3.connect(path)) as old:
        old.executescript(
            (Path(__file__).parent / f"released/{request.param}.sql").read_text("utf-8")
        )
    before = row_counts(path)
    with time_machine.travel(RECORDED_AT.timestamp() + 3600), Database.open(settings) as opened:
        assert row_counts(path).items() >= before.items()
        yield opened


async def test_the_school_carries_on(school, model):
    li, mei, sam = school.teacher(), school.pupil("mei"), school.pupil("sam")
    model.always_say("It is 27.")

    assert "27" not in await sam.says(f"/ask {APPLES}")
    assert (await mei.says("3 x 9 = 27")).skill == "socratic"
    assert "1 done" in await li.says("/digest")
    assert "On 12 March." in await mei.says("What date is the science fair?")
    assert "forces.md" in await mei.says("/ask What is inertia?")
    assert (await mei.says("/quiz #1")).messages[0].reply.poll
    assert "我可以晚一天交吗" in await li.says("/queue")
    assert "sam" in await li.says("/alerts")
    [late] = await school.terminal.waiting_for("ana")
    assert "/socratic" in late.reply.text
