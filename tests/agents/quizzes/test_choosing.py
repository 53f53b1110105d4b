from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.outcome import Source
from agents.quizzes.choosing import chosen
from agents.quizzes.topics import topic_of
from agents.quizzes.wishes import read_order, wish_in

WORDS = ("weight", "inertia", "a pulling force", "air pressure")


def test_every_usual_way_of_picking_the_second():
    ways = (
        "b|B|B.|(b)|b)|Ｂ|B?|option B|I think it's b|is it B?|B because it resists|B. inertia"
        "|the second one|2|2nd|number two|Inertia.|the answer is inertia|inertai"
        "|第二个|选B|我选第二个|答案是B|应该是B吧|B选项"
    )
    assert [way for way in ways.split("|") if chosen(way, WORDS) != 1] == []


def test_what_picks_no_single_option():
    ways = "E|A or B|not B|B. weight|what is inertia?|a bit hard|5|I don't know|不是B|什么是惯性|"
    assert [way for way in ways.split("|") if chosen(way, WORDS) is not None] == []


@pytest.mark.parametrize(
    ("text", "options", "place"),
    [
        ("2", ("4", "8", "2", "-2"), 2),
        ("-2", ("4", "8", "2", "-2"), 3),
        ("3", ("4", "8", "2", "-2"), None),
        ("option 3", ("4", "8", "2", "-2"), 2),
        (".5", ("5", "0.5"), 1),
        ("twenty-seven", ("3 N", "27 N"), 1),
        ("27 kg", ("3 N", "27 N"), None),
        ("second", ("second", "metre"), 0),
        ("Bb", ("BB", "Bb", "bb"), 1),
        ("bb", ("BB", "Bb", "bb"), 2),
        ("it is hot", ("it is cold", "it is hot"), 1),
        ("pulling force", WORDS, 2),
        ("the last one", WORDS, 3),
        ("inorganic", ("organic", "metallic"), None),
        ("exothermic", ("endothermic", "metallic"), None),
        ("是惯性", ("重力", "惯性"), 1),
    ],
)
def test_an_option_s_own_words(text, options, place):
    assert chosen(text, options) == place


def test_how_many_questions_on_what():
    orders = {
        "ten questions from chapter 4": (10, "chapter 4"),
        "chapter 4 questions": (None, "chapter 4"),
        "Please make me 5 multiple-choice questions about the causes of war": (5, "causes of war"),
        "chapter four, twelve questions": (12, "chapter four"),
        "quiz me on World War 2": (None, "World War 2"),
        "quiz me": (None, ""),
        "3": (3, ""),
        "1984": (None, "1984"),
        "3 questions from forces.md": (3, "forces.md"),
        "根据第四章出十道选择题": (10, "第四章"),
        "请给我出5道关于光合作用的题": (5, "光合作用"),
        "考考我": (None, ""),
        "考考我牛顿定律": (None, "牛顿定律"),
        "再生能源": (None, "再生能源"),
    }
    assert {text: astuple(read_order(text)) for text in orders} == orders


def test_a_topic_is_a_heading_that_names_a_subject():
    places = ("Inertia", "Chapter 4", "Section Summary", "本章小结", "p. 12", "")
    topics = [topic_of(Source("forces.pdf", place, "")) for place in places]
    assert topics == ["Inertia", "Chapter 4", *["forces"] * 4]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text() | st.text("abAB12.,()? 第二个选题道"))
def test_any_text_can_be_read(text):
    assert chosen(text, WORDS) in (None, 0, 1, 2, 3)
    assert wish_in(text) in (None, "skip", "stop", "repeat", "hint", "key")
    assert (read_order(text).count or 0) >= 0
