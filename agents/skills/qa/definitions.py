"""The sentence in which a passage says outright what a term means."""

import re
from collections.abc import Sequence

from agents.outcome import Source
from agents.quizzes.english import points_of
from agents.quizzes.points import Kind
from agents.quizzes.statements import statements_in
from agents.tools.excerpt import sentences_of
from agents.tools.exposition import asks, exposition
from agents.tools.terms import units

_GIVES_A_NAME = re.compile(r"\b(?:called|known as|termed) ([^.,;:(]{1,60})")
# "A concept known as entropy" brings a word in, and leaves its meaning for later.
_BRINGS_IN = re.compile(r"\ban? (?:\w+ ){1,2}(?:called|known as|termed) ")
_GIVES_A_MEANING = re.compile(r" (?:(?:is|are) defined (?:as|to be)|refers to|means)\b|—|: ")
_GIVES_A_LAW = re.compile(r" states(?: that|:)")


def defines(term: str, passage: Source) -> bool:
    return defining_place(term, sentences_of(exposition(passage.text))) is not None


def defining_place(term: str, sentences: Sequence[str]) -> int | None:
    wanted = units(term)
    naming = [
        (place, sentence)
        for place, sentence in enumerate(sentences if wanted else ())
        if set(wanted) <= set(units(sentence)) and not asks(sentence)
    ]
    found = (
        place
        for is_definition in (_is_announced, _would_be_set_in_a_quiz)
        for place, sentence in naming
        if is_definition(sentence, wanted)
    )
    return next(found, None)


def names_another(term: str, sentence: str) -> bool:
    """As in "the transverse waves of an earthquake are called S-waves"."""
    before, *named = _GIVES_A_NAME.split(sentence, maxsplit=1)
    return bool(term and named) and set(units(term)) <= set(units(before))


def _is_announced(sentence: str, term: list[str]) -> bool:
    law, *stated = _GIVES_A_LAW.split(sentence, maxsplit=1)
    subject, *meaning = _GIVES_A_MEANING.split(sentence, maxsplit=1)
    return (
        (bool(stated) and term in (units(law), units(law)[:-1]))
        or (bool(meaning) and units(subject) == term)
        or any(units(name) == term for name in _GIVES_A_NAME.findall(_BRINGS_IN.sub("", sentence)))
    )


def _would_be_set_in_a_quiz(sentence: str, term: list[str]) -> bool:
    """A bare "X is" as often as not only remarks on X, and the setter can tell which."""
    points = (p for each in statements_in([Source("", "", sentence)]) for p in points_of(each))
    return any(point.kind is Kind.TERM and units(point.about) == term for point in points)
