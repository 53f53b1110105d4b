import time

import pytest
from sqlalchemy import select

from bot.school import privacy
from bot.store.tables import metadata


@pytest.fixture
def settings(either_database):
    return either_database


def everything_stored(school):
    with school.database.reading() as tx:
        rows = [tx.execute(select(table)).all() for table in metadata.sorted_tables]
    files = [path for path in school.services.settings.home.rglob("*") if path.is_file()]
    return repr([[tuple(row) for row in table] for table in rows]).encode() + b"".join(
        path.read_bytes() for path in files
    )


async def test_an_export_holds_her_words_and_nobody_elses(school):
    li, mei, bo = await school.with_class(pupils=("mei", "bo"))
    await mei.says("/ask Why is 2*3 the same as 3*2?")
    await bo.says("/ask Why do zebras have stripes?")
    await li.says("/reply mei See me on Friday")

    record = (await mei.says("/export")).messages[0].reply.file.content.decode()
    assert "You: /ask Why is 2*3 the same as 3*2?" in record
    assert "See me on Friday" in record
    assert "Classes: 7B" in record
    assert "zebras" not in record


async def test_after_forget_her_words_are_nowhere(school):
    li, mei, bo = await school.with_class(pupils=("mei", "bo"))
    await mei.says("/name Quillfeather")
    await mei.says("/ask Why does my axolotl float?")
    await mei.says("/teacher My axolotl is ill")
    await bo.says("/ask Why do zebras have stripes?")
    await li.says("/class")
    school.terminal.save_file((await mei.says("/export")).messages[0])

    assert "/forget confirm" in await mei.says("/forget")
    assert b"axolotl" in everything_stored(school)
    assert "have deleted" in await mei.says("/forget confirm")

    stored = everything_stored(school)
    assert b"axolotl" not in stored
    assert b"Quillfeather" not in stored
    assert b"zebras" in stored
    assert "1 pupil" in await li.says("/class")


async def test_the_next_start_ends_a_forget_that_was_killed_after_its_commit(school, monkeypatch):
    async def killed():
        pass

    await school.pupil().says("/name Quillfeather")
    with monkeypatch.context() as patch:
        patch.setattr(school.database, "scrub", killed)
        await school.pupil().says("/forget confirm")
    await privacy.expire(school.services)

    assert b"Quillfeather" not in everything_stored(school)


async def test_words_past_the_retention_period_go_and_the_class_stays(school, monkeypatch):
    li, mei = await school.with_class()
    await mei.says("/ask Why does my axolotl float?")
    await school.stranger().says("Hello", display_name="Quillfeather")
    settings, now = school.services.settings, time.time()

    for days, kept in ((settings.retention_days - 1, True), (settings.retention_days + 1, False)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86_400)
        await privacy.expire(school.services)
        stored = everything_stored(school)
        assert (b"axolotl" in stored, b"Quillfeather" in stored) == (kept, kept)
    assert "1 pupil" in await li.says("/class")
