"""The evidence for an answer: the helpful passages, cut to the sentences that matter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.outcome import Source
from agents.skills.qa.leads import Lead
from agents.skills.qa.question import Question
from agents.tools.excerpt import joined, places_that_matter, sentences_of, within
from agents.tools.exposition import asks, exposition, is_heading, leans_back
from agents.tools.terms import estimate_tokens, units
from prompts import Language, detect_language

# The share of the budget that the best passage may take; the next ones get what is left.
SHARE_ALONE, SHARE_WITH_RIVALS = 0.75, 0.6
# Where the reader has shown the place, less is needed around it.
SHARE_WHEN_READ = 0.5
SHARE_TO_EXPLAIN = 0.8
LEAST_USEFUL_TOKENS = 40
# A small model is misled by a passage that trails the best by more than this many logits.
CLOSE_RIVAL = 2.0
ROOM_FOR_ALL = 500  # tokens
QUOTED_TOKENS: dict[Language, int] = {"en": 70, "zh": 130}
# The words in common by which another passage must beat the best one to be quoted.
HEAD_START = 1
# With a lower margin than this, a passage only names what she wants explained.
EXPLAINS = -1.5
# A Chinese sentence leaves out the subject that it shares with the one before.
_CARRIES_ON = re.compile(
    r"\W*(?:(?:it|its|they|their|he|his|she|her|this|that|these|those|there|then|so|but|however"
    r"|instead|because|such|as a result|for example)\b|[\d\u3400-\u9fff])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Extract:
    """Some words of a passage."""

    text: str
    source: Source


def evidence_from(leads: Sequence[Lead], question: Question, tokens: int) -> list[Extract]:
    """Web snippets and glossary rows are short, so several fit; of a book, one or two passages."""
    is_narrowed = tokens < ROOM_FOR_ALL and any(lead.reading for lead in leads)
    share = SHARE_WHEN_READ if is_narrowed else SHARE_WITH_RIVALS if leads[1:] else SHARE_ALONE
    if is_narrowed and _takes_a_paragraph(leads[0], question):
        share = SHARE_TO_EXPLAIN
    if is_narrowed:
        leads = [each for each in leads if each.is_one_side or _trails(each, leads) < CLOSE_RIVAL]
    room = int(tokens * share)
    tokens -= estimate_tokens(question.context)
    evidence: list[Extract] = []
    for lead in leads:
        extract = Extract(joined(*_around(lead, question, room)), lead.source)
        if not evidence or estimate_tokens(extract.text) <= tokens:
            evidence.append(extract)
            room = tokens = tokens - estimate_tokens(extract.text)
        if room < LEAST_USEFUL_TOKENS:
            break
    return evidence


def words_to_quote(leads: Sequence[Lead], question: Question, refused: str) -> list[Extract]:
    """None if they would be beside the point.

    A refused sentence is often right in other words, so it shows where the answer lies.
    """
    quotable = {lead: _quotable(lead, question, refused) for lead in leads}
    if leads[0].is_one_side:
        return list(dict.fromkeys(quotable.values()))
    hint = set(units(refused)).difference(units(question.query))

    def nearness(lead: Lead) -> float:
        handicap = 0 if lead is leads[0] else HEAD_START + _trails(lead, leads)
        return len(hint.intersection(units(quotable[lead].text))) - handicap

    best = max(quotable, key=nearness)
    if question.wants_an_explanation and best.reading and best.reading.margin < EXPLAINS:
        return []
    return [quotable[best]]


def bearing_on(question: str, sentences: Sequence[str]) -> set[str]:
    """Those that share a word with the question, or carry on from one that does.

    An instruction planted in a page seldom does either, however it is worded.
    """
    asked, subject, kept = set(units(question)), set[str](), set[str]()
    if asked.isdisjoint(units(" ".join(sentences))):
        return set(sentences)
    for sentence in sentences:
        words = set(units(sentence))
        carries_on = bool(words & subject or (subject and _CARRIES_ON.match(sentence)))
        subject = words if words & asked or carries_on else set()
        if subject:
            kept.add(sentence)
    return kept


def _trails(lead: Lead, leads: Sequence[Lead]) -> float:
    return leads[0].score - lead.score


def _takes_a_paragraph(lead: Lead, question: Question) -> bool:
    """The sentence most like a why or a how only names the matter, and its neighbours explain it.

    So it is with a term that the book does not define outright.
    """
    is_undefined = question.wants_a_meaning and not lead.is_outright
    return (question.wants_an_explanation or is_undefined) and not lead.is_one_side


def _around(
    lead: Lead, question: Question, tokens: int, hint: str = ""
) -> tuple[Sequence[str], list[int]]:
    """The passage's sentences, and the places of those in and around the answer."""
    if lead.reading is None:
        sentences = sentences_of(exposition(lead.source.text, question.query) or lead.source.text)
        context = f"{question.context} {hint}"
        return sentences, places_that_matter(question.own_query, sentences, tokens, context)
    read, core = lead.reading.sentences, lead.core
    # What follows an answer explains it more often than what leads up to it.
    others = sorted(
        set(range(len(read))).difference(core),
        key=lambda place: place - max(core) if place > core[0] else 1.5 * (min(core) - place),
    )
    return read, sorted({*core, *within(tokens, read, [*core, *others])})


def _quotable(lead: Lead, question: Question, refused: str) -> Extract:
    explains = _takes_a_paragraph(lead, question)
    reach = 2 if explains and question.wants_an_explanation else 1.5 if explains else 1
    tokens = int(reach * QUOTED_TOKENS[detect_language(lead.source.text)])
    sentences, places = _around(lead, question, tokens, refused)
    bearing = bearing_on(question.query, [sentences[place] for place in places])
    places = [place for place in places if sentences[place] in bearing or place in lead.core]
    stating = [n for n in places if not asks(sentences[n]) and not is_heading(sentences[n])]
    while (
        lead.core and stating and stating[0] < min(lead.core) and leans_back(sentences[stating[0]])
    ):
        del stating[0]
    if lead.core and not explains:
        after = max(lead.core) + 1
        stating = [
            n for n in stating if n in lead.core or (n == after and leans_back(sentences[n]))
        ]
    return Extract(joined(sentences, stating or places), lead.source)
