from dataclasses import replace
from random import Random

import pytest

from agents.outcome import Source
from agents.quizzes.checks import Fault, faults, repeats
from agents.quizzes.figures import other_amounts, other_years
from agents.quizzes.options import same_option
from agents.quizzes.question import Question
from prompts import LANGUAGES

SOURCE = Source("space.md", "", "Mars is known as the red planet.")
MARS = Question("Which planet is red?", ("Venus", "Mars", "Saturn"), 1, "", SOURCE)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Sun", "sun."),
        ("electric-field line", "Electric field lines"),
        ("0.5", "one half"),
        ("50%", "1/2"),
        ("150 cm", "1.5 metres"),
        ("1 hour 30 minutes", "90 min"),
        ("3 × 10^8 m/s", "300,000,000 m/s"),
        ("100 °C", "100 degrees Celsius"),
        ("5 N", "five newtons"),
        ("2(x+1)", "2x + 2"),
        ("１２", "十二"),
        ("1.5米", "150厘米"),
    ],
)
def test_options_that_say_the_same(one, other):
    assert same_option(one, other) and same_option(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("5", "-5"),
        ("5 N", "5 J"),
        ("5 m", "5 m/s"),
        ("100 °C", "100 °F"),
        ("x + 1", "x - 1"),
        ("H2O", "H2O2"),
        ("A", "B"),
        ("+", "×"),
        ("from hot to cold", "from cold to hot"),
        ("Newton's first law", "Newton's second law"),
        ("牛顿第一定律", "牛顿第二定律"),
        ("公元前221年", "221年"),
        ("organ", "organism"),
        ("conduction", "conductor"),
        ("1:2", "2:1"),
        ("(1, 2)", "(2, 1)"),
    ],
)
def test_options_that_differ(one, other):
    assert not same_option(one, other)


@pytest.mark.parametrize(
    ("change", "fault", "blocks"),
    [
        ({"stem": " "}, Fault.NO_STEM, True),
        ({"stem": "Why? " * 61}, Fault.TOO_LONG, True),
        ({"options": ("Venus", "Mars", " ")}, Fault.OPTION_COUNT, True),
        ({"answer": 3}, Fault.NO_KEY, True),
        ({"answer": -1}, Fault.NO_KEY, True),
        ({"options": ("mars", "Mars")}, Fault.SAME_OPTIONS, True),
        ({"options": ("1/2", "0.5"), "source": Source("", "", "")}, Fault.SAME_OPTIONS, True),
        ({"options": ("the Mars", "Mars")}, Fault.ALIKE_OPTIONS, False),
        ({"options": ("None of the above", "Mars")}, Fault.ABOUT_THE_OTHERS, False),
        ({"stem": "Which planet is Mars?"}, Fault.STEM_HOLDS_KEY, False),
        ({"options": ("Venus", "Mars, the red planet")}, Fault.KEY_STANDS_OUT, False),
        ({"answer": 0}, Fault.KEY_NOT_IN_SOURCE, False),
    ],
)
def test_what_is_wrong_with_an_edit(change, fault, blocks):
    assert faults(replace(MARS, **change)) == [fault]
    assert fault.blocks is blocks


def test_sound_questions_have_no_fault():
    genotypes = Question("Which is dwarf?", ("TT", "Tt", "tt"), 2, "", Source("", "", ""))

    assert faults(MARS) == []
    assert not any(fault.blocks for fault in faults(genotypes))
    assert faults(replace(MARS, stem="Is Mars or Venus the red planet?")) == []


def test_every_fault_is_said_in_both_languages():
    said = {fault.say(language) for fault in Fault for language in LANGUAGES}

    assert len(said) == 2 * len(Fault)


def test_a_question_in_other_words_is_a_repeat():
    assert repeats(replace(MARS, stem="What is the red planet called?"), MARS)
    assert not repeats(replace(MARS, stem="Which planet has the moon Phobos?"), MARS)


def test_wrong_figures_look_like_the_key():
    chance = Random(0)

    assert "150,000 km" in other_amounts("300,000 km", chance)
    assert "4.9 m/s^2" in other_amounts("9.8 m/s^2", chance)
    assert "3 × 10^7 m/s" in other_amounts("3 × 10^8 m/s", chance)
    assert max(int(share[:-1]) for share in other_amounts("78%", chance)) <= 100
    assert max(other_years("2019年", chance)) < "2026年"
