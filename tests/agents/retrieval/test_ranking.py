import pytest

from agents.outcome import Source
from agents.retrieval.shelf import Shelf
from agents.tools.self_check import relevance

FILLER = "The town has a market on Fridays, and its streets are narrow and steep. " * 12
TEXTS = {
    "plants": "Green plants make sugar from sunlight, water and carbon dioxide.",
    "inertia": "牛顿第一定律又叫惯性定律。物体不受外力时保持静止或匀速直线运动。",
    "force": "牛顿第二定律说明，加速度与合力成正比，与质量成反比。",
    "treaty": "The Treaty of Verdun was signed in 843.",
    "other treaty": "The Treaty of Meerssen was signed in 870.",
    "town": f"{FILLER}Its volcano last erupted two centuries ago, burying the harbour in ash.",
}


@pytest.fixture(scope="module")
def shelf(embedder, reranker):
    return Shelf([Source(name, "", text) for name, text in TEXTS.items()], embedder, reranker)


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("How does a tree feed itself?", "plants"),
        ("What happened in 870?", "other treaty"),
        ("牛顿第二定律讲了什么？", "force"),
        ("What is the law of inertia?", "inertia"),
        ("植物怎样制造养分？", "plants"),
        ("When did the volcano erupt?", "town"),
    ],
)
async def test_the_right_passage_comes_first(shelf, question, first):
    (best,) = await shelf.search(question, 1)
    assert (best.source, best.text) == (first, TEXTS[first])


def test_across_languages_a_long_passage_is_cut_to_the_part_that_is_meant(shelf):
    best = shelf.find("火山上一次喷发是什么时候？")[0]
    assert "volcano" in best.text
    assert len(best.text) < len(FILLER) / 2


@pytest.mark.parametrize("question", ["?", "the", "🙂", '" OR * NEAR(', "treaty " * 2000])
def test_any_message_is_a_query(shelf, question):
    assert len(shelf.find(question)) == len(TEXTS)


def test_ranking_and_the_self_check_read_each_passage_once(shelf, reranker, monkeypatch):
    read, score = [], reranker.score
    monkeypatch.setattr(
        reranker, "score", lambda q, texts, **kw: read.extend(texts) or score(q, texts, **kw)
    )
    question = "Which treaty was signed?"

    hits = shelf.find(question)[:5]
    assert len(read) == 2
    relevance(question, [hit.text for hit in hits], reranker)

    assert len(read) == len(set(read)) <= 5


def test_a_heading_finds_every_passage_under_it(embedder, reranker):
    sources = [Source("a", place, f"It has {n} rings.") for n, place in enumerate(["Vega", "Zorp"])]
    assert Shelf(sources, embedder, reranker).find("Zorp")[0].locator == "Zorp"
