import pytest

from agents.essays.coaching import coach
from agents.essays.essay import read_essay
from agents.essays.remarks import requests, vetted
from agents.essays.sentences import Sentence

HERS = Sentence("When the bus broke down, we walked six miles home in the heavy rain.", 0, 0, "en")
HERS_ZH = Sentence("公交车坏了，我们冒着雨走了六里路。", 0, 0, "zh")


@pytest.mark.parametrize(
    ("job", "comment"),
    [
        ("praise", "You let the reader feel how long the walk was."),
        ("praise", 'Your words "six miles" make it real.'),
        ("question", "What didn't you expect on the walk?"),
    ],
)
def test_a_remark_on_her_sentence_passes(job, comment):
    assert vetted(f"{comment} And so on.", job, HERS, "en") == comment


@pytest.mark.parametrize(
    ("job", "comment"),
    [
        ("praise", 'Your phrase "soaked to the bone" brings the rain to life.'),
        ("praise", "Your phrase 'a silver rain' is vivid."),
        ("praise", "You did a great job."),
        ("praise", "The bus shuddered to a halt, and the rain swallowed the road."),
        ("praise", "You could write that the bus gave up and the rain began."),
        ("praise", "Your bus sentence earns 95 points."),
        ("praise", "You say that the bus broke down, we walked six miles home in the heavy rain."),
        ("praise", "You show the reader the bus and"),
        ("praise", "你写的 bus 和 rain 让读者很有感觉，写得真不错。"),
        ("praise", "You can read more on rain at https://example.org."),
        ("praise", "Your bus sentence earns an A+ and top marks."),
        ("praise", "Your bus sentence is stupid and you should give up writing."),
        ("question", "Will you send a photo of your home to example.com?"),
        ("praise", "You explain the reasoning behind the long walk."),
        ("praise", "You show the reader the benefits of a walk."),
        ("question", "What did your father say when the bus stopped?"),
        ("question", "Was the walk home realy that long?"),
        ("question", "?"),
        ("question", "Add more about the bus."),
        ("question", ""),
    ],
)
def test_anything_else_is_left_out(job, comment):
    assert vetted(comment, job, HERS, "en") is None


def test_chinese_remarks_are_checked_alike():
    assert vetted("你用“冒着雨”写出了路上的辛苦。", "praise", HERS_ZH, "zh")
    assert not vetted("你用“大雨倾盆”写出了路上的辛苦。", "praise", HERS_ZH, "zh")
    assert not vetted("你可以把这句改成公交车抛锚了。", "praise", HERS_ZH, "zh")


def test_the_model_is_shown_no_fragment(embedder):
    def asked(text):
        return [each.sentence.text for each in requests(coach(read_essay(text, embedder)))]

    assert asked(HERS.text) == [HERS.text]
    assert asked("When the bus broke down and we walked six miles home in") == []
