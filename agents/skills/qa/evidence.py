"""The evidence for an answer: the helpful passages, cut to the sentences that matter."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.outcome import Source
from agents.skills.qa.question import Question
from agents.tools.excerpt import excerpt
from agents.tools.terms import estimate_tokens
from prompts import Language, detect_language

# The share of the budget that the best passage may take; the next ones get what is left.
SHARE_ALONE, SHARE_WITH_RIVALS = 0.75, 0.6
LEAST_USEFUL_TOKENS = 40
QUOTED_TOKENS: dict[Language, int] = {"en": 70, "zh": 130}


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


def words_to_quote(source: Source, question: Question) -> Extract:
    return _extract(source, question, QUOTED_TOKENS[detect_language(source.text)])


def _extract(source: Source, question: Question, tokens: int) -> Extract:
    return Extract(excerpt(question.own_query, source.text, tokens, question.context), source)
