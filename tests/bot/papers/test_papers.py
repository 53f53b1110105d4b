from html import unescape

import pytest
from lxml import etree, html

from agents.outcome import Source
from agents.quizzes.question import OpenQuestion, Question
from bot.documents import UnreadableFile
from bot.papers.facts import read_facts
from bot.papers.moodle import moodle_xml
from bot.papers.printing import answer_key, paper

SOURCE = Source("web <1>.md", "Tags", "")
TAGS = Question("Is <b>a</b> & ]]> bold?", ("<i>no</i>", "x < y", "&amp;"), 1, "Since <b>.", SOURCE)
OPEN = OpenQuestion("Who wrote Emma?", ("Jane Austen",), SOURCE)


def test_moodle_shows_text_as_text_and_marks_only_the_key():
    category, choice, short = etree.fromstring(moodle_xml([TAGS, OPEN], "Units 1/2\x0b"))

    assert category.findtext("category/text") == "$course$/top/Units 1//2"
    assert choice.get("type") == "multichoice"
    assert html.fromstring(choice.findtext("questiontext/text")).text_content() == TAGS.stem
    answers = [(unescape(a.findtext("text")), a.get("fraction")) for a in choice.iter("answer")]
    assert answers == [("<i>no</i>", "0"), ("x < y", "100"), ("&amp;", "0")]
    assert (short.get("type"), short.findtext("answer/text")) == ("shortanswer", "Jane Austen")


def test_the_paper_holds_nothing_of_the_key():
    other_key = Question(TAGS.stem, TAGS.options, 2, "Another reason.", Source("b", "", ""))
    page = html.fromstring(paper([TAGS, OPEN], "<script>"))

    assert paper([TAGS], "Quiz") == paper([other_key], "Quiz")
    assert [option.text_content() for option in page.xpath("//ol/li/ol/li")] == list(TAGS.options)
    assert page.xpath("//h1/text()") == ["<script>"]
    assert "Austen" not in page.text_content()


def test_the_key_gives_the_letter_the_reason_and_the_place():
    words = html.fromstring(answer_key([TAGS, OPEN], "Quiz")).text_content()

    for part in ("B. x < y", "Since <b>.", "web <1>.md, Tags", "Jane Austen"):
        assert part in words


def test_a_chinese_paper_has_chinese_headings():
    question = Question("水的沸点是多少？", ("90℃", "100℃"), 1, "", SOURCE)

    assert "姓名" in paper([question], "测验").decode()


def facts(text):
    table = read_facts("facts.csv", text.encode())
    return [(fact.kind, fact.subject, fact.relation, fact.value) for fact in table.facts]


def test_a_row_for_each_thing():
    text = (
        "Our planets\n\nNo.;Planet;Known_moons;GDP\n1;Mars;Phobos|Deimos;n/a\n2;Earth;Moon;high\n"
    )

    assert facts(text) == [
        ("planet", "Mars", "known moons", "Phobos"),
        ("planet", "Mars", "known moons", "Deimos"),
        ("planet", "Earth", "known moons", "Moon"),
        ("planet", "Earth", "GDP", "high"),
    ]


def test_dates_errors_and_totals_are_not_things_or_facts():
    text = "Found,Planet,Mass\n1781-03-13,Uranus,#DIV/0!\n1846-09-23,Neptune,17\n,Total,17\n"

    assert facts(text) == [
        ("planet", "Uranus", "found", "1781-03-13"),
        ("planet", "Neptune", "found", "1846-09-23"),
        ("planet", "Neptune", "mass", "17"),
    ]


@pytest.mark.parametrize("header", ["Subject,Relation,Object", "实体,属性,值"])
def test_a_row_for_each_fact(header):
    assert facts(f"{header}\nEmma,written_by,Jane Austen\n") == [
        ("", "Emma", "written by", "Jane Austen")
    ]


def test_a_table_without_facts_is_refused_in_the_teacher_s_language():
    with pytest.raises(UnreadableFile, match="a column of names") as refusal:
        facts("Planet\nMars\nVenus\n")

    assert "表头" in refusal.value.say("zh")
