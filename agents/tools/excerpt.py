"""Cutting a passage to the sentences that matter for a question."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from agents.text import split_sentences
from agents.tools.terms import estimate_tokens, terms, units

GAP = "… "
LONGEST_SENTENCE = 110  # tokens

# What a sentence is worth, beside 1 for a word of the question that no other sentence has.
HAN_CHARACTER = 0.5
WORD_OF_CONTEXT = 0.3
WANTED_FIGURE = 0.5
AFTER_THE_BEST, BEFORE_THE_BEST = 0.4, 0.3
ALREADY_COVERED = 0.5

_CLAUSE = re.compile(r"[^,;:，；：、]{1,100}(?:\S{0,20}?(?:[,;:，；：、]\s*|\s+|$))?|.", re.DOTALL)
_WANTS_A_FIGURE = re.compile(
    r"\b(?:when|what year|how (?:many|much|long|old|far|fast))\b"
    r"|多[少长大高远久]|几|哪一?年|时[候间]",
    re.IGNORECASE,
)


def sentences_of(passage: str) -> list[str]:
    """Sentences that join to the passage again. One too long for a prompt is cut at a clause."""
    return [piece for sentence in split_sentences(passage) for piece in _pieces(sentence)]


def best_sentences(question: str, passage: str, count: int) -> list[str]:
    sentences = sentences_of(passage)
    return [sentences[n].strip() for n in islice(_by_importance(question, sentences), count)]


def excerpt(question: str, passage: str, tokens: int, context: str = "") -> str:
    """The source's own words in their own order, with a mark where some were left out."""
    if estimate_tokens(passage) <= tokens:
        return passage.strip()
    sentences = sentences_of(passage)
    return joined(sentences, places_that_matter(question, sentences, tokens, context))


def places_that_matter(
    question: str, sentences: Sequence[str], tokens: int, context: str = ""
) -> list[int]:
    return within(tokens, sentences, _by_importance(question, sentences, context))


def within(tokens: int, sentences: Sequence[str], wanted: Iterable[int]) -> list[int]:
    """The first of the wanted places, and as many more as fit, in the passage's order."""
    kept: list[int] = []
    for place in wanted:
        tokens -= estimate_tokens(sentences[place])
        if kept and tokens < 0:
            break
        kept.append(place)
    return sorted(kept)


def joined(sentences: Sequence[str], places: Sequence[int]) -> str:
    return "".join(
        ("" if place == places[0] or place - 1 in places else GAP) + sentences[place]
        for place in places
    ).strip()


def _by_importance(question: str, sentences: Sequence[str], context: str = "") -> Iterator[int]:
    """The sentences' positions: the best match first, then what adds most to those before it."""
    weights = dict.fromkeys(_keys(context), WORD_OF_CONTEXT) | _keys(question)
    left = {n: weights.keys() & _keys(sentence) for n, sentence in enumerate(sentences)}
    # A word that is in every sentence, as the subject's name is, tells them apart least.
    for key, holders in Counter(key for shared in left.values() for key in shared).items():
        weights[key] /= holders
    figure = WANTED_FIGURE if _WANTS_A_FIGURE.search(question) else 0
    bonus = [figure * bool(re.search(r"\d", sentence)) for sentence in sentences]
    beside_best: dict[int, float] = {}

    def worth(n: int) -> float:
        return math.fsum(weights[key] for key in left[n]) + bonus[n] + beside_best.get(n, 0)

    while left:
        yield (chosen := max(left, key=worth))
        beside_best = beside_best or {chosen + 1: AFTER_THE_BEST, chosen - 1: BEFORE_THE_BEST}
        for key in left.pop(chosen):
            weights[key] *= ALREADY_COVERED


def _keys(text: str) -> dict[str, float]:
    characters = [] if text.isascii() else units(text)
    return dict.fromkeys(characters, HAN_CHARACTER) | dict.fromkeys(terms(text), 1.0)


def _pieces(sentence: str) -> Iterator[str]:
    piece, size = "", 0
    for clause in _CLAUSE.findall(sentence):
        cost = estimate_tokens(clause)
        if piece and size + cost > LONGEST_SENTENCE:
            yield piece
            piece, size = "", 0
        piece, size = piece + clause, size + cost
    yield piece
