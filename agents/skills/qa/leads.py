"""Which of the helpful passages answers best, and in which of its sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.outcome import Source
from agents.skills.qa.definitions import defining_place, names_another
from agents.skills.qa.question import Question
from agents.tools.exposition import is_heading, leans_back
from agents.tools.reading import Reading, can_read, find_answer
from agents.tools.self_check import LOWEST_MARGIN, relevance
from agents.tools.terms import units
from agents.turn import Toolkit
from model.serving.encoders import Reader

# What each adds to the reader's margin, in logits.
RELEVANCE = 0.7
A_PLACE_LOWER = -0.5
# A sentence about a picture, or about some other name for the thing.
AN_ASIDE = -4.0
RANKS_NOTHING = -8.0
# The margin of a sentence that says outright what the term means.
OUTRIGHT = 11.0
# Each side of a comparison must be found at least this surely, in the first few passages.
SIDE_IS_FOUND = 2.0
READ_FOR_SIDES = 3

_PICTURE = re.compile(r"\b(?:figure|shown|shows|this (?:example|case)|the (?:left|right))\b", re.I)
_SUPERLATIVE = re.compile(
    r"\b(?:most|least|best|worst|(?:bigg|larg|small|long|short|high|low|strong|weak|fast|slow|heavi"
    r"|light|hott|cold|old|earli|great|near|fart|furt|deep|tall)h?est)\b",
    re.IGNORECASE,
)
_WHY_NOT = re.compile(r"\b(?:why|how come)\b.*(?:n['’]t|\bnot|\bnever|\bcannot)\b", re.IGNORECASE)
_UNFINISHED = re.compile(r"[\w,:]\s*$")


@dataclass(frozen=True)
class Lead:
    source: Source
    # None where the reader cannot help: in Chinese, for a yes or no, and for a follow-up.
    reading: Reading | None = None
    score: float = 0.0
    # Of a comparison, each side has a lead of its own, and the answer needs both.
    is_one_side: bool = False
    # Its sentence says what the term means.
    is_outright: bool = False

    @property
    def core(self) -> list[int]:
        """The answering sentences, with those that they cannot be understood without."""
        if self.reading is None:
            return []
        sentences, places = self.reading.sentences, list(self.reading.answer)
        first, last = places[0], places[-1]
        if last + 1 < len(sentences) and _UNFINISHED.search(sentences[last][-20:]):
            places.append(last + 1)
        if first and leans_back(sentences[first]):
            places.append(first - 1)
        return [place for place in places if not is_heading(sentences[place])] or [first]


def follow_leads(found: Sequence[Source], question: Question, toolkit: Toolkit) -> list[Lead]:
    """Best first. Blocks."""
    asked = question.query
    # The reader would take a follow-up's context for the question.
    if question.context or not all(can_read(asked, source.text) for source in found):
        return [Lead(source) for source in found]
    if sides := _sides(found[:READ_FOR_SIDES], question.compares, toolkit.verifier):
        return sides
    relevances = relevance(asked, [source.text for source in found], toolkit.reranker)
    leads = []
    for place, (source, relevant) in enumerate(zip(found, relevances, strict=True)):
        if lead := _lead(source, asked, question.term, toolkit.verifier):
            score = lead.score + RELEVANCE * relevant + A_PLACE_LOWER * place
            leads.append(replace(lead, score=score))
    return sorted(leads, key=lambda lead: -lead.score) or [Lead(source) for source in found]


def _sides(found: Sequence[Source], terms: Sequence[str], reader: Reader) -> list[Lead]:
    """A book tells of two things apart, so each is looked for by itself."""
    sides = []
    for term in terms:
        leads = (_lead(source, f"What is {term}?", term, reader) for source in found)
        naming = [lead for lead in leads if lead and _names(lead, term)]
        best = max(naming, key=lambda lead: lead.score, default=None)
        if best is None or best.score < SIDE_IS_FOUND:
            return []
        sides.append(replace(best, is_one_side=True))
    return sides


def _names(lead: Lead, term: str) -> bool:
    core = (lead.reading.sentences[place] for place in lead.core if lead.reading)
    return set(units(term)) <= set(units(" ".join(core)))


def _lead(source: Source, asked: str, term: str, reader: Reader) -> Lead | None:
    reading = find_answer(asked, source.text, reader)
    if not reading.answer:
        return None
    if (place := defining_place(term, reading.sentences)) is not None:
        defining = replace(reading, answer=range(place, place + 1))
        return Lead(source, defining, OUTRIGHT, is_outright=True)
    if _WHY_NOT.search(asked):
        # Among the trick questions that the reader learnt from, a "not" mostly meant no answer.
        reading = replace(reading, margin=max(reading.margin, LOWEST_MARGIN))
    sentence = reading.sentences[reading.answer[0]]
    is_an_aside = _PICTURE.search(sentence) or names_another(term, sentence)
    # "There are four forces" does not say which is the weakest.
    ranks_nothing = _SUPERLATIVE.search(asked) and not _SUPERLATIVE.search(sentence)
    doubt = (AN_ASIDE if is_an_aside else 0) + (RANKS_NOTHING if ranks_nothing else 0)
    return Lead(source, reading, reading.margin + doubt)
