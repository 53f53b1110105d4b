"""A teacher's own answer to a question, given in place of the tutor's however it is worded."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from agents.lessons.likeness import is_copy, is_rewording
from agents.maths.problem import read_problem
from agents.maths.reading import numbers_in
from agents.outcome import Outcome, Source
from agents.text import split_sentences
from agents.tools.claims import asks_yes_or_no, contradicts, counted_figures
from agents.tools.privacy import is_question
from agents.tools.terms import terms, units
from agents.turn import Correction, Lock, Toolkit
from prompts import Language, detect_language, phrase

LONGEST_QUESTION = 2000

# Cosines, and the reranker's logit for "this answers her". The closer in sense, the less it needs.
_ENOUGH = ((0.65, 5.0), (0.75, 3.5), (0.85, 0.3), (0.93, 0.0))
# For a question narrower than the teacher's, or where only one says what it asks for.
_BEYOND_DOUBT = ((0.65, 5.0),)
# Enough without the reranker, which is unsure across languages.
_CERTAIN = 0.95
# Of a class's corrections, the nearest few are worth the reranker's time.
_MOST_WEIGHED = 5
# To an encoder, "when is the fair?" is nearly "where is the fair?".
_WANTED = {
    "time": r"\bwhen(?:'?s)?\b|\b(?:what|which) (?:day|year|time)|\b(?:date|deadline)\b"
    r"|\bhow long (?:until|till)|时候|时间|日期|哪一?[天年]|(?:星期|周)几|几[号点月]",
    "place": r"\bwhere(?:'?s)?\b|\b(?:what|which) (?:room|place)|\b(?:destination|location|venue)"
    r"|哪[里儿]|在哪|地[方点]|场所",
    "person": r"\bwho(?:m|se|'?s)?\b|谁",
    "reason": r"\bwhy\b|\bhow come\b|\bwhat (?:makes|causes)|\breason\b|为什么|为何|原因",
}
# Words that a pupil adds or drops, and still asks the same.
_IDLE = re.compile(
    r"\b(?:t(?:akes?|aking|ook) place|h[eo]ld|happening|occurs?|going|scheduled|this year'?s?"
    r"|forg[eo]t|remind|remember|quick|sorry|anyone|actually|still|different|whats|pls|miss|sir)\b"
    r"|[你您]好|老师好|谢谢|想?问一?下|想问|知道|忘了|到底|今年|举[行办]|\b办\b|进行|发生",
    re.IGNORECASE,
)
# "Is the fair on 5 June?" asks when it is.
_GUESSED_DAY = re.compile(
    r"\b(?:on|in|next|this) (?:the )?(?:\d\d?\w{0,2} (?:of )?)?(?:(?:jan|febr)uary|march|april|may"
    r"|june|july|august|(?:sept|nov|dec)ember|october|[a-z]{3,6}day|week|month)\b(?: \d\d?\w{0,2})?"
    r"|[\d一二三四五六七八九十]{1,2}月(?:\d\d?[日号])?|(?:下|这)?(?:周|星期)[一二三四五六日天]",
    re.IGNORECASE,
)
# The speed of light "in glass", the capital "of South" Australia.
_QUALIFIER = re.compile(r"\b(?:in|on|at|of|for|under|during) (?:the |an? )?(\w+)", re.IGNORECASE)
_DIRECTION = re.compile(r"\b(?:to|into|in|than)\b|[成比]|等于", re.IGNORECASE)
_ORDINALS = re.compile(r"(\bfirst|第一)|(\bsecond|第二)|(\bthird|第三)", re.IGNORECASE)
_UNSAID = re.compile(r"\s|[?？.。!！]+$")


class Gist(NamedTuple):
    """Two questions with one gist are the same, with no need of an encoder."""

    wanted: str | None
    subject: frozenset[str]


@lru_cache(maxsize=4096)
def gist(question: str) -> Gist:
    asking = (
        (match.start(), kind)
        for kind, words in _WANTED.items()
        if (match := re.search(words, question, re.IGNORECASE))
    )
    rest = re.sub("|".join(_WANTED.values()), " ", question, flags=re.IGNORECASE)
    return Gist(min(asking, default=(0, None))[1], frozenset(terms(_IDLE.sub(" ", rest))))


def is_exercise(correction: Correction) -> bool:
    """Its answer is hers to work out, so it serves as a lesson's key and is not simply told."""
    return read_problem(correction.question).is_numerical and bool(numbers_in(correction.answer))


