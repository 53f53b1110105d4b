"""`/mark` and `/approve`, as a teacher and her class meet them."""

import re
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import load_workbook
from sqlalchemy import select

from bot.store.tables.marking import batch_essays
from tests.fakes.essays import OFF_TOPIC, STRONG, STRONG_ZH, WEAK, WEAK_ZH, garden_class

TEXTS, MARKS = garden_class(6)
ESSAYS = dict(zip(["ana", "ben", "cho", "dev", "eli", "fay"], TEXTS.values(), strict=True))


def zipped(essays):
    with zipfile.ZipFile("essays.zip", "w") as archive:
        for name, text in essays.items():
            archive.writestr(f"{name}.txt", text)
    return "essays.zip"


def saved(name, text):
    Path(name).write_text(text)
    return name


def sheet_of(heard):
    files = {m.reply.file.name: m.reply.file.content for m in heard.messages if m.reply.file}
    assert set(files) == {"marks.xlsx", "report.html"}
    return load_workbook(BytesIO(files["marks.xlsx"]))


def column(book, name):
    header, *rows = book.active.rows
    at = [cell.value for cell in header].index(name)
    return {row[0].value: row[at] for row in rows}


def recipients(heard):
    return {message.address.chat for message in heard.messages}


async def test_from_a_zip_to_her_standard_to_the_pupils(school):
    teacher, ana, _, _ = await school.with_class(pupils=("ana", "ben", "gus"))

    first = await teacher.says("/mark scale 1:6", file=zipped(ESSAYS | {"gus": OFF_TOPIC}))
    assert "estimates" in first and "Mark these yourself" in first and "gus (off-topic)" in first
    assert "No pupil matched: cho, dev, eli, fay" in first

    book = sheet_of(first)
    for name, mark in zip(ESSAYS, MARKS.values(), strict=True):
        column(book, "your_mark")[name].value = mark
    book.save("mine.xlsx")
    second = await teacher.says("/mark", file="mine.xlsx")
    assert "agreement with your 6 marks" in second
    assert recipients(first) == recipients(second) == {"ms_li"}
    assert "no teacher's marks" in await ana.says(f"/essay {STRONG}")

    approved = await teacher.says("/approve")
    assert recipients(approved) == {"ms_li", "ana", "ben"}
    assert "Your mark: 2/6" in approved.to("ben") and "Your best sentence" in approved.to("ben")
    assert "Held back because they are flagged: gus" in approved
    assert "6 essays that your teacher marked" in await ana.says(f"/essay {STRONG}")

    assert recipients(await teacher.says("/approve")) == {"ms_li"}
    await teacher.says("/mark Ben 3\ngus 1")
    corrected = await teacher.says("/approve")
    assert recipients(corrected) == {"ms_li", "ben", "gus"}
    assert "Your mark: 3/6" in corrected.to("ben")


async def test_a_chinese_class_is_matched_by_roster_and_by_hand(school):
    teacher, *_ = await school.with_class(pupils=("王芳", "李明"))
    await teacher.says("/批改 分制 0:100", file=zipped({"01": STRONG_ZH, "02": WEAK_ZH}))
    await teacher.says("/批改", file=saved("名单.csv", "学号,姓名,Grade\n1,王芳,7\n9,赵云,7\n"))
    await teacher.says("/批改 对应 02 = 李明\n李明 61")

    approved = await teacher.says("/批准 李明")

    assert recipients(approved) == {"ms_li", "李明"} and "61/100" in approved.to("李明")
    assert "已把成绩发给 1 位学生" in approved
    assert "外婆" not in approved.to("李明")
    assert re.search(r"成绩：\d\d/100", (await teacher.says("/批准")).to("王芳"))


async def test_the_models_remarks_are_asked_for_once_and_reach_the_pupil(school, model):
    question = "What did waiting teach the children about the garden?"
    model.always_say({"comment": question})
    teacher, _ = await school.with_class()
    await teacher.says("/mark", file=zipped({"mei": STRONG}))
    assert model.requests == []

    await teacher.says("/mark comments")
    await teacher.says("/mark comments")

    assert len(model.requests) == 2
    assert question in (await teacher.says("/approve")).to("mei")


async def test_a_refused_message_leaves_the_batch_as_it_was(school):
    teacher, _ = await school.with_class()
    assert "Send /mark with the essays attached" in await teacher.says("/mark")
    assert "no marks to approve" in await teacher.says("/approve")
    await teacher.says("/mark scale 1:6\nmei 4", file=zipped({"mei": STRONG}))

    assert "not a mark on the scale 1–6" in await teacher.says("/mark mei 9")

    assert column(sheet_of(await teacher.says("/mark")), "score")["mei"].value == 4


