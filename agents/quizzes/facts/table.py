"""A teacher's facts, and what a form comes to over them."""

import operator
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from unicodedata import normalize

from agents.quizzes.facts.forms import Category, Entity, Form, Operation, Relation
from agents.quizzes.options import size_of

_COMPARE = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}


@dataclass(frozen=True)
class Fact:
    subject: str
    relation: str
    value: str
    # Such as "row 7".
    locator: str
    # What its subject is, if the table says: the header of the column of names.
    kind: str = ""


class FactTable:
    def __init__(self, name: str, facts: Iterable[Fact]) -> None:
        self.name = name
        self.facts: list[Fact] = []
        self.values: dict[str, dict[str, list[Fact]]] = defaultdict(dict)
        self.kinds: dict[str, str] = {}
        self._having: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._of_kind: dict[str, set[str]] = defaultdict(set)
        # "Asia" and "asia" are one thing, or a count would miss one of them.
        spellings: dict[str, str] = {}
        for fact in facts:
            subject, value = (
                spellings.setdefault(_plain(text), text) for text in (fact.subject, fact.value)
            )
            known = self.values[fact.relation].setdefault(subject, [])
            known.append(Fact(subject, fact.relation, value, fact.locator, fact.kind))
            self.facts.append(known[-1])
            self._of_kind[self.kinds.setdefault(subject, fact.kind)].add(subject)
            self._having[fact.relation, value].add(subject)

    def about(self, subject: str, relation: str) -> list[Fact]:
        return self.values.get(relation, {}).get(subject, [])

    def size(self, subject: str, relation: str) -> tuple[Fraction, object] | None:
        """Its one value as a number, with what that measures."""
        facts = self.about(subject, relation)
        return size_of(facts[0].value) if len(facts) == 1 else None

    def execute(self, form: Form, among: set[str] | None = None) -> set[str]:
        """`among` spares a comparison from reading the whole column."""
        match form:
            case Entity(name):
                return {name}
            case Category(name):
                return self._of_kind.get(name, set())
            case Operation("ONE_OF", members):
                return set().union(*map(self.execute, members))
            case Operation("AND", (one, other)):
                first = self.execute(one)
                return first & self.execute(other, first)
            case Operation("COUNT", (counted,)):
                return {str(len(self.execute(counted)))}
            case Operation("JOIN", (Relation() as relation, other)):
                return self._joined(relation, self.execute(other))
            case Operation("ARGMAX" | "ARGMIN" as which, (things, Relation(name))):
                sizes = self._sizes(self.execute(things), name)
                extreme = (max if which == "ARGMAX" else min)(sizes.values(), default=None)
                return {subject for subject, size in sizes.items() if size == extreme}
            case Operation(how, (Relation(name), Entity(text))) if limit := size_of(text):
                return {
                    subject
                    for subject in (self.values.get(name, {}) if among is None else among)
                    if (size := self.size(subject, name))
                    and size[1] == limit[1]
                    and _COMPARE[how](size[0], limit[0])
                }
        return set()

    def _joined(self, relation: Relation, things: set[str]) -> set[str]:
        if relation.is_forward:
            return {fact.value for thing in things for fact in self.about(thing, relation.name)}
        return set().union(*(self._having.get((relation.name, thing), ()) for thing in things))

    def _sizes(self, subjects: set[str], relation: str) -> dict[str, Fraction]:
        """Empty unless all can be compared."""
        sizes = {name: size for name in subjects if (size := self.size(name, relation))}
        if len(sizes) < len(subjects) or len({measure for _, measure in sizes.values()}) > 1:
            return {}
        return {name: size for name, (size, _) in sizes.items()}


def _plain(text: str) -> str:
    """A symbol keeps its capitals: CO is not Co."""
    plain = normalize("NFKC", text).rstrip(".。")
    return plain.casefold() if len(plain) > 3 else plain
