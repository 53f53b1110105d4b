import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.text import split_sentences, stream_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Pi is 3.14 or so. ", "Why? ", "Ask Dr. Li, e.g. on Friday."],
        ["他说：“好。”", "然后呢？", "走了"],
        ["Steps:\n", "1. Add them.\n\n", "2. Halve it."],
        ["J. K. Rowling wrote it. ", '"Really?" she said.'],
    ],
)
def test_where_sentences_end(sentences):
    assert split_sentences("".join(sentences)) == sentences


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(alphabet="aB1 .?\n。”", max_size=6)))
async def test_streaming_loses_nothing_however_the_tokens_fall(tokens):
    async def arriving():
        for token in tokens:
            yield token

    assert "".join([each async for each in stream_sentences(arriving())]) == "".join(tokens)
