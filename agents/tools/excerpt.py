"""Cutting a passage to the sentences that matter for a question."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from agents.text import split_sentences
from agents.tools.terms import estimate_tokens, terms

LONGEST_SENTENCE = 110  # tokens
_CLAUSE = re.compile(r"[^,;:，；：、]{1,100}(?:\S{0,20}?(?:[,;:，；：、]\s*|\s+|$))?|.", re.DOTALL)
GAP = "… "


def sentences_of(passage: str) -> list[str]:
    """Sentences that join to the passage again. One too long for a prompt is cut at a clause."""
    return [piece for sentence in split_sentences(passage) for piece in _pieces(sentence)]


def _by_importance(question: str, sentences: Sequence[str], context: str = "") -> Iterator[int]:
    """The sentences' positions: the best match first, then what adds most to those before it."""
    own = set(terms(question))
    asked = own.union(terms(context))
    shared = [asked.intersection(terms(sentence)) for sentence in sentences]
    holders = Counter(term for found in shared for term in found)
    # A word that is in every sentence, as the subject's name is, tells them apart least.
    weights = {term: count**-0.5 * (1 if term in own else 0.3) for term, count in holders.items()}
    left = dict(enumerate(shared))
    beside_best: dict[int, float] = {}

    def worth(position: int) -> float:
        return math.fsum(weights[term] for term in left[position]) + beside_best.get(position, 0)

    while left:
        yield (chosen := max(left, key=worth))
        beside_best = beside_best or {chosen + 1: 0.6, chosen - 1: 0.5}
        for term in left.pop(chosen):
            weights[term] *= 0.4


def excerpt(question: str, passage: str, tokens: int, context: str = "") -> str:
    """The source's own words in their own order, with a mark where some were left out."""
    if estimate_tokens(passage) <= tokens:
        return passage.strip()
    sentences = sentences_of(passage)
    kept: list[int] = []
    for position in _by_importance(question, sentences, context):
        tokens -= estimate_tokens(sentences[position])
        if kept and tokens < 0:
            break
        kept.append(position)
    return _joined(sentences, kept)


def _joined(sentences: Sequence[str], positions: Sequence[int]) -> str:
    first = min(positions, default=0)
    return "".join(
        ("" if position == first or position - 1 in positions else GAP) + sentences[position]
        for position in sorted(positions)
    ).strip()


def _pieces(sentence: str) -> Iterator[str]:
    piece, size = "", 0
    for clause in _CLAUSE.findall(sentence):
        cost = estimate_tokens(clause)
        if piece and size + cost > LONGEST_SENTENCE:
            yield piece
            piece, size = "", 0
        piece, size = piece + clause, size + cost
    yield piece
