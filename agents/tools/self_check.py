"""The self-check before an answer: which of the passages found help with the question?

A reranker is easily content with a passage on the right subject, so a doubtful score gets a second
opinion: the passage should name what the question names, and in English a reader should find the
answer in it. The figures were set on half of SQuAD 2.0 and of CMRC.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from langchain_core.messages import HumanMessage

from agents.outcome import Source
from agents.tools.excerpt import excerpt
from agents.tools.exposition import exposition
from agents.tools.reading import can_read, find_answer
from agents.tools.terms import content_words, terms
from agents.turn import Toolkit
from model.serving.client import ChatModel
from model.serving.encoders import Reader, Reranker
from prompts import Language, detect_language, render

SNIPPETS = 5
# How much of a passage the reranker reads. A Chinese character counts as a token.
READ_TOKENS: dict[Language, int] = {"en": 110, "zh": 190}
LONGEST_TERM = 60

# All in logits.
PASS_MARK = -2.2
DOUBTFUL = (-3.5, 7.5)
READER_IS_NEUTRAL_AT = 4.5
# The reader was trained on trick questions, and is now and then far too sure of having met one.
LOWEST_MARGIN = -1.0
MISSING_NAME: dict[Language, float] = {"en": 2.0, "zh": 3.0}
NO_SECOND_OPINION = 1.0
NOTHING_TO_READ = -12.0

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
    question: str, sources: Sequence[Source], reranker: Reranker, verifier: Reader
) -> list[Verdict]:
    """The encoders' form of the check, which needs no chat model. Blocks."""
    scores = [_score(question, source.text, reranker, verifier) for source in sources]
    return [Verdict(s, score >= PASS_MARK, score) for s, score in zip(sources, scores, strict=True)]


def relevance(question: str, passages: Sequence[str], reranker: Reranker) -> list[float]:
    """Blocks. Remembered, so ranking a passage and then checking it costs one reading."""
    return [_relevance(question, passage, reranker) for passage in passages]


async def ask_model(question: str, source: Source, model: ChatModel) -> Verdict:
    """EduChat's form: the chat model asks itself, and its first token is the verdict."""
    prompt = render("qa/self_check", detect_language(question), question=question, text=source.text)
    odds = await model.first_token_odds([HumanMessage(prompt)])
    yes, no = (
        sum(chance for token, chance in odds.items() if token.strip().lower() in words)
        for words in ({"yes", "是"}, {"no", "否", "不"})
    )
    return Verdict(source, yes > no, yes - no)


def _score(question: str, passage: str, reranker: Reranker, verifier: Reader) -> float:
    if _defines(question, passage):
        return DOUBTFUL[1]
    score = _relevance(question, passage, reranker)
    if DOUBTFUL[0] < score < DOUBTFUL[1]:
        score += _second_opinion(question, passage, verifier)
    return score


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
def _relevance(question: str, passage: str, reranker: Reranker) -> float:
    window = excerpt(question, exposition(passage, question), READ_TOKENS[detect_language(passage)])
    return float(reranker.score(question, [window])[0]) if window else NOTHING_TO_READ


def _second_opinion(question: str, passage: str, verifier: Reader) -> float:
    language = detect_language(question)
    if language != detect_language(passage):
        return -NO_SECOND_OPINION
    change = -MISSING_NAME[language] * _lacks_a_name(question, passage, language)
    if language == "zh":
        return change
    if not can_read(question, passage):
        return change - NO_SECOND_OPINION
    margin = find_answer(question, passage, verifier).margin
    return change + max(margin, LOWEST_MARGIN) - READER_IS_NEUTRAL_AT
