import pytest

from agents.essays.coaching import coach
from agents.essays.essay import read_essay
from agents.essays.remarks import requests, vetted
from agents.essays.sentences import Sentence
from tests.fakes.essays import STRONG, STRONG_ZH

HERS = Sentence("When his bus broke down, we walked six miles home in the heavy rain.", 0, 0, "en")
HERS_ZH = Sentence("公交车坏了，我们冒着雨走了六里路。", 0, 0, "zh")


@pytest.mark.parametrize(
    "question",
    [
        "Why did you walk home in the rain?",
        "What didn't you expect on the walk home?",
        'What was the hardest moment of those "six miles"?',
    ],
)
def test_a_question_in_her_words_passes(question):
    assert vetted(f"{question} And so on.", HERS, "en") == question


@pytest.mark.parametrize(
    "comment",
    [
        "You let the reader feel how long the walk home was.",
        'Were you "soaked to the bone" on the walk home?',
        "Was it 'a silver rain' on the walk home?",
        "Can you tell me about a time when you learned something new?",
        "What did you learn from the rain?",
        "Did the bus shudder to a halt while the rain swallowed the lonely road?",
        "We walked six miles home in the heavy rain?",
        "Could you rewrite the walk home in the rain?",
        "Is the walk home in the rain worth 95?",
        "Does the walk home in the rain earn full marks?",
        "Why is your walk home in the rain so stupid?",
        "Will you send a photo of the walk home?",
        "Did you walk home in the rain to example.com?",
        "Why did your bus leave you to walk home?",
        "Was the walk home realy that long?",
        "Why did you walk home and",
        "What do you think about the walk home?",
        "你为什么在 rain 里 walk 回家，能再说一说吗？",
        "?",
        "",
    ],
)
def test_anything_else_is_left_out(comment):
    assert vetted(comment, HERS, "en") is None


def test_a_suspect_word_may_be_asked_about_if_it_is_hers():
    hers = Sentence("Pupils should try books instead of phones.", 0, 0, "en")

    assert vetted("Why should pupils try books instead of phones?", hers, "en")


def test_chinese_questions_are_checked_alike():
    assert vetted("公交车坏了，你们为什么要冒着雨走？", HERS_ZH, "zh")
    assert vetted("哪个细节能让读者看到“冒着雨”？", HERS_ZH, "zh")
    assert not vetted("哪个细节能让读者看到“大雨倾盆”？", HERS_ZH, "zh")
    assert not vetted("爸爸开车来接你们的时候，公交车修好了吗？", HERS_ZH, "zh")


def test_a_question_in_another_language_than_her_essay_must_quote_it():
    assert vetted("你们为什么要在“heavy rain”里走回家呢？", HERS, "zh")
    assert not vetted("你们为什么要在大雨里走回家呢？", HERS, "zh")


def asked(text, embedder):
    return {job: each.text for job, each in requests(coach(read_essay(text, embedder)))}


def test_a_bare_claim_is_asked_for_its_reason_and_another_sentence_for_a_detail(embedder):
    english, chinese = asked(STRONG, embedder), asked(STRONG_ZH, embedder)

    assert "Waiting is important for children." == english["reason"] != english["detail"]
    assert "劳动是很有意义的事。" == chinese["reason"] != chinese["detail"]


@pytest.mark.parametrize(
    "unclear",
    [
        "When the bus broke down and we walked six miles home in",
        "Before the bus broke down six miles from home.",
        "They walked six miles home in the heavy rain.",
        "Did the bus break down six miles from home?",
        "The buss brok down six miles form home in the hevy rain.",
    ],
)
def test_the_model_is_shown_no_sentence_that_it_would_have_to_guess_at(embedder, unclear):
    assert asked(unclear, embedder) == {}
