import pytest

from agents.skills.qa.question import Question, follows_up, read_question
from agents.turn import Turn


@pytest.mark.parametrize(
    "text",
    [
        "and why is that?",
        "Why?",
        "Can you explain more simply?",
        "Give me an example",
        "What is it made of?",
        "When did he invade England?",
        "How does temperature affect it?",
        "What about on Mars?",
        "Who discovered them?",
        "How long is it?",
        "为什么？",
        "那是为什么呢？",
        "它有多长？",
        "他是哪一年去世的？",
        "那火星呢？",
        "能举个例子吗？",
    ],
)
def test_a_follow_up_is_known(text):
    assert follows_up(text)


@pytest.mark.parametrize(
    "text",
    [
        "What is inertia?",
        "What is work?",
        "Why is it cold in winter?",
        "Why does it rain?",
        "Why do birds lose their feathers?",
        "What is gravity and who discovered it?",
        "Is it true that bats are blind?",
        "What is the force that holds planets in orbit?",
        "什么是光合作用？",
        "什么是力？",
        "天空为什么是蓝色的呢？",
        "吉他有几根弦？",
    ],
)
def test_a_new_subject_is_not(text):
    assert not follows_up(text)


def test_a_chain_of_follow_ups_keeps_its_first_subject():
    turn = Turn(text="Where is he buried?", toolkit=None)
    turn.conversation.add("qa", "What is inertia?", "Resistance to a change in motion.")
    turn.conversation.add("qa", "Who led the Normans?", "Rollo did.")
    turn.conversation.add("qa", "When did he die?", "Rollo died in 930.\n\nSource: Old Book, p. 2")

    assert read_question(turn).query == "Who led the Normans? Rollo Where is he buried?"


def test_after_a_definition_it_is_the_term():
    turn = Turn(text="what does it depend on?", toolkit=None)
    turn.conversation.add("qa", "What is inertia?", "Resistance to a change in motion.")

    assert read_question(turn).query == "what does inertia depend on?"


def test_a_confidence_is_never_the_context_of_a_search():
    turn = Turn(text="Why is that?", toolkit=None)
    turn.conversation.add("support", "My parents keep fighting", "That sounds hard.")

    assert read_question(turn).query == "Why is that?"


@pytest.mark.parametrize(
    ("text", "is_calculation"),
    [
        ("A car goes 150 km in 3 hours. How fast is it?", True),
        ("What force accelerates 73 kg at 4.6 metres per second squared?", True),
        ("一箱有48个苹果，37箱有多少个？", True),
        ("How many people died between 1914 and 1918?", False),
        ("How many moons has Mars?", False),
        ("What is the difference between type 1 and type 2 diabetes?", False),
        ("What is Newton's third law for two bodies?", False),
    ],
)
def test_figures_alone_do_not_make_a_calculation(text, is_calculation):
    assert Question(text, []).is_calculation == is_calculation
