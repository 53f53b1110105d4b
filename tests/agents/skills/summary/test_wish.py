import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.skills.summary.wish import MOST_SENTENCES, Length, read_wish

TEXT = "The Normans came from the north. They settled in France."
HAN_TEXT = "长江是中国最长的河流。它注入东海。"


@pytest.mark.parametrize(
    ("message", "text", "sentences", "words"),
    [
        (f"short {TEXT}", TEXT, 2, None),
        (f"long\n\n{TEXT}", TEXT, 8, None),
        (f"3 sentences {TEXT}", TEXT, 3, None),
        (f"in one sentence: {TEXT}", TEXT, 1, None),
        (f"in a sentence: {TEXT}", TEXT, 1, None),
        (f"50 words\n{TEXT}", TEXT, 3, 50),
        (f"50\n{TEXT}", TEXT, 3, 50),
        (f"Can you summarise this text in under a hundred words? {TEXT}", TEXT, 5, 100),
        (f"Give me a 30-word summary of this: {TEXT}", TEXT, 2, 30),
        (f"{TEXT}\nSum it up in two sentences, please.", TEXT, 2, None),
        (f"900 bullet points: {TEXT}", TEXT, MOST_SENTENCES, None),
        (f"0 words: {TEXT}", TEXT, 1, 5),
        (f"请用三句话总结下面这篇文章：{HAN_TEXT}", HAN_TEXT, 3, None),
        (f"100字以内\n{HAN_TEXT}", HAN_TEXT, 5, 100),
        (f"一句话{HAN_TEXT}", HAN_TEXT, 1, None),
        ("in two sentences the water cycle", "the water cycle", 2, None),
        ("50 words photosynthesis", "photosynthesis", 3, 50),
        (f"简短 {HAN_TEXT}", HAN_TEXT, 2, None),
        (f"一句话 {HAN_TEXT}", HAN_TEXT, 1, None),
    ],
)
def test_a_length_is_read_and_parted_from_the_text(message, text, sentences, words):
    wish = read_wish(message)

    assert (wish.text, wish.length) == (text, Length(sentences=sentences, words=words))


@pytest.mark.parametrize(
    "text",
    [
        "Long ago a king ruled here. He wrote 50 words a day.",
        "In France the Normans settled. This is a short summary.",
        "Long Island lies east of New York.",
        "A Norman duke took England.",
        "This chapter is about tides.",
        "1066 was the year of the conquest.",
        "这篇文章写于三年前。它很短。",
    ],
)
@pytest.mark.parametrize("asking", ["", "Summarise: ", "summarize ", "总结一下："])
def test_the_texts_own_words_are_no_wish(asking, text):
    wish = read_wish(asking + text)

    assert (wish.text, wish.length) == (text, None)


@pytest.mark.parametrize(
    "message",
    ["", "lesson", "sum up what we did today", "recap the lesson so far", "总结一下这节课"],
)
def test_asking_for_the_lesson_leaves_no_text(message):
    assert read_wish(message).text == ""


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from(["in ", "a ", "7 ", "words", "总结", "两", "句", ":", "\n", "Mei"]))
)
def test_any_message_gives_a_piece_of_itself_and_a_length_within_bounds(pieces):
    wish = read_wish("".join(pieces))

    assert wish.text in "".join(pieces)
    assert 1 <= (wish.length or Length()).sentences <= MOST_SENTENCES
