"""The evidence for an answer: the helpful passages, cut to the sentences that matter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.outcome import Source
from agents.skills.qa.question import Question
from agents.tools.excerpt import GAP, excerpt, sentences_of
from agents.tools.terms import estimate_tokens, units
from prompts import Language, detect_language

# The share of the budget that the best passage may take; the next ones get what is left.
SHARE_ALONE, SHARE_WITH_RIVALS = 0.75, 0.6
LEAST_USEFUL_TOKENS = 40
QUOTED_TOKENS: dict[Language, int] = {"en": 70, "zh": 130}
# The words in common by which another passage must beat the best one to be quoted.
HEAD_START = 1
# A Chinese sentence leaves out the subject that it shares with the one before.
_CARRIES_ON = re.compile(
    r"\W*(?:(?:it|its|they|their|he|his|she|her|this|that|these|those|there|then|so|but|however"
    r"|instead|because|such|as a result|for example)\b|[\d\u3400-\u9fff])",
    re.IGNORECASE,
)
_WANTS_A_DEFINITION = re.compile(
    r"(?i)^\W*(?:what(?: is| are|['’]?s)|define)\b|\bmean\W*$|什么是|是什么"
)
_DEFINES = re.compile(r"\b(?:is|are|means|refers to|states that)\b|是")
_WANTS_AN_EXPLANATION = re.compile(r"(?i)\bwhy\b|\bhow (?:do|does|is|are|can)\b|为什么|如何")
# Not a question that the book puts to its reader.
_STATES_SOMETHING = re.compile(r"[^?？\s]\s*$")


@dataclass(frozen=True)
class Extract:
    """Some words of a passage."""

    text: str
    source: Source


def evidence_from(found: Sequence[Source], question: Question, tokens: int) -> list[Extract]:
    """Web snippets and glossary rows are short, so several fit; of a book, one or two passages."""
    evidence: list[Extract] = []
    room = int(tokens * (SHARE_WITH_RIVALS if found[1:] else SHARE_ALONE))
    tokens -= estimate_tokens(question.context)
    for source in found:
        extract = _extract(source, question, room)
        if not evidence or estimate_tokens(extract.text) <= tokens:
            evidence.append(extract)
            room = tokens = tokens - estimate_tokens(extract.text)
        if room < LEAST_USEFUL_TOKENS:
            break
    return evidence


def words_to_quote(found: Sequence[Source], question: Question, refused: str) -> Extract:
    """A refused sentence is often right in other words, so it shows where the answer lies."""
    if definition := _definition(found, question.text):
        return definition
    hinted = replace(question, context=f"{question.context} {refused}")
    first, *others = (_quotable(source, hinted, question.query) for source in found)
    hint = set(units(refused)).difference(units(question.query))

    def nearness(extract: Extract) -> int:
        return len(hint.intersection(units(extract.text))) + HEAD_START * (extract is first)

    return max([first, *others], key=nearness)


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


def _definition(found: Sequence[Source], question: str) -> Extract | None:
    """To "What is inertia?", the sentence that begins "Inertia is"."""
    if not _WANTS_A_DEFINITION.search(question) or not (term := units(question)):
        return None
    for source in found:
        for sentence in filter(_STATES_SOMETHING.search, sentences_of(source.text)):
            subject, *predicate = _DEFINES.split(sentence, maxsplit=1)
            if predicate and units(subject) == term:
                return Extract(sentence, source)
    return None


def _quotable(source: Source, hinted: Question, question: str) -> Extract:
    # The sentence most like a why or a how only names the matter; the next ones explain it.
    reach = 2 if _WANTS_AN_EXPLANATION.search(question) else 1
    text = _extract(source, hinted, reach * QUOTED_TOKENS[detect_language(source.text)]).text
    sentences = sentences_of(text)
    wanted = bearing_on(question, sentences)
    wanted = set(filter(_STATES_SOMETHING.search, wanted)) or wanted
    return Extract("".join(s if s in wanted else GAP for s in sentences), source)


def _extract(source: Source, question: Question, tokens: int) -> Extract:
    return Extract(excerpt(question.own_query, source.text, tokens, question.context), source)
