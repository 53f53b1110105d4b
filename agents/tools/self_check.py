"""The self-check before an answer: which of the passages found help with the question?"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from langchain_core.messages import HumanMessage

from agents.outcome import Source
from agents.tools.excerpt import excerpt
from agents.turn import Toolkit
from model.serving.client import ChatModel
from model.serving.encoders import Reranker
from prompts import detect_language, render

SNIPPETS = 5
PASS_MARK = -0.6
READ_TOKENS = 90


@dataclass(frozen=True)
class Verdict:
    source: Source
    helpful: bool
    score: float


async def self_check(question: str, sources: Sequence[Source], toolkit: Toolkit) -> list[Verdict]:
    """A verdict for each source, in the order given."""
    if toolkit.self_check == "model":
        asked = (ask_model(question, source, toolkit.model) for source in sources)
        return list(await asyncio.gather(*asked))
    return await asyncio.to_thread(judge, question, sources, toolkit.reranker)


def judge(question: str, sources: Sequence[Source], reranker: Reranker) -> list[Verdict]:
    """The encoder's form of the check, which needs no chat model. Blocks."""
    scores = relevance(question, [source.text for source in sources], reranker)
    return [Verdict(s, score >= PASS_MARK, score) for s, score in zip(sources, scores, strict=True)]


def relevance(question: str, passages: Sequence[str], reranker: Reranker) -> list[float]:
    """Blocks. Remembered, so ranking a passage and then checking it costs one reading."""
    return [_relevance(question, passage, reranker) for passage in passages]


@lru_cache(maxsize=512)
def _relevance(question: str, passage: str, reranker: Reranker) -> float:
    return float(reranker.score(question, [excerpt(question, passage, READ_TOKENS)])[0])


async def ask_model(question: str, source: Source, model: ChatModel) -> Verdict:
    """EduChat's form: the chat model asks itself, and its first token is the verdict."""
    prompt = render("qa/self_check", detect_language(question), question=question, text=source.text)
    odds = await model.first_token_odds([HumanMessage(prompt)])
    yes, no = (
        sum(chance for token, chance in odds.items() if token.strip().lower() in words)
        for words in ({"yes", "是"}, {"no", "否", "不"})
    )
    return Verdict(source, yes > no, yes - no)
