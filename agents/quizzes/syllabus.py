"""All that some material offers a quiz: its points, best first, and what it says of its terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from agents.outcome import Source
from agents.quizzes import chinese, english
from agents.quizzes.options import holds, wording
from agents.quizzes.points import Kind, Point
from agents.quizzes.question import LONGEST_OPTION
from agents.quizzes.statements import statements_in
from agents.text import split_sentences
from agents.tools.terms import terms

# In characters. In more than this, a term that comes up once is not one that is being taught.
SHORT_MATERIAL = 4000
_READERS = {"en": english, "zh": chinese}
_WORTH = {
    Kind.TERM: 3.0,
    Kind.MEANING: 2.8,
    Kind.CONTRAST: 2.4,
    Kind.QUANTITY: 2.0,
    Kind.PERSON: 2.0,
    Kind.KEYWORD: 1.4,
    Kind.YEAR: 1.4,
    Kind.PLACE: 1.4,
}
# What moves a point up or down from there.
_IN_AN_ILLUSTRATION, _IN_A_HEADING, _ON_THE_TOPIC, _LUCK = -1.0, 0.4, 4.0, 0.7
_CLAUSE_END = re.compile(r"[;；]|\b(?:whereas|while|but)\b|，[而但]")
_A_LIST_OF_TERMS = re.compile(r"key ?(?:terms|words)|vocabulary|关键词|术语", re.IGNORECASE)
_BETWEEN_TERMS = re.compile(r"[|\n,，、;；]")
_SENTENCE = re.compile(r"[.:。：]")
_LONGEST_TERM = 40
_LONGEST_CLAUSE = 600
_MOST_MENTIONS = 200
_DEFINED = 4
_PASSAGES_AROUND, _MOST_PHRASES = 25, 20


class Syllabus:
    def __init__(self, sources: Sequence[Source]) -> None:
        """Blocks."""
        self._clauses: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            for sentence in split_sentences(source.text):
                for clause in _CLAUSE_END.split(sentence[:_LONGEST_CLAUSE]):
                    for word in set(wording(clause)):
                        self._clauses[word].append(clause)
        self._sources = sources
        self._is_short = sum(len(source.text) for source in sources) <= SHORT_MATERIAL
        found = (
            point
            for statement in statements_in(sources)
            for point in _READERS[statement.language].points_of(statement)
        )
        self.points = [point for point in found if self._is_sound(point)]
        # Only other terms' definitions are sure to be wrong ones.
        if len({point.about for point in self.points if point.kind is Kind.MEANING}) < _DEFINED:
            self.points = [point for point in self.points if point.kind is not Kind.MEANING]
        self._places = {point: place for place, point in enumerate(self.points)}

    def vocabulary(self, point: Point) -> list[str]:
        """Terms that the passages around its own list, or use often."""
        source, reader = point.statement.source, _READERS[point.statement.language]
        here = self._sources.index(source) if source in self._sources else 0
        near = self._sources[max(here - _PASSAGES_AROUND, 0) : here + _PASSAGES_AROUND]
        found = Counter(phrase for each in near for phrase in reader.phrases_in(each.text))
        recurring = [phrase for phrase, times in found.most_common(_MOST_PHRASES) if times > 2]
        listed = [
            term.strip()
            for each in near
            if _A_LIST_OF_TERMS.search(each.locator)
            for term in _BETWEEN_TERMS.split(each.text.removeprefix(each.locator))
            if 1 < len(term.strip()) < _LONGEST_TERM and not _SENTENCE.search(term)
        ]
        return [*reader.siblings_of(point.key), *listed[:_MOST_PHRASES], *recurring]

    def place_of(self, point: Point) -> int:
        return self._places.get(point, 0)

    def mentions(self, term: str) -> list[str]:
        """The clauses that hold it."""
        clauses = min((self._clauses.get(word, []) for word in wording(term)), key=len)
        return [clause for clause in clauses[:_MOST_MENTIONS] if holds(clause, term)]

    def in_order(self, topic: str, chance: Random) -> list[Point]:
        """Each further point from one passage counts for less, so that a quiz covers them all."""
        wanted = set(terms(topic))
        worth = {point: _worth(point, wanted) + _LUCK * chance.random() for point in self.points}
        taken = Counter[Source]()
        for point in sorted(worth, key=worth.__getitem__, reverse=True):
            worth[point] -= min(0.1 * taken[point.statement.source], 0.6)
            taken[point.statement.source] += 1
        return sorted(worth, key=worth.__getitem__, reverse=True)

    def _is_sound(self, point: Point) -> bool:
        if len(point.key) > LONGEST_OPTION:
            return False
        # In "as heat increases, pressure increases", the stem needs the first one.
        if point.kind is not Kind.CONTRAST and holds(point.blanked, point.key):
            return False
        if point.kind not in (Kind.TERM, Kind.MEANING, Kind.KEYWORD) or self._is_short:
            return True
        statement, mentions = point.statement, len(self.mentions(point.about))
        if point.kind is Kind.KEYWORD:
            return mentions > 2
        # "The wagon is the ..." may only describe what is in a figure.
        if statement.text.lower().startswith(f"the {point.about.lower()}"):
            return mentions > 2 if statement.is_illustrating else mentions > 1 or " " in point.about
        return True


def _worth(point: Point, wanted: set[str]) -> float:
    statement = point.statement
    heading = statement.source.locator
    on_topic = len(wanted.intersection(terms(f"{heading} {statement.text}"))) / max(len(wanted), 1)
    return (
        _WORTH[point.kind]
        + _IN_AN_ILLUSTRATION * statement.is_illustrating
        + _IN_A_HEADING * (bool(point.about) and holds(heading, point.about))
        + _ON_THE_TOPIC * on_topic
    )
