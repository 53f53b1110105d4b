import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.guards.references import drop_invented
from agents.outcome import Source
from agents.turn import Turn

TURN = Turn(text="Why is ice slippery?", toolkit=None)


@pytest.mark.parametrize(
    "written",
    [
        "Ice melts [3].",
        "Ice melts[1][2].",
        "Ice melts (p. 12).",
        "Ice melts (Smith, 2019).",
        "Ice [melts](https://made.example/up).",
        "According to your textbook, ice melts.",
        "According to page twelve, ice melts.",
        "As shown in Chapter 4, page 77, ice melts.",
        "Ice melts. See p. 12 for more.",
        "Ice melts (Jones 2004). It is on p 12. Look at pg 44. Page: 45.",
        'Ice melts. Your textbook says "ice is warm". See Section 4. Try example.ca today.',
        "Ice melts. See Halliday, Fundamentals of Physics, 10th edition.",
        "Ice melts. It was shown by Smith (2019).",
        "Ice melts. Read pages 12-14.",
        "Ice melts. Smith et al. (2019) showed it.",
        "Ice melts. It is in physics.pdf.",
        "Ice melts. Visit khanacademy.org now.",
        "Ice melts. See doi:10.1000/xyz123.",
        "Ice melts.\n\n**Source:** The Big Book of Ice",
        "Ice melts.\n\nReferences:\n[1] Jones, The Big Book of Ice.",
    ],
)
def test_an_invented_reference_is_cut_out(written):
    assert drop_invented(written, TURN) == "Ice melts."


@pytest.mark.parametrize(
    "written",
    [
        "冰会融化【2】。",
        "根据《中国大百科全书》，冰会融化。见物理八年级上册第三节。",
        "根据课本第十二页，冰会融化。",
        "冰会融化（见课本35页）。",
        "冰会融化。详见www.bing.cn。",
    ],
)
def test_an_invented_reference_is_cut_out_in_chinese(written):
    assert drop_invented(written, TURN) == "冰会融化。"


@pytest.mark.parametrize(
    "written",
    [
        "x lies in the interval [1, 2].",
        "Try `items[1]` and a[2].",
        "It moves at 3 m/s, i.e. slowly. The battle of Waterloo (1815) ended it.",
        "Send /teacher to pass it on.\n\n> Your second paragraph [1] is clear.",
        "The source of the Nile is disputed.",
        "```\nfor i in range(3):\n\n    print(math.pi/2)\n```",
    ],
)
def test_what_only_looks_like_one_stays(written):
    assert drop_invented(written, TURN) == written


def test_a_real_source_may_be_named_but_not_with_another_page():
    sources = [Source("ice_notes.pdf", "p. 12", "Ice melts."), Source("Ice", "https://a.org/b", "")]
    real = "Look at page 12.\n\nSource: ice_notes.pdf, p. 12\nSource: Ice, https://a.org/b"

    assert drop_invented(real, TURN, sources) == real
    assert drop_invented("Ice melts. Look at page 13.", TURN, sources) == "Ice melts."


def test_the_pages_of_a_word_problem_are_not_references():
    turn = Turn(text="Tom reads 15 pages a day from page 40.", toolkit=None)

    assert drop_invented("Is he on page 55?", turn) == "Is he on page 55?"


@settings(derandomize=True, deadline=None)
@given(st.text("aB1 .,()[]\n*:>好。"), st.text("aB1 .,()[]\n*:>好。"))
def test_no_surroundings_let_a_link_through(before, after):
    assert "made.example" not in drop_invented(f"{before}https://made.example/up{after}", TURN)