def keys_among(corrections: Sequence[Correction]) -> list[Lock]:
    """The latest first, since a lesson takes the first key that fits."""
    exercises = filter(is_exercise, reversed(corrections))
    return [Lock(each.label, each.question, each.answer, locked=False) for each in exercises]


def find_correction(
    text: str, corrections: Sequence[Correction], toolkit: Toolkit
) -> Correction | None:
    """The one that asks what `text` asks. They are given oldest first. Blocks."""
    if len(text) > LONGEST_QUESTION:
        return None
    latest_first = corrections[::-1]
    # She may say something else first.
    asking = "".join(filter(is_question, split_sentences(text))).strip()
    for words in dict.fromkeys(filter(None, (text.strip(), asking))):
        nearest = sorted(latest_first, key=lambda each: -_cosine(words, each, toolkit))
        fits = [each for each in nearest[:_MOST_WEIGHED] if _fits(words, each, toolkit)]
        if fits:
            # The teacher may have corrected it again, in other words.
            again = (each for each in fits if _says_again(fits[0], each, toolkit))
            return max(again, key=corrections.index, default=fits[0])
    return None


def corrected(correction: Correction, language: Language) -> Outcome:
    """The teacher's question is shown too, so that a pupil can tell if it was not hers."""
    source = Source(
        phrase("corrections.source", language),
        correction.label,
        f"{correction.question}\n{correction.answer}",
    )
    credit = phrase("corrections.credit", language)
    text = phrase("corrections.answer", language, correction=correction, credit=credit)
    return Outcome(text, (source,), verbatim=True)


def _fits(text: str, correction: Correction, toolkit: Toolkit) -> bool:
    question = correction.question
    if _UNSAID.sub("", text.casefold()) == _UNSAID.sub("", question.casefold()):
        return True
    if is_exercise(correction):
        # To an encoder, 7 + 8 is 7 - 8.
        problem = read_problem(question)
        return is_copy(text, problem) or is_rewording(text, problem, toolkit.embedder)
    cosine, ours = _cosine(text, correction, toolkit), gist(question)
    if ours.wanted == "time" and asks_yes_or_no(text):
        text = _GUESSED_DAY.sub(" when ", text)
    if cosine < _ENOUGH[0][0] or _figures(text) != _figures(question):
        return False
    translated = detect_language(text) != detect_language(question)
    if contradicts(text, question, translated=translated) or _is_reversed(text, question):
        return False
    hers = gist(text)
    if (translated and cosine >= _CERTAIN) or (hers == ours and ours.subject):
        return True
    if hers.wanted and ours.wanted and hers.wanted != ours.wanted:
        return False
    added = hers.subject - ours.subject if hers.subject > ours.subject else frozenset()
    is_narrower = not added.isdisjoint(terms(" ".join(_QUALIFIER.findall(text))))
    [answers] = toolkit.reranker.score(text, [f"{question} {correction.answer}"])
    enough = _BEYOND_DOUBT if is_narrower or hers.wanted != ours.wanted else _ENOUGH
    return any(cosine >= near and answers >= sure for near, sure in enough)


def _says_again(first: Correction, second: Correction, toolkit: Toolkit) -> bool:
    same = gist(first.question) == gist(second.question)
    return same or _cosine(first.question, second, toolkit) >= _CERTAIN


def _cosine(text: str, correction: Correction, toolkit: Toolkit) -> float:
    embed = toolkit.embedder.embed_one
    return float(embed(text) @ embed(correction.question))


def _figures(text: str) -> set[str]:
    return counted_figures(_ORDINALS.sub(lambda ordinal: f" {ordinal.lastindex} ", text))


def _is_reversed(text: str, question: str) -> bool:
    """Whether they differ as "Celsius to kelvin" and "kelvin to Celsius" do."""
    hers, ours = _DIRECTION.split(text, 1), _DIRECTION.split(question, 1)
    if len(hers) + len(ours) < 4:
        return False
    (a, b), (c, d) = ((set(units(side)) for side in sides) for sides in (hers, ours))
    return bool((a - b) & (d - c) and (b - a) & (c - d))
