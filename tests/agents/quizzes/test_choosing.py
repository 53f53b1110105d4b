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
        "|第二个|选B|我选第二个|答案是B|应该是B吧|B选项|正确答案是B|我认为B是正确的"
        "|I'm going with B|let's go with b|ill take b|it would be B|no wait, B|not sure but B"
        "|Answer - B|ans: b|B, inertia|B👍|its b lol"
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
        ("the answer is -2", ("4", "8", "2", "-2"), 3),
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
        "quiz me on the periodic table please": (None, "periodic table"),
        "5 questions on hard water for my class": (5, "hard water"),
        "simple machines": (None, "simple machines"),
        "effect of light on plants": (None, "effect of light on plants"),
        "I have an exam on Monday, ask me stuff about atoms": (None, "atoms"),
        "test my knowledge of US history": (None, "US history"),
        "chapter 4 questions about friction": (None, "chapter 4 friction"),
        "hit me with some geography questions": (None, "geography"),
        "有没有关于电学的练习题": (None, "电学"),
        "我想测试一下自己对电路掌握得怎么样": (None, "电路"),
        "能量守恒": (None, "能量守恒"),
    }
    assert {text: astuple(read_order(text)) for text in orders} == orders


def test_the_words_of_a_request_are_no_topic():
    requests = (
        "quiz me again|quiz me instead|lets do a quiz|is there a quiz I can do?|quiz me on anything"
        "|open the quiz my teacher set|test me on what we did today|quiz me on my notes|me"
        "|给我来个小测验吧|能给我一份小测验吗|再来一轮题目|我想自测一下|老师布置的测验在哪里做|开始测验"
    )
    assert [each for each in requests.split("|") if read_order(each).topic] == []


def test_a_wish_is_told_from_a_question_that_has_its_words():
    wishes = {
        "hint": "give me a clue|I don't know what to do|how do I do this?|help me out|这题怎么做",
        "key": "what's the answer|just tell me|show me how|答案是什么",
        "skip": "can I skip|another one|跳过吧",
        "stop": "can we stop now|I want to stop|我不想做了",
        None: "why is energy lost as heat?|what is a salt solution?|show me how rainbows form"
        "|help me understand tides|为什么鸵鸟不会飞？",
    }
    for wish, wordings in wishes.items():
        assert [each for each in wordings.split("|") if wish_in(each) != wish] == []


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
