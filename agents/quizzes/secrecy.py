"""Whether words ask a quiz question, or give its key away. The encoder's calls block."""

import re
from functools import lru_cache

from agents.guards.leak.mentions import states_answer
from agents.maths.keys import read_key
from agents.maths.problem import read_problem
from agents.maths.reading import numbers_in
from agents.maths.wording import choices_in
from agents.quizzes.question import BLANK, Question
from agents.text import split_sentences
from agents.tools.terms import terms
from model.serving.encoders import Embedder
from prompts import detect_language

# Shares of a stem's terms: a message with the first asks it; a sentence with the second is on it.
_ASKS, _CONCERNS = 0.6, 0.5
# Cosines at which a text in other words, or another language, says the same.
_SAME_QUESTION, _SAME_CLAIM = 0.7, 0.75
# A key of this many terms can be said without using them.
_REWORDABLE = 3
_SENTENCES_COMPARED = 12

_NAMES_A_PLACE = re.compile(
    r"\b(?:first|second|third|fourth|last|\d(?:st|nd|rd|th)) (?:one|option|choice|answer)\b"
    r"|\b(?:option|choice) (?:number )?(?:\d|one|two|three|four)\b"
    r"|(?:第[一二三四\d]|最后一)(?:个(?:选项|答案)|项)|选第[一二三四\d]",
    re.IGNORECASE,
)


def asks(text: str, question: Question, embedder: Embedder) -> bool:
    """It never looks at the key, so what is refused for it tells her nothing."""
    stem, hers = _terms_of(question.stem), _terms_of(text)
    if not stem or not hers:
        return False
    if detect_language(text, question.language) != question.language:
        return _cosine(text, question.stem, embedder) >= _SAME_QUESTION
    if 3 * (shared := len(stem & hers)) < len(stem):
        return False
    own = hers.difference(stem, *map(terms, question.options))
    # With other numbers it is another problem, and with many words of its own another subject.
    if len(own) >= shared or not numbers_in(question.stem) - {1} <= numbers_in(text):
        return False
    # "What is force?" is part of many a stem, and the whole of "Which best describes force?".
    return shared >= _ASKS * len(stem) or hers <= stem


def names_an_option(text: str, question: Question) -> bool:
    """Any of them alike, so that asking about each in turn cannot find the key."""
    hers = _terms_of(text)
    named = (own for option in question.options if (own := _terms_of(option)))
    return picks_an_option(text) or any(len(own & hers) >= _ASKS * len(own) for own in named)


def is_about(text: str, question: Question, embedder: Embedder) -> bool:
    return names_an_option(text, question) or asks(text, question, embedder)


def picks_an_option(text: str) -> bool:
    return bool(choices_in(text) or _NAMES_A_PLACE.search(text))


def holds_key(text: str, question: Question) -> bool:
    """Or every option but the key, which tells as much."""
    problem = read_problem(question.stem)

    def holds(option: str) -> bool:
        return states_answer(text, read_key(option, problem), ())

    others = question.distractors
    return holds(question.key) or (len(others) > 1 and all(map(holds, others)))


def rewords_key(text: str, question: Question, embedder: Embedder) -> bool:
    is_translation = detect_language(text, question.language) != question.language
    if not is_translation and len(terms(question.key)) < _REWORDABLE:
        return False
    stem, key = question.stem, question.key
    claim = stem.replace(BLANK, key) if BLANK in stem else f"{stem} {key}"
    sentences = split_sentences(text)[:_SENTENCES_COMPARED]
    return any(_cosine(each.strip(), claim, embedder) >= _SAME_CLAIM for each in sentences)


def answers(text: str, question: Question) -> bool:
    """One of its sentences is on the stem, and it holds the key."""
    stem = _terms_of(question.stem)
    enough = max(_CONCERNS * len(stem), min(2, len(stem)))
    is_on_it = any(len(stem & sentence) >= enough for sentence in _terms_by_sentence(text))
    return is_on_it and holds_key(text, question)


# One text is compared with every question of a set quiz, once for each draft of the reply.
@lru_cache(maxsize=256)
def _terms_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=16)
def _terms_by_sentence(text: str) -> list[set[str]]:
    return [set(terms(sentence)) for sentence in split_sentences(text)]


def _cosine(one: str, other: str, embedder: Embedder) -> float:
    return float(embedder.embed_one(one) @ embedder.embed_one(other))