def values(heard, name):
    return {id_: cell.value for id_, cell in column(sheet_of(heard), name).items()}


async def test_correcting_one_approved_mark_changes_no_other(school):
    teacher, *_ = await school.with_class(pupils=("eli", "fay"))
    marks = "ana 20\nben 30\ncho 40\ndev 50\neli 60"
    before = await teacher.says(f"/mark scale 0:100\n{marks}", file=zipped(ESSAYS))
    await teacher.says("/approve all")

    after = await teacher.says("/mark eli 95")

    assert values(after, "score") == values(before, "score") | {"eli": 95}
    assert values(after, "meno_score")["fay"] == values(after, "score")["fay"]
    assert recipients(await teacher.says("/approve all")) == {"ms_li", "eli"}


async def test_a_late_essay_joins_the_batch_and_the_next_task_starts_another(school):
    teacher, *_ = await school.with_class(pupils=("ana", "gus"))
    await teacher.says("/mark ana 5", file=saved("ana.txt", STRONG))
    await teacher.says("/approve")

    await teacher.says("/mark", file="ana.txt")
    late = await teacher.says("/mark", file=saved("gus.txt", WEAK))
    next_task = await teacher.says("/mark", file=saved("ana essay 2.txt", OFF_TOPIC))

    assert values(late, "marked_by") == {"ana": "teacher", "gus": "Meno"}
    assert "new batch" in next_task and list(values(next_task, "id")) == ["ana essay 2"]


async def test_a_corrected_roster_wins_and_an_old_sheet_does_not(school):
    teacher, *_ = await school.with_class(pupils=("ana", "ben"))
    await teacher.says("/mark", file=zipped({"1": STRONG, "2": WEAK}))
    wrong = await teacher.says("/mark", file=saved("r.csv", "id,name\n1,ana\n2,ben\n"))
    sheet_of(wrong).save("old.xlsx")

    await teacher.says("/mark", file=saved("r.csv", "id,name\n1,ben\n2,ana\n"))

    assert values(await teacher.says("/mark", file="old.xlsx"), "pupil") == {"1": "ben", "2": "ana"}


@pytest.mark.parametrize("caption", ["essays for week 3", "please"])
async def test_a_caption_is_passed_over_and_marks_that_are_alike_count(school, caption):
    teacher, _ = await school.with_class()
    first = await teacher.says(f"/mark {caption}", file=zipped({"mei": STRONG, "ben": WEAK}))
    second = await teacher.says("/mark", file=saved("m.csv", "name,score\nmei,5\nben,5\n"))

    assert f"passed over them: {caption}" in first
    assert values(second, "score") == {"mei": 5, "ben": 5}


async def test_approval_names_the_essays_that_went_to_nobody(school):
    teacher, *_ = await school.with_class(pupils=("mei", "ben"))
    await teacher.says("/mark", file=zipped({"mei": STRONG, "ben": ""}))
    await teacher.says("/class remove mei")

    approved = await teacher.says("/approve")

    assert "no pupil is matched: mei" in approved and "could not read them: ben" in approved


async def test_removing_a_second_copy_lets_the_first_be_matched(school):
    teacher, _ = await school.with_class()
    await teacher.says("/mark", file=zipped({"mei": STRONG, "mei draft": WEAK}))

    assert "No one essay is called “sam”" in await teacher.says("/mark remove sam")
    assert values(await teacher.says("/mark remove Mei Draft"), "pupil") == {"mei": "mei"}


async def test_only_the_classs_own_teacher_marks_and_approves(school):
    teacher, mei = await school.with_class()
    other, _ = await school.with_class("8A", teacher="mr_ng", pupils=("sam",))
    await teacher.says("/mark", file=zipped({"mei": STRONG}))

    assert recipients(await mei.says("/approve")) == {"mei"} and "Your mark" not in await mei.says(
        "/approve"
    )
    assert "no marks to approve" in await other.says("/approve 7B")


class TestOnEitherDatabase:
    @pytest.fixture
    def settings(self, either_database):
        return either_database

    async def test_a_pupil_who_is_forgotten_takes_her_essay_with_her(self, school):
        teacher, mei, _ = await school.with_class(pupils=("mei", "ben"))
        await teacher.says("/mark", file=zipped({"mei": STRONG, "ben": ESSAYS["ben"]}))

        await mei.says("/forget confirm")

        with school.database.reading() as tx:
            assert list(tx.scalars(select(batch_essays.c.label))) == ["ben"]
        assert recipients(await teacher.says("/approve")) == {"ms_li", "ben"}
