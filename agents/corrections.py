"""A teacher's own answer to a question, given in place of the tutor's however it is worded."""

import re
from collections.abc import Sequence

from agents.maths.problem import read_problem
from agents.maths.reading import numbers_in
from agents.outcome import Outcome, Source
from agents.tools.claims import contradicts, counted_figures
from agents.tools.terms import terms
from agents.turn import Correction, Lock, Toolkit
from prompts import Language, detect_language, phrase

LONGEST_QUESTION = 2000

# Cosines, and the reranker's logit for "this answers her". The closer in sense, the less it needs.
_ENOUGH = ((0.65, 5.0), (0.75, 2.0), (0.85, 0.5))
# Enough without the reranker, which is unsure across languages.
_CERTAIN = 0.95
# To an encoder, "when is the fair?" is nearly "where is the fair?".
_WANTED = {
    "time": r"\bwhen(?:'?s)?\b|\b(?:what|which) (?:day|year|time)|\b(?:date|deadline)\b"
    r"|时候|时间|哪一?[天年]|几[号点月]",
    "place": r"\bwhere(?:'?s)?\b|\b(?:what|which) (?:room|place)|\b(?:destination|location|venue)"
    r"|哪[里儿]|在哪|地[方点]|场所",
    "person": r"\bwho(?:m|se|'?s)?\b|谁",
    "reason": r"\bwhy\b|\bhow come\b|\bwhat (?:makes|causes)|\breason\b|为什么|为何|原因",
}
_ORDINALS = re.compile(r"\b(first)|\b(second)|\b(third)", re.IGNORECASE)
_NOT_A_WORD = re.compile(r"[^\w+*/×÷^=%-]+")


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
    fits = [(fit, each) for each in reversed(corrections) if (fit := _fit(text, each, toolkit))]
    if not fits:
        return None
    _, best = max(fits, key=lambda pair: pair[0])
    # The teacher may have corrected it again, in other words.
    return next(each for _, each in fits if _fit(best.question, each, toolkit) >= _CERTAIN)


def corrected(correction: Correction, language: Language) -> Outcome:
    """The teacher's question is shown too, so that a pupil can tell if it was not hers."""
    source = Source(
        phrase("corrections.source", language),
        correction.label,
        f"{correction.question}\n{correction.answer}",
    )
    text = phrase("corrections.answer", language, correction=correction)
    return Outcome(text, (source,), verbatim=True)


def _fit(text: str, correction: Correction, toolkit: Toolkit) -> float:
    """Their cosine if they are one question, else 0."""
    question = correction.question
    if _NOT_A_WORD.sub("", text.casefold()) == _NOT_A_WORD.sub("", question.casefold()):
        return 1.0
    cosine = float(toolkit.embedder.embed_one(text) @ toolkit.embedder.embed_one(question))
    if cosine < _ENOUGH[0][0] or _figures(text) != _figures(question):
        return 0.0
    translated = detect_language(text) != detect_language(question)
    if contradicts(text, question, translated=translated):
        return 0.0
    if translated and cosine >= _CERTAIN:
        return cosine
    if _wanted(text) != _wanted(question):
        return 0.0
    if _subject(text) == _subject(question):
        return max(cosine, _CERTAIN)
    [answers] = toolkit.reranker.score(text, [f"{question} {correction.answer}"])
    return cosine if any(cosine >= near and answers >= sure for near, sure in _ENOUGH) else 0.0


def _figures(text: str) -> set[str]:
    return counted_figures(_ORDINALS.sub(lambda ordinal: str(ordinal.lastindex), text))


def _subject(text: str) -> set[str]:
    return set(terms(re.sub("|".join(_WANTED.values()), " ", text, flags=re.IGNORECASE)))


def _wanted(text: str) -> str | None:
    """What its first question word asks for."""
    found = (
        (match.start(), kind)
        for kind, words in _WANTED.items()
        if (match := re.search(words, text, re.IGNORECASE))
    )
    return min(found, default=(0, None))[1]
