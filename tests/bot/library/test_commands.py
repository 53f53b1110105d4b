import pytest

from bot.library import library_for
from bot.school import people
from tests.fakes.documents import encrypted_pdf, pdf


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "my_physics.pdf"
    path.write_bytes(pdf(["Contents"], ["Inertia is a body's resistance to a change in motion."]))
    return path


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("# 惯性\n物体保持原有运动状态的性质叫惯性。", "utf-8")
    return path


async def found_by(school, class_name, query="What is inertia?"):
    classes = await school.database.read(people.all_classes)
    ids = [each.id for each in classes if each.name == class_name]
    hits = await library_for(school.services, ids).search(query, 5)
    return [(hit.source, hit.locator) for hit in hits]


async def test_a_file_that_a_teacher_sends_serves_her_class_alone(school, book):
    ms_li, _ = await school.with_class("7B")
    await school.with_class("8A", teacher="mr_wu", pupils=())

    assert "Added my_physics.pdf to the library of 7B" in await ms_li.says(file=book)

    assert (await found_by(school, "7B"))[0] == ("my_physics.pdf", "p. 2")
    assert await found_by(school, "8A") == []
    assert "my_physics.pdf (2 passages)" in await ms_li.says("/library")
    assert "my_physics.pdf" not in await school.teacher("mr_wu").says("/library")


async def test_sending_again_replaces_and_the_button_removes(school, notes):
    ms_li, _ = await school.with_class("7B")
    await ms_li.says("/资料", file=notes)
    notes.write_text("# 质量\n质量是惯性大小的量度。", "utf-8")

    heard = await ms_li.says("/资料", file=notes)

    assert "已更新7B资料库里的 notes.md" in heard
    assert await found_by(school, "7B", "什么是惯性？") == [("notes.md", "质量")]
    (button,) = heard.messages[0].reply.buttons
    assert "notes.md" in await ms_li.says(button.command)
    assert await found_by(school, "7B") == []


async def test_only_its_own_teacher_changes_a_class_library(school, notes):
    ms_li, mei = await school.with_class("7B")
    (mr_wu,) = await school.with_class("8A", teacher="mr_wu", pupils=())
    await ms_li.says(file=notes)

    assert "no file of that name" in await mr_wu.says("/library remove #1")
    assert "You do not teach 7B" in await mr_wu.says("/library 7B", file=notes)
    await mei.says("/library remove notes.md")

    assert await found_by(school, "7B") == [("notes.md", "惯性")]
    assert await found_by(school, "8A") == []


async def test_a_teacher_of_two_classes_says_which(school, notes):
    (ms_li,) = await school.with_class("7B", pupils=())
    await ms_li.says("/class new 8A")

    assert "Which class" in await ms_li.says(file=notes)
    assert "library of 8A" in await ms_li.says("/library add 8a", file=notes)
    await ms_li.says("/library 7B", file=notes)
    assert "Several files" in await ms_li.says("/library remove notes.md")
    assert "from the library of 8A" in await ms_li.says("/library remove 8A notes.md")


async def test_a_bad_replacement_is_named_and_leaves_the_old_copy(school, book):
    (ms_li,) = await school.with_class("7B", pupils=())
    await ms_li.says(file=book)
    book.write_bytes(encrypted_pdf())

    assert "my_physics.pdf is encrypted" in await ms_li.says(file=book)
    assert ("my_physics.pdf", "p. 2") in await found_by(school, "7B")


async def test_a_pupil_is_answered_from_her_own_class_book_only(school, model, book):
    ms_li, mei = await school.with_class("7B")
    _, tom = await school.with_class("8A", teacher="mr_wu", pupils=("tom",))
    await ms_li.says(file=book)
    model.always_say("Inertia is a body's resistance to a change in motion.")

    assert "my_physics.pdf, p. 2" in await mei.says("/ask What is inertia?")
    assert "my_physics.pdf" not in await tom.says("/ask What is inertia?")
