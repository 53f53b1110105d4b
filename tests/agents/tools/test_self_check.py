import pytest

from agents.outcome import Source
from agents.tools.self_check import judge

PERU = "country: Peru; capital: Lima; population: 34 million"
HASTINGS = "In 1066 Duke William conquered England, killing King Harold at the Battle of Hastings."
RIVER = "长江全长约6300公里，发源于青藏高原，注入东海。"


@pytest.fixture
def helps(reranker, verifier):
    return lambda question, text: (
        judge(question, [Source("a", "", text)], reranker, verifier)[0].helpful
    )


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("Where was Harold killed?", HASTINGS),
        ("Did William conquer England?", HASTINGS),
        ("How many people live in Peru?", PERU),
        ("what does torque mean", "torque: r times F times the sine of the angle"),
        ("什么是惯性？", "惯性: 物体保持原有运动状态的性质"),
        ("长江的源头在哪里？", RIVER),
        ("How long is the Yangtze River?", RIVER),
    ],
)
def test_a_passage_that_answers_passes(helps, question, passage):
    assert helps(question, passage)


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("Why was the Domesday Book written?", HASTINGS),
        ("Who was King Harold's mother?", HASTINGS),
        ("How many people live in Chile?", PERU),
        ("What is the capital of Ecuador?", PERU),
        ("黄河流经哪些省份？", RIVER),
    ],
)
def test_one_that_is_only_on_the_same_subject_does_not(helps, question, passage):
    assert not helps(question, passage)
