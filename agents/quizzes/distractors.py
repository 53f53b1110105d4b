"""Wrong options: the model's and the material's own, without any that might be right too."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from agents.guards.unfit import is_unfit
from agents.quizzes.checks import speaks_of_the_others, stands_out
from agents.quizzes.figures import other_amounts, other_years
from agents.quizzes.options import holds, is_amount, same_measure, same_option, wording
from agents.quizzes.points import Kind, Point
from agents.quizzes.question import LONGEST_OPTION
from agents.quizzes.statements import language_of
from agents.quizzes.syllabus import Syllabus
from agents.tools.claims import contradicts
from agents.tools.terms import terms
from model.serving.encoders import Embedder

WANTED, FEWEST = 3, 2
# Cosines. A word that the material does not teach may be the key's synonym above the first.
SYNONYM, OFF_THE_SUBJECT = 0.6, 0.3
SAME_DEFINITION = 0.85
# A clause that says this share of the statement's words of something else makes that right too.
SAID_OF_IT_TOO = 0.7
_MOST_OFFERED = 6
_NEAREST_POINTS = 30

# What an option is worth, beside its cosine with the key.
# What the material teaches comes first, since only there can code see that it is something else.
_TAUGHT, _RECURRING, _SUGGESTED = 0.4, 0.1, 0.2
_SAME_HEAD, _SAME_NUMBER, _SAME_SORT = 0.1, 0.1, 0.5

_WORDS_ONLY = re.compile(r"[^\W_][\w ,'’°%/^×·.−–()，、《》-]*")
# Between two terms, these make them one thing, or one a kind of the other.
_LINK = re.compile(
    r"\W*(?:or|[(（]|或者?|即|就?是一?[种类个]?|属于|[也又简俗]?(?:叫做?|称为?)"
    r"|such as|includ\w+|like"
    r"|(?:is|are|,)(?: \w+){0,2}? (?:called|known as|termed|referred to as)(?: .{0,60} or)?"
    r"|(?:is|are)(?: \w+){0,3}? (?:types?|kinds?|forms?|examples?) of"
    r"|(?:is|are)(?: an? \w+)?|means)"
    r"(?: an?| the)?\W*"
)
_SORTS = re.compile(r"divided|classif|categor|includ|\b(?:types?|kinds?|examples?) of|分为|包括")
_TERMS = (Kind.TERM, Kind.KEYWORD)


@dataclass(frozen=True)
class _Candidate:
    text: str
    # The point of the material that it is the key of.
    taught: Point | None = None
    is_recurring: bool = False
    is_suggested: bool = False


def choose_distractors(
    point: Point,
    stem: str,
    suggested: Sequence[str],
    syllabus: Syllabus,
    embedder: Embedder,
    chance: Random,
) -> list[str]:
    """Three if there are three. Blocks."""
    offered = [text for text in suggested[:_MOST_OFFERED] if _looks_like_the_key(text, point)]
    if point.kind is Kind.CONTRAST:
        ranked: Iterable[str] = chance.sample(point.rivals, len(point.rivals))
    elif point.kind in (Kind.QUANTITY, Kind.YEAR):
        vary = other_years if point.kind is Kind.YEAR else other_amounts
        figures = [*offered, *vary(point.key, chance)]
        ranked = (text for text in figures if not holds(point.statement.source.text, text))
    else:
        ranked = _ranked(point, stem, offered, syllabus, embedder)
    return _first_distinct(point, ranked)


def _first_distinct(point: Point, ranked: Iterable[str]) -> list[str]:
    chosen: list[str] = []
    for text in ranked:
        if any(_overlap(text, other, point.kind) for other in (point.key, *chosen)):
            continue
        if len(chosen) < WANTED:
            chosen.append(text)
        elif not stands_out(point.key, (text,)):
            chosen[-1] = text
        if len(chosen) == WANTED and not stands_out(point.key, tuple(chosen)):
            break
    return chosen


def _overlap(one: str, other: str, kind: Kind) -> bool:
    """Kinetic friction is friction too, and Curie is Marie Curie."""
    if kind in (Kind.CONTRAST, Kind.QUANTITY, Kind.YEAR):
        return same_option(one, other)
    ours, theirs = set(wording(one)), set(wording(other))
    return ours <= theirs or theirs <= ours or same_option(one, other)


def _looks_like_the_key(text: str, point: Point) -> bool:
    key = point.key
    if not min(len(key), 2) <= len(text) <= LONGEST_OPTION or not _WORDS_ONLY.fullmatch(text):
        return False
    if point.kind in (Kind.QUANTITY, Kind.YEAR):
        return same_measure(text, key) and len(text) <= len(key) + 3 and not _is_near(text, key)
    size, own = len(wording(text)), len(wording(key))
    return (
        (own / 2 <= size <= own * 2 if point.kind is Kind.MEANING else size <= own + 2)
        and language_of(text) == language_of(key)
        and (point.kind not in (Kind.PERSON, Kind.PLACE) or not text[0].islower())
        and (point.kind is Kind.MEANING or not re.search(r" (?:and|or) |[和或]", text))
        and not (is_amount(text) and not is_amount(key))
        and not (speaks_of_the_others(text) or is_unfit(text) or re.search(r"\w\.\w", text))
    )


def _is_near(text: str, key: str) -> bool:
    """Where the key is "about 9.8", 10 is no mistake. One year is never another."""
    found = [re.search(r"\d+(?:\.\d+)?", side.replace(",", "")) for side in (text, key)]
    if not found[0] or not found[1]:
        return True
    ours, theirs = float(found[0][0]), float(found[1][0])
    return abs(ours - theirs) < (3 if re.fullmatch(r"\d{4}年?", key) else 0.15 * theirs)


def _ranked(
    point: Point, stem: str, offered: Sequence[str], syllabus: Syllabus, embedder: Embedder
) -> Iterator[str]:
    recurring = syllabus.vocabulary(point) if point.kind in _TERMS else []
    candidates = {wording(text): _Candidate(text, is_recurring=True) for text in recurring}
    for other in reversed(_fellows(point, syllabus)):
        candidates[wording(other.key)] = _Candidate(other.key, other)
    for text in offered:
        known = candidates.get(wording(text), _Candidate(text))
        candidates[wording(text)] = replace(known, is_suggested=True)
    key = embedder.embed_one(point.key)
    likeness = {each: float(embedder.embed_one(each.text) @ key) for each in candidates.values()}
    used = set()
    for candidate in sorted(likeness, key=lambda each: -likeness[each] - _worth(each, point)):
        about = wording((candidate.taught and candidate.taught.about) or candidate.text)
        is_fit = about not in used and _is_vouched_for(candidate, point, likeness[candidate])
        if is_fit and not _is_right_too(candidate, point, stem, syllabus, embedder):
            used.add(about)
            yield candidate.text


def _is_vouched_for(candidate: _Candidate, point: Point, likeness: float) -> bool:
    """A book that has both pulse waves and sound waves means two things by them."""
    if candidate.taught or (candidate.is_recurring and _differs_in_a_word(candidate, point)):
        return True
    if point.kind in (Kind.PERSON, Kind.PLACE):
        return likeness > OFF_THE_SUBJECT
    return OFF_THE_SUBJECT < likeness < SYNONYM


def _differs_in_a_word(candidate: _Candidate, point: Point) -> bool:
    ours, theirs = wording(point.key), wording(candidate.text)
    return len(ours) == len(theirs) > 1 and ours[-1] == theirs[-1] and len({*ours} - {*theirs}) == 1


def _fellows(point: Point, syllabus: Syllabus) -> list[Point]:
    """The points of its kind that lie nearest to it in the material."""
    kinds = _TERMS if point.kind in _TERMS else (point.kind,)
    here = syllabus.place_of(point)
    fellows = [
        other
        for other in syllabus.points
        if other.kind in kinds and other.statement.language == point.statement.language
    ]
    return sorted(fellows, key=lambda other: abs(syllabus.place_of(other) - here))[:_NEAREST_POINTS]


def _worth(candidate: _Candidate, point: Point) -> float:
    text, key = candidate.text, point.key
    about = candidate.taught.about if candidate.taught else text
    return (
        _TAUGHT * (candidate.taught is not None)
        + _RECURRING * candidate.is_recurring
        + _SAME_SORT * (_is_a_law(about) == _is_a_law(point.about))
        + _SUGGESTED * candidate.is_suggested
        + _SAME_HEAD * (wording(text)[-1] == wording(key)[-1])
        + _SAME_NUMBER * (_is_plural(text) == _is_plural(key))
    )


def _is_a_law(term: str) -> bool:
    return re.search(r"\b(?:law|principle|theorem)s?\b|定律|原理|定理", term) is not None


def _is_plural(text: str) -> bool:
    return text.endswith("s") and not text.endswith(("ss", "is", "us", "ics"))


def _is_right_too(
    candidate: _Candidate, point: Point, stem: str, syllabus: Syllabus, embedder: Embedder
) -> bool:
    other = candidate.taught
    ours, theirs = point.about or point.key, (other and other.about) or candidate.text
    if _overlap(ours, theirs, point.kind) or holds(f"{point.statement.text} {stem}", theirs):
        return True
    if point.kind is Kind.MEANING and not other:
        # A definition that the material does not give may be true in other words.
        said = set(terms(candidate.text))
        clauses = syllabus.mentions(ours)
        return any(len(said.intersection(terms(clause))) > len(said) / 2 for clause in clauses)
    clauses = syllabus.mentions(theirs)
    if any(_links(clause, ours, theirs) for clause in (*clauses, *syllabus.mentions(ours))):
        return True
    clues = set(terms(point.statement.text)) - set(terms(ours))
    for clause in clauses:
        shared = len(clues.intersection(terms(clause)))
        if shared >= SAID_OF_IT_TOO * len(clues) and not contradicts(clause, point.statement.text):
            return True
    return other is not None and _are_defined_alike(point, other, embedder)


def _links(clause: str, one: str, other: str) -> bool:
    text = clause.casefold()
    spans = [[found.span() for found in _finder(term).finditer(text)] for term in (one, other)]
    gaps = (text[min(a[1], b[1]) : max(a[0], b[0])] for a in spans[0] for b in spans[1])
    return any((gap.strip(" ,，、") and _LINK.fullmatch(gap)) or _SORTS.search(gap) for gap in gaps)


def _finder(term: str) -> re.Pattern[str]:
    """Singular or plural, and "propagation speed" for "speed of propagation"."""
    forms = {term, " ".join(reversed(term.split(" of ")))}
    written = "|".join(re.escape(form.casefold().removesuffix("s")) for form in sorted(forms))
    return re.compile(rf"(?<![a-z])(?:{written})(?:e?s)?(?![a-z])")


def _are_defined_alike(one: Point, other: Point, embedder: Embedder) -> bool:
    ours, theirs = (
        each.key if each.kind is Kind.MEANING else each.blanked for each in (one, other)
    )
    alike = float(embedder.embed_one(ours) @ embedder.embed_one(theirs)) >= SAME_DEFINITION
    return alike and not contradicts(ours, theirs)
