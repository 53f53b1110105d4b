from hypothesis import given, settings
from hypothesis import strategies as st

from agents.outcome import Source
from agents.retrieval.index import keys_of
from agents.retrieval.passages import (
    LONGEST_PASSAGE,
    RECIPE,
    WINDOW,
    cut_passages,
    cut_windows,
    passage_keys,
)
from agents.tools.terms import estimate_tokens

PIECES = ["word " * 40, "字" * 300, "It ends. ", "完了。", "\n\n", "\n", " ", "x" * 900, "3.14"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_passages_and_windows_are_bounded_quotations_that_lose_nothing(text):
    passages = cut_passages(text)
    windows = [window for passage in passages for window in cut_windows(passage)]

    assert "".join("".join(windows).split()) == "".join(text.split())
    assert all(passage in text for passage in passages)
    assert all(estimate_tokens(passage) < 1.6 * LONGEST_PASSAGE for passage in passages)
    assert all(0 < estimate_tokens(window) < 1.6 * WINDOW for window in windows)


def test_a_paragraph_stays_whole_and_short_ones_are_gathered():
    paragraph = "The river rises each summer and floods the fields. " * 12 + "It then falls."
    text = f"Rivers\n\n{paragraph}\n\n{paragraph}\n\nSee page 4."
    assert cut_passages(text) == [f"Rivers\n\n{paragraph}", f"{paragraph}\n\nSee page 4."]


def test_what_is_stored_changes_only_with_the_recipe():
    stored = passage_keys(Source("a.pdf", "p. 3", "The Rivers rose. 河水上涨"))
    as_written = ["the", "rivers", "rose", "河水", "水上", "上涨"]

    assert RECIPE == 1
    assert stored.tolist() == keys_of([*as_written, "river", "rose", *"河水上涨"]).tolist()
    assert list(map(len, cut_windows("The river rose in the night. " * 30))) == [289, 289, 289]
