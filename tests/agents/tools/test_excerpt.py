from hypothesis import given, settings
from hypothesis import strategies as st

from agents.tools.excerpt import GAP, excerpt, sentences_of
from agents.tools.terms import estimate_tokens, terms

PASSAGE = (
    "Mars is the fourth planet. Mars looks red. Its soil is rich in iron. "
    "Mars has two moons. They are Phobos and Deimos. Rovers have landed on Mars."
)


def test_the_best_sentence_comes_with_the_one_that_carries_it_on():
    assert excerpt("Which moons has Mars?", PASSAGE, 13) == (
        "Mars has two moons. They are Phobos and Deimos."
    )


def test_a_gap_is_marked():
    assert excerpt("Which planet have rovers landed on?", PASSAGE, 14) == (
        f"Mars is the fourth planet. {GAP}Rovers have landed on Mars."
    )


def test_terms_are_stems_and_pairs_of_characters():
    assert terms("Why don't the planets' orbits decay?") == ["planet", "orbit", "decay"]
    assert terms("什么是光合作用？") == ["光合", "合作", "作用"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Mars", " ", ". ", ", ", "。", "\n", "火星" * 70, "x" * 150])))
def test_an_excerpt_is_short_and_in_the_passages_own_words(pieces):
    passage = "".join(pieces)

    kept = excerpt("Mars 火星", passage, 150)

    assert "".join(sentences_of(passage)) == passage
    assert all(part.strip() in passage for part in kept.split(GAP.strip()))
    assert estimate_tokens(kept.replace(GAP.strip(), "")) <= 150
