import asyncio

import pytest
from sqlalchemy import select

from bot.settings import Settings
from bot.store import sole_use
from bot.store.backup import back_up, restore
from bot.store.database import Database
from bot.store.tables import metadata
from bot.store.tables.delivery import inbox
from bot.store.tables.school import transcript
from model.errors import MenoError
from tests.fakes.server import serving


def contents(database):
    with database.reading() as tx:
        return {
            table.name: tx.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
        }


async def test_a_backup_restores_whole_on_either_database(school, tmp_path, either_database):
    li, mei = await school.with_class()
    (tmp_path / "book.md").write_text("# Seasons\n\nThe tilt of Earth's axis causes the seasons.")
    await li.says("/library", file=tmp_path / "book.md")
    await li.says("/assign due Friday 17:00\nTom has 3 bags of 9 apples. How many?\nAnswer: 27")
    await mei.says("/ask 为什么有四季？")
    back_up(school.database, tmp_path / "copy")

    with Database.open(either_database.model_copy(update={"home": tmp_path / "new"})) as new:
        restore(new, tmp_path / "copy", replace=False)
        assert contents(new) == contents(school.database)
        with new.writing() as tx:
            tx.execute(transcript.insert().values(person_id=1, skill="qa", said="", replied=""))


class TestUnderLoad:
    @pytest.fixture
    def settings(self, either_database):
        return either_database

    async def test_a_backup_shows_one_moment(self, school, tmp_path):
        busy = True

        async def chatter(user):
            while busy:
                await school.pupil(user).says("/settings")

        await school.pupil().says("/settings")
        pupils = asyncio.gather(*map(chatter, "abcd"))
        for number in range(3):
            await asyncio.to_thread(back_up, school.database, tmp_path / f"copy{number}")
        busy = False
        await pupils

        for number in range(3):
            with Database.open(Settings(home=tmp_path / f"new{number}")) as new:
                restore(new, tmp_path / f"copy{number}", replace=False)
                tables = contents(new)
            answered = [row for row in tables[inbox.name] if row.stage == "done"]
            assert len(answered) == len(tables[transcript.name]) > 0


async def test_a_restore_overwrites_only_when_told_to(school, tmp_path):
    back_up(school.database, tmp_path / "empty")
    await school.with_class()
    before = contents(school.database)

    with pytest.raises(MenoError, match="--replace"):
        restore(school.database, tmp_path / "empty", replace=False)
    assert contents(school.database) == before
    restore(school.database, tmp_path / "empty", replace=True)
    assert not any(contents(school.database).values())


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", bytes.upper]
)
async def test_a_damaged_backup_changes_nothing(school, tmp_path, damage):
    await school.with_class()
    before, copy = contents(school.database), tmp_path / "copy"
    back_up(school.database, copy)
    copy.write_bytes(damage(copy.read_bytes()))

    with pytest.raises(MenoError, match="damaged"):
        restore(school.database, copy, replace=True)
    assert contents(school.database) == before


def test_a_backup_replaces_an_earlier_one_and_needs_its_folder(either_database, tmp_path):
    (tmp_path / "nightly").write_text("yesterday's")
    with Database.open(either_database) as database:
        back_up(database, tmp_path / "nightly")
        assert restore(database, tmp_path / "nightly", replace=False) == 0

        with pytest.raises(MenoError, match="no folder"):
            back_up(database, tmp_path / "missing" / "nightly")


async def test_a_restore_waits_for_the_server_to_be_stopped(
    database, settings, toolkit, tmp_path, monkeypatch
):
    monkeypatch.setattr(sole_use, "WAIT_SECONDS", 0)
    back_up(database, tmp_path / "copy")
    async with serving(settings, toolkit):
        with pytest.raises(MenoError, match="Stop it before a restore"):
            restore(database, tmp_path / "copy", replace=True)


def test_a_backup_never_overwrites_the_live_database(database, settings):
    with pytest.raises(MenoError, match="live database"):
        back_up(database, settings.home / "meno.db")
