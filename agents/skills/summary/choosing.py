"""Which sentences of a text matter most. It needs no model, so a book takes seconds."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agents.outcome import Source
from agents.text import split_sentences
from agents.tools.claims import is_figure
from agents.tools.excerpt import sentences_of
from agents.tools.exposition import asks, exposition, is_heading, leans_back
from agents.tools.screening import without_instructions
from agents.tools.terms import terms

# What a sentence's worth is multiplied by.
OPENS_THE_TEXT = 1.5
OPENS_A_PARAGRAPH = 1.2
DEFINES = 1.3
CANNOT_STAND_ALONE = 0.5
HAS_NO_NEW_WORD = 0.1
# What a term's weight is multiplied by.
IN_A_HEADING = 1.5
ALREADY_SAID = 0.5
# A shorter sentence is scored as if it had this many terms, so that no fragment wins.
FEWEST_TERMS = 8
ABRIDGED_PARTS = 50

_DEFINITION = re.compile(
    r"\b(?:is|are) (?:called|defined as|known as|the|an?)\b|\bstates that\b|叫做|称为|是指"
)
_ASIDE = re.compile(
    r"\b(?:you|your|we|let['’]s|figure|shown|suppose|imagine|consider|example)\b|\[|如图|例如|比如",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"^(?:[-*•·]|\d\d?[.)、])\s+")
_STOP = re.compile(r"(?<=\w\w[.!?]) ")
_BROKEN_LINE = re.compile(r"(?<=[\w,])[ \t]?\r?\n(?=[a-z])")


@dataclass(frozen=True, order=True)
class Sentence:
    place: int
    text: str
    terms: frozenset[str]
    standing: float


@dataclass(frozen=True)
class Text:
    sentences: Sequence[Sentence]
    # A term weighs by how often the text comes back to it.
    weights: dict[str, float]


def read(written: str) -> Text:
    """Its statements, each once: no headings, questions, objectives or planted instructions."""
    kept = exposition(without_instructions(Source("", "", _BROKEN_LINE.sub(" ", written))).text)
    # With no capitals, nothing else shows where a sentence begins.
    pieces = sentences_of(_STOP.sub("\n", kept) if kept.islower() else kept)
    statements = {piece for piece in pieces if not is_heading(piece) and not asks(piece)}
    # Slides and lists may have nothing but short lines.
    statements = statements if len(statements) > len(pieces) / 3 else set(pieces)
    sentences: dict[str, Sentence] = {}
    headed: set[str] = set()
    for before, piece in zip(["\n", *pieces], pieces, strict=False):
        text, own = _LIST_MARK.sub("", " ".join(piece.split())), frozenset(terms(piece))
        if piece not in statements:
            headed |= own
        elif own and text not in sentences:
            standing = _standing(text, not sentences, "\n" in before)
            sentences[text] = Sentence(len(sentences), text, own, standing)
    counts = Counter(term for sentence in sentences.values() for term in sentence.terms)
    weights = {
        term: math.log(0.5 + count) * (IN_A_HEADING if term in headed else 1)
        for term, count in counts.items()
    }
    return Text(list(sentences.values()), weights)


def by_importance(text: Text, among: Sequence[Sentence]) -> Iterator[Sentence]:
    """The weightiest first, then whichever adds most to those before it."""
    weights, left, said = dict(text.weights), list(among), set[str]()

    def worth(sentence: Sentence) -> float:
        size = math.pow(max(len(sentence.terms), FEWEST_TERMS), 0.75)
        repeats = all(map(is_figure, sentence.terms - said))
        standing = sentence.standing * (HAS_NO_NEW_WORD if repeats else 1)
        return standing * math.fsum(weights[term] for term in sentence.terms) / size

    while left:
        yield (chosen := max(left, key=worth))
        left = [sentence for sentence in left if sentence is not chosen]
        said |= chosen.terms
        for term in chosen.terms:
            weights[term] *= ALREADY_SAID


def abridge(written: str, characters: int) -> str:
    """The key sentences of each stretch of a long text, so its end counts as its start does."""
    size = math.ceil(len(written) / ABRIDGED_PARTS)
    kept: list[str] = []
    part, room = "", 0.0
    for sentence in [*split_sentences(written), None]:
        part += sentence or ""
        if sentence is None or len(part) >= size:
            room += characters * len(part) / len(written)
            text, part = read(part), ""
            chosen = []
            for best in by_importance(text, text.sentences):
                if len(best.text) + len("\n\n") > room:
                    break
                chosen.append(best)
                room -= len(best.text) + len("\n\n")
            kept += [each.text for each in sorted(chosen)]
    return "\n\n".join(kept)


def _standing(text: str, is_first: bool, opens_a_paragraph: bool) -> float:
    is_whole = not text[0].islower() and not text.endswith((",", ":", "，", "：", "、"))
    stands_alone = is_whole and not leans_back(text) and not _ASIDE.search(text)
    return (
        (OPENS_THE_TEXT if is_first else OPENS_A_PARAGRAPH if opens_a_paragraph else 1)
        * (DEFINES if _DEFINITION.search(text) else 1)
        * (1 if stands_alone else CANNOT_STAND_ALONE)
    )
