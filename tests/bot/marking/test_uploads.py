"""A teacher's file with no command: for marking, or for the library that pupils can read."""

import asyncio
from pathlib import Path

import pytest

from bot.marking import uploads
from tests.bot.marking.test_commands import saved, values, zipped
from tests.fakes.essays import STRONG, WEAK


@pytest.mark.parametrize("caption", ["", "Please mark these", "请批改"])
async def test_a_zip_is_a_class_s_essays(school, caption):
    teacher, _ = await school.with_class()

    heard = await teacher.says(caption, file=zipped({"mei": STRONG}))

    assert values(heard, "pupil") == {"mei": "mei"}


async def test_an_essay_may_follow_the_command_and_material_says_that_it_is(school):
    teacher, _ = await school.with_class()
    await school.with_class("8A", pupils=())
    await teacher.says("/mark 7B")

    essay = await teacher.says(file=saved("mei.txt", WEAK))
    notes = await teacher.says("/library 7B", file=saved("gardens.txt", STRONG))

    assert values(essay, "pupil") == {"mei": "mei"} and "pupils cannot see it" in essay
    assert "Added gardens.txt to the library" in notes


async def test_days_later_the_sheet_and_the_report_still_stay_out_of_the_library(
    school, monkeypatch
):
    teacher, _ = await school.with_class()
    marked = await teacher.says("/mark", file=zipped({"mei": WEAK}))
    monkeypatch.setattr(uploads, "COLLECTING_SECONDS", 0)

    for file in filter(None, (message.reply.file for message in marked.messages)):
        await asyncio.to_thread(Path(file.name).write_bytes, file.content)
        assert list(values(await teacher.says(file=file.name), "id")) == ["mei"]

    assert "to the library" in await teacher.says(file=saved("gardens.txt", STRONG))
