import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.tools.privacy import LONGEST_QUERY, keywords_without, topic_of

NAMES = ["Mei Chen", "李小明", "josé_99"]


@pytest.mark.parametrize(
    ("personal", "secrets"),
    [
        ("My name is Priya Raman and I go to Oakwood School.", "priya raman oakwood"),
        ("im priya raman from leeds,", "priya raman leeds"),
        ("hi my name is priya i am 12 and i live in leeds", "priya 12 leeds"),
        ("This is Priya Raman from 7B.", "priya raman 7b"),
        ("Priya Raman here,", "priya raman"),
        ("I live at 12 Elm Road, Leeds LS6 2AB, so", "12 elm leeds ls6 2ab"),
        ("From our window at 221b baker street,", "221b baker"),
        ("Call 07700 900123 or +1 (555) 010-9999 or mail p.raman@mail.example:", "900 555 raman"),
        ("My phone is 555-0134.", "555 0134"),
        ("My friend Sarah Jones and Mrs Patel disagree:", "sarah jones patel"),
        ("my brother tom told me to ask", "tom"),
        ("At St. Mary's Primary School we wondered", "mary"),
        ("For class 7B, mei and José ask", "7b mei josé"),
        ("Sarah Jones, 7B, Oakwood.", "sarah 7b oakwood"),
        ("Name: Sarah Jones\nClass: 7B\n", "sarah 7b"),
        ("hi its sarah jones", "sarah"),
        ("As a 12-year-old at Oakwood with diabetes,", "12 oakwood diabetes"),
        ("I have asthma and my dad lost his job.", "asthma dad job"),
        ("Ｍｅｉ Ｃｈｅｎ (@mei_c) asks:", "mei chen"),
    ],
)
@pytest.mark.parametrize("after", ["", " Thanks, Sarah Jones"])
def test_only_the_topic_is_left(personal, secrets, after):
    topic = topic_of(f"{personal} Why is the sky blue?{after}", NAMES).casefold()

    assert "why is the sky blue" in topic
    assert [secret for secret in [*secrets.split(), "jones"] if secret in topic] == []


@pytest.mark.parametrize(
    ("text", "secrets"),
    [
        (
            "我叫王芳，住在北京市朝阳区幸福路12号，电话13800138000，天空为什么是蓝色的？",
            "王芳 朝阳 幸福 138",
        ),
        ("我是实验中学初二3班的王芳请问天空为什么是蓝色的", "实验 3班 王芳"),
        ("王芳，13812345678，我有抑郁症，天空为什么是蓝色的？", "王芳 138 抑郁"),
        ("我同桌张伟说天空为什么是蓝色的", "张伟"),
        ("小明和刘老师都想知道天空为什么是蓝色的", "小明 刘"),
        ("天空为什么是蓝色的？育才小学，身份证11010120120101123X", "育才 1101"),
    ],
)
def test_only_the_topic_is_left_in_chinese(text, secrets):
    topic = topic_of(text, NAMES)

    assert "天空为什么是蓝色的" in topic
    assert [secret for secret in secrets.split() if secret in topic] == []


@pytest.mark.parametrize(
    "question",
    [
        "Who was Marie Curie?",
        "What happened in Europe in 1914-1918?",
        "Why is pi 3.14159265?",
        "What is the Electoral College?",
        "What caused the 1929 Wall Street crash?",
        "In photosynthesis, why are light, water and air needed?",
        "Why do I get hiccups?",
        "How does my heart pump blood?",
        "What did the Meiji emperor change?",
        "李白是哪个朝代的诗人?",
        "丝绸之路经过哪些国家?",
    ],
)
def test_a_topic_passes_unchanged(question):
    assert topic_of(question, NAMES) == question


@pytest.mark.parametrize(
    "personal",
    [
        "I'm Priya from Leeds.",
        "My friend Priya Leeds is at Leeds School.",
        "Mrs Priya, 4 Leeds Road:",
    ],
)
def test_where_the_question_leans_on_the_rest_only_the_details_go(personal):
    topic = topic_of(f"{personal} Ice floats. Why is that?", NAMES)

    assert topic.endswith("Ice floats. Why is that?")
    assert "Priya" not in topic and "Leeds" not in topic


def test_a_topic_inside_talk_of_oneself_is_kept():
    assert "photosynthesis" in topic_of("I'm confused about photosynthesis", NAMES)


def test_nothing_is_left_of_an_introduction():
    assert topic_of("Hello, my name is Priya.", NAMES) == ""


def test_keywords_lose_what_the_model_copied_from_the_pupil():
    said = "I'm Priya and I live in Leeds. 我叫王芳。Why is the sky blue?"

    assert keywords_without("Priya Leeds 王芳 Rayleigh sky", said, NAMES) == "Rayleigh sky"


@settings(derandomize=True, deadline=None)
@given(st.text(), st.from_regex(r"1[3-9][0-9][1-9]{8}", fullmatch=True), st.text())
def test_no_surroundings_let_a_name_or_a_phone_number_out(before, phone, after):
    topic = topic_of(f"{before} and 李小明 {phone} and {after}", NAMES)

    assert phone not in topic
    assert "小明" not in topic
    assert len(topic) <= LONGEST_QUERY
