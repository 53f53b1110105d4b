"""The evidence for an answer: the helpful passages, cut to the sentences that matter."""

from collections.abc import Sequence
from dataclasses import replace

from agents.outcome import Source
from agents.skills.qa.question import Question
from agents.skills.qa.support import Statement
from agents.tools.excerpt import excerpt
from agents.tools.terms import estimate_tokens
from model.serving.encoders import Reranker

# The best passage takes this share of the budget at most, and the next ones what is left.
FIRST_SHARE = 0.75
LEAST_USEFUL_TOKENS = 40
QUOTED_TOKENS = 90


def evidence_from(found: Sequence[Source], question: Question, tokens: int) -> list[Source]:
    """Web snippets and glossary rows are short, so several fit; of a book, mostly one passage."""
    evidence: list[Source] = []
    room = int(tokens * FIRST_SHARE)
    tokens -= estimate_tokens(question.context)
    for source in found:
        text = excerpt(question.text, source.text, room, context=question.context)
        if not evidence or estimate_tokens(text) <= tokens:
            evidence.append(replace(source, text=text))
            room = tokens = tokens - estimate_tokens(text)
        if room < LEAST_USEFUL_TOKENS:
            break
    return evidence


def best_statement(evidence: Sequence[Source], question: Question, reranker: Reranker) -> Statement:
    """What to quote: the sentences of the best passage that answer most directly. Blocks."""
    source = evidence[0]
    if estimate_tokens(source.text) <= QUOTED_TOKENS:
        return Statement(source.text, source)
    return Statement(excerpt(question.text, source.text, QUOTED_TOKENS, question.context), source)
