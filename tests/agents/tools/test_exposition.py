import pytest

from agents.tools.exposition import exposition

FACT = "A spring stretches in proportion to the force."
OBJECTIVES = "Learning Objectives\n\nYou will be able to:\n\nDescribe springs\nSolve problems\n\n"


@pytest.mark.parametrize(
    "task",
    [
        OBJECTIVES,
        "学习目标：\n1. 了解弹簧。\n2. 掌握胡克定律。\n",
        "Which is a force?\nA. Mass\nB. Weight\nC. Speed\n\n",
        "下列哪个是力（ ）\nA．质量\nB．重力\nC．速度\n\n",
        "How long is it? The steel spring is now two times its old length. The steel spring is "
        "now three times its old length. The steel spring is now four times its old length. ",
    ],
)
def test_objectives_and_options_are_left_out(task):
    assert exposition(task + FACT) == FACT


@pytest.mark.parametrize(
    "passage",
    [
        "When is the fair? It is on 12 March. Who may come? Anyone may.",
        "Homework\n\nSolve problems 1 to 5. Describe one spring at home.",
        "The planet Mars has two moons. The planet Earth has one. The planet Venus has none.",
        "There are three states:\na) solid\nb) liquid\nc) gas",
    ],
)
def test_answers_instructions_and_lists_stay(passage):
    assert exposition(passage) == passage


def test_objectives_stay_for_a_pupil_who_asks_for_them():
    assert exposition(OBJECTIVES, "What do we have to learn?") == OBJECTIVES
