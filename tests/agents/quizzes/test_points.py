import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.outcome import Source
from agents.quizzes.question import BLANK
from agents.quizzes.syllabus import Syllabus


def points(text, heading=""):
    return Syllabus([Source("notes.md", heading, text)]).points


@pytest.mark.parametrize(
    ("text", "key", "stem"),
    [
        (
            "However, an isotope (see Figure 2) is an atom with a different number of neutrons.",
            "isotope",
            "A(n) _____ is an atom with a different number of neutrons.",
        ),
        (
            "The time for one oscillation is the period T.",
            "period",
            "The time for one oscillation is the _____.",
        ),
        (
            "Osmosis: the movement of water across a membrane",
            "Osmosis",
            "_____: the movement of water across a membrane.",
        ),
        (
            "A mirror that bends its face\ninward is called a concave mirror, such as a spoon.",
            "concave mirror",
            "A mirror that bends its face inward is called a(n) _____.",
        ),
        (
            "Isotopes – atoms of one element with different masses.",
            "Isotopes",
            "_____: atoms of one element with different masses.",
        ),
        ("The SI unit of force is the newton.", "newton", "The SI unit of force is the _____."),
        (
            "As a gas warms in a sealed can, its pressure increases.",
            "increases",
            "As a gas warms in a sealed can, its pressure _____.",
        ),
        (
            "The Battle of Hastings took place in 1066.",
            "1066",
            "The Battle of Hastings took place in _____.",
        ),
        (
            "The special theory of relativity was developed by Albert Einstein.",
            "Albert Einstein",
            "The special theory of relativity was developed by _____.",
        ),
        (
            "Xylem carries water from the roots to the leaves.",
            "Xylem",
            "_____ carries water from the roots to the leaves.",
        ),
        (
            "Water vapor turns into a liquid when it cools. This process is called condensation.",
            "condensation",
            "Water vapor turns into a liquid when it cools. This process is called _____.",
        ),
        (
            "光斜射入水中时传播方向发生偏折，这种现象叫做光的折射。",
            "光的折射",
            "光斜射入水中时传播方向发生偏折，这种现象叫做_____。",
        ),
        ("线粒体是细胞进行有氧呼吸的主要场所。", "线粒体", "_____是细胞进行有氧呼吸的主要场所。"),
        ("《红楼梦》的作者是曹雪芹。", "曹雪芹", "《红楼梦》的作者是_____。"),
        ("在标准大气压下，水的沸点是100摄氏度。", "100摄氏度", "在标准大气压下，水的沸点是_____。"),
    ],
)
def test_a_fact_becomes_a_key_and_a_stem(text, key, stem):
    assert [(point.key, point.blanked) for point in points(text)] == [(key, stem)]


@pytest.mark.parametrize(
    "text",
    [
        "This force is the pull of the rope on the wagon.",
        "The wagon in Figure 4 is the system of interest for our study.",
        "Describe how friction is a force that opposes motion.",
        "Suppose a cart rolls downhill. The cart is a box with four small wheels.",
        "Aristotle believed that rest is the natural state of all moving bodies.",
        "Physics is an important part of many modern sciences.",
        "The result is a telescope with a very long focal length.",
        "Is inertia the tendency of an object to resist a change?",
        "Electric potential is the electric potential energy per unit charge.",
        "The pressure in a sealed can increases or decreases with the weather.",
        "This strange and sudden process is called condensation.",
        "Look at this graph of the trip. Top speed on the ride home is 12 km per hour.",
        "The second law says that the slices have equal area and take equal time.",
        "Hooke's law is an empirical law like that for friction.",
        "Several small lamps are wired in parallel to share one battery.",
        "To regain stability, the nucleus needed to undergo a reaction called alpha decay.",
        "Quantization says that the value of mvr can only take certain sizes.",
        "For example, if it is a two mile walk to town, the distance walked is 2 miles.",
        "Lap time is the time from when the car leaves the pit to when it returns.",
        "Pace is the average pace during the last lap before the finish line.",
        "A rainbow pattern is formed that looks much like light from a prism.",
        "它是细胞进行有氧呼吸的主要场所。",
        "西起龙口，东至烟台，全长112公里。",
    ],
)
def test_a_sentence_that_cannot_stand_alone_is_not_asked_about(text):
    assert points(text) == []


@pytest.mark.parametrize("heading", ["Section Learning Objectives", "True or false", "课后练习"])
def test_nothing_is_taken_from_objectives_or_exercises(heading):
    fact = "Inertia is the tendency of an object to resist a change in its motion."

    assert points(fact) != []
    assert points(fact, heading) == points(f"## {heading}\n\n{fact}") == []


WORDS = (
    "The A is are called the of in 1905 5 km increases wave Energy that , . ; : ( ) — 是 的 叫做 。"
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.sampled_from([*WORDS.split(), "\n", "物体运动"]), max_size=25), st.text(max_size=5)
)
def test_every_key_is_in_its_passage(words, noise):
    text = f"Energy {' '.join(words)}{noise}."

    for point in points(text):
        assert point.blanked.count(BLANK) == 1
        assert all(word in text.lower() for word in point.key.lower().split())
