from hypothesis import given, settings
from hypothesis import strategies as st

from model.serving.thinking import ThinkingFilter, without_thinking

WORDS = st.text(alphabet="ab <>/th想", max_size=12)


@settings(derandomize=True)
@given(st.lists(st.tuples(WORDS, WORDS), max_size=3), WORDS, st.data())
def test_however_a_stream_is_cut_only_what_is_spoken_is_shown(blocks, ending, data):
    reply = "".join(f"{said}<think>{thought}</think>" for said, thought in blocks) + ending
    cuts = sorted(data.draw(st.sets(st.integers(0, len(reply)))))
    spoken = ThinkingFilter()

    shown = [spoken.feed(reply[a:b]) for a, b in zip([0, *cuts], [*cuts, None], strict=True)]

    expected = "".join(said for said, _ in blocks) + ending
    assert "".join(shown) + spoken.finish() == expected.lstrip()


def test_a_block_that_the_template_opened_is_hidden_too():
    assert without_thinking("It is 27.\n</think>\n\nWhat is 3 times 9?") == "What is 3 times 9?"
