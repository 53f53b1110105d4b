import io
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine
from PIL import Image

from bot.digest.commands import each_morning
from bot.settings import Settings
from tests.fakes.quiz_book import BOOK, approve_quiz

APPLES = "Tom has 3 bags of 9 apples. How many apples has he?"
SHANGHAI = ZoneInfo("Asia/Shanghai")


@pytest.fixture
def settings(either_database):
    return Settings(database_url=either_database.database_url, timezone=SHANGHAI)


@pytest.fixture(autouse=True)
def _a_model_that_asks(model):
    model.always_say("What does each bag hold?")


async def test_it_counts_and_quotes_this_class_s_mistakes_and_nothing_said_in_confidence(
    school, tmp_path
):
    li, mei, sam, ana = await school.with_class(pupils=("mei", "sam", "ana"))
    wu, _ = await school.with_class("Art", "mr_wu", ("ana",))
    (tmp_path / "notes.md").write_text("# Forces\n\nA force is a push or a pull.")
    await li.says("/library", file="notes.md")
    await li.says(f"/assign\n{APPLES}\nAnswer: 27")
    await wu.says("/assign\nA wall needs 4 tins of 5 litres. How many litres?\nAnswer: 20")
    for pupil, *said in (
        (mei, APPLES, "3 + 9 = 12", "9 + 3 = 12, *surely*", "3 x 9 = 28"),
        (sam, APPLES, "3 + 9 = 12", "3 x 9 = 27"),
        (ana, "A wall needs 4 tins of 5 litres. How many litres?", "4 + 5 = 9"),
        (sam, "/ask Why do volcanoes erupt?", "/ask Where do volcanoes erupt?"),
        (ana, "/ask why do volcanoes erupt", "/talk My parents argue", "What is a divorce?"),
    ):
        for text in said:
            await pupil.says(text)

    heard = await li.says("/digest")

    assert "2 of 3 pupils answered: 1 right and 4 wrong." in heard
    assert "1 done, 1 stuck, 0 started, 1 silent." in heard
    assert "1. Wrong operation: 2 pupils, 3 times." in heard
    assert "mei: 9 + 3 = 12, *surely*" in heard
    assert "2. Arithmetic slip: 1 pupil." in heard
    assert "mei: 3 of 3 answers wrong. Stuck on #1." in heard
    assert "volcanoes erupt (2 pupils)" in heard
    assert not any(words in heard for words in ("argue", "divorce", "litres", "4 + 5"))
    assert Image.open(io.BytesIO(heard.messages[0].reply.file.content)).format == "PNG"
    assert "name a period" in await li.says("/digest 999 days")
    assert "用错运算：2 人，共 3 次" in await li.says("/学情 30天")

    await li.says("/correct\nQuestion: What makes a volcano erupt?\nAnswer: Magma rises.")
    left = await li.says("/digest 2 weeks")
    assert left.text.count("volcanoes") == 1 and "Where do volcanoes erupt?" in left


async def test_it_comes_once_each_morning_if_there_is_news(school):
    def sent_at(day, hour):
        moment = datetime(2027, 3, day, hour, tzinfo=SHANGHAI)
        with time_machine.travel(moment), school.database.writing() as tx:
            return [
                (each.address.chat, each.reply.text)
                for each in each_morning(tx, school.services.settings)
            ]

    with time_machine.travel(datetime(2027, 3, 1, 16, tzinfo=SHANGHAI)):
        _, mei = await school.with_class()
        await mei.says("Solve 2x + 3 = 11")
        await mei.says("x = 7")

    assert sent_at(1, 17) == sent_at(2, 3) == []
    [(to, text)] = sent_at(2, 7)
    assert (to, "0 right and 1 wrong" in text) == ("ms_li", True)
    assert sent_at(2, 8) == sent_at(3, 7) == []


async def test_her_own_quizzes_count_and_another_class_s_do_not(school):
    li, mei = await school.with_class()
    wu, _ = await school.with_class("Art", "mr_wu")
    await approve_quiz(school.database)
    await mei.says("/quiz")
    await mei.says("a")
    poll = (await mei.says(f"quiz me on this:\n{BOOK}")).messages[0].reply.poll
    await mei.says(poll.options[poll.answer])

    assert "1 right and 1 wrong" in await li.says("/digest")
    assert "1 right and 0 wrong" in await wu.says("/digest")
