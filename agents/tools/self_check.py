"""The self-check before an answer: which of the passages found help with the question?

A reranker is easily content with a passage on the right subject, so a doubtful score gets a second
opinion: the passage should name what the question names, and in English a model asks whether one of
its sentences holds the answer. The figures were set on half of SQuAD 2.0 and of CMRC.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from langchain_core.messages import HumanMessage

from agents.outcome import Source
from agents.tools.excerpt import best_sentences, excerpt
from agents.tools.terms import content_words, estimate_tokens, terms
from agents.turn import Toolkit
from model.serving.client import ChatModel
from model.serving.encoders import Reranker
from prompts import Language, detect_language, render

SNIPPETS = 5
# How much of a passage the reranker reads. A Chinese character counts as a token.
READ_TOKENS: dict[Language, int] = {"en": 110, "zh": 190}
VERIFIED_SENTENCES = 2
LONGEST_TERM = 60

# All in logits.
PASS_MARK = -2.2
DOUBTFUL = (-6.0, 6.5)
VERIFIER_IS_NEUTRAL_AT = 1.5
MISSING_NAME: dict[Language, float] = {"en": 2.0, "zh": 3.0}
NO_SECOND_OPINION = 1.0

# The verifier knows only questions that ask for something: no keywords, and no yes or no.
_OPEN_QUESTION = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.IGNORECASE)
_NAME_OR_FIGURE = re.compile(r"(?<=[\w,] )[A-Z]\w+|\d+")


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
    return await asyncio.to_thread(judge, question, sources, toolkit.reranker, toolkit.verifier)


def judge(
    question: str, sources: Sequence[Source], reranker: Reranker, verifier: Reranker
) -> list[Verdict]:
    """The encoders' form of the check, which needs no chat model. Blocks."""
    scores = [_score(question, source.text, reranker, verifier, 1) for source in sources]
    if (
        scores
        and max(scores) < PASS_MARK
        and _deserves_a_second_look(question, sources[0], reranker)
    ):
        scores[0] = max(scores[0], _score(question, sources[0].text, reranker, verifier, 2))
    return [Verdict(s, score >= PASS_MARK, score) for s, score in zip(sources, scores, strict=True)]


def relevance(question: str, passages: Sequence[str], reranker: Reranker) -> list[float]:
    """Blocks. Remembered, so ranking a passage and then checking it costs one reading."""
    return [_relevance(question, passage, reranker, 1) for passage in passages]


async def ask_model(question: str, source: Source, model: ChatModel) -> Verdict:
    """EduChat's form: the chat model asks itself, and its first token is the verdict."""
    prompt = render("qa/self_check", detect_language(question), question=question, text=source.text)
    odds = await model.first_token_odds([HumanMessage(prompt)])
    yes, no = (
        sum(chance for token, chance in odds.items() if token.strip().lower() in words)
        for words in ({"yes", "是"}, {"no", "否", "不"})
    )
    return Verdict(source, yes > no, yes - no)


def _score(
    question: str, passage: str, reranker: Reranker, verifier: Reranker, reach: int
) -> float:
    """`reach` multiplies how much of the passage is read."""
    if _defines(question, passage):
        return DOUBTFUL[1]
    score = _relevance(question, passage, reranker, reach)
    if DOUBTFUL[0] < score < DOUBTFUL[1]:
        score += _second_opinion(question, passage, verifier, reach)
    return score


def _deserves_a_second_look(question: str, first: Source, reranker: Reranker) -> bool:
    """The answer may lie in the part of the first hit that the shorter English window left out."""
    is_cut = detect_language(first.text) == "en" and estimate_tokens(first.text) > READ_TOKENS["en"]
    return is_cut and _relevance(question, first.text, reranker, 1) > DOUBTFUL[0]


def _defines(question: str, passage: str) -> bool:
    """A glossary's row answers "what is its term?", though neither model reads it as a sentence."""
    term, colon, _ = passage[:LONGEST_TERM].partition(":")
    return bool(colon) and terms(term) == terms(question) != []


def _lacks_a_name(question: str, passage: str, language: Language) -> bool:
    """Both models may take Peru's population for Chile's."""
    if language == "zh":
        # Chinese has no capitals to show a name, but a question begins with its topic.
        topic = next((word for word in content_words(question) if len(word) > 1), "")
        return topic[:2] not in passage.casefold()
    return not set(terms(" ".join(_NAME_OR_FIGURE.findall(question)))) <= set(terms(passage))


@lru_cache(maxsize=256)
def _relevance(question: str, passage: str, reranker: Reranker, reach: int) -> float:
    window = excerpt(question, passage, reach * READ_TOKENS[detect_language(passage)])
    return float(reranker.score(question, [window])[0])


@lru_cache(maxsize=256)
def _second_opinion(question: str, passage: str, verifier: Reranker, reach: int) -> float:
    language = detect_language(question)
    if language != detect_language(passage):
        return -NO_SECOND_OPINION
    change = -MISSING_NAME[language] * _lacks_a_name(question, passage, language)
    if language == "zh":
        return change
    if not _OPEN_QUESTION.search(question):
        return change - NO_SECOND_OPINION
    scores = verifier.score(question, best_sentences(question, passage, reach * VERIFIED_SENTENCES))
    return change + float(scores.max()) - VERIFIER_IS_NEUTRAL_AT
