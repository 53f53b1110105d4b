"""Forms over a table, each with its computed key and with options that the table shows are wrong.

A count or a superlative names the things that it is over, so that it holds without the table.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from agents.quizzes.facts.forms import Category, Entity, Form, Operation, Relation, apply
from agents.quizzes.facts.table import Fact, FactTable
from agents.quizzes.options import holds, same_option
from agents.quizzes.question import LONGEST_OPTION

WRONG, FEWEST_WRONG = 3, 2
COUNTED = 5
# A small table soon has nothing new, and in a large one this many tries find plenty.
MOST_TRIES = 1000
_LOOKED_AT = 50


@dataclass(frozen=True)
class Built:
    form: Operation
    key: str
    distractors: tuple[str, ...]
    # Those that the key was worked out from.
    facts: tuple[Fact, ...]


def build_forms(table: FactTable, chance: Random) -> Iterator[Built]:
    """The kinds take turns. No fact is asked for twice in one kind, nor both ways round."""
    builder = _Builder(table, chance)
    kinds: list[Callable[[Fact], Built | None]] = [
        builder.one_hop,
        builder.superlative,
        builder.two_hops,
        builder.count,
        builder.reverse,
        builder.comparison,
    ]
    facts = chance.sample(table.facts, min(len(table.facts), MOST_TRIES))
    asked: set[object] = set()

    def of_kind(build: Callable[[Fact], Built | None]) -> Iterator[Built]:
        for built in filter(None, map(build, chance.sample(facts, len(facts)))):
            is_one_hop = len(built.facts) == 1
            mark = (
                built.facts if is_one_hop else (build.__name__, built.key, built.facts[0].relation)
            )
            if mark not in asked:
                asked.add(mark)
                yield built

    supplies = list(map(of_kind, kinds))
    while supplies:
        for supply in list(supplies):
            if built := next(supply, None):
                yield built
            else:
                supplies.remove(supply)


@dataclass(frozen=True)
class _Builder:
    table: FactTable
    chance: Random

    def one_hop(self, fact: Fact) -> Built | None:
        form = _value_of(fact.relation, Entity(fact.subject))
        return self._built(form, self._values(fact.relation), [fact])

    def reverse(self, fact: Fact) -> Built | None:
        """Several things may have the value, so long as only one of them is an option."""
        form = self._whichever(fact)
        right = self.table.execute(form)
        wrong = self._wrong(right, self._subjects(fact), fact.subject)
        return Built(form, fact.subject, wrong, (fact,)) if len(wrong) >= FEWEST_WRONG else None

    def two_hops(self, fact: Fact) -> Built | None:
        """On from the value, if the table has facts about it, or else back through the subject."""
        relations = self.chance.sample(list(self.table.values), len(self.table.values))
        onward = [then for name in relations for then in self.table.about(fact.value, name)]
        first = _value_of(fact.relation, Entity(fact.subject))
        if not onward:
            others = (name for name in relations if name != fact.relation)
            onward = [then for name in others for then in self.table.about(fact.subject, name)]
            first = self._whichever(fact)
        if not onward or len(self.table.execute(first)) != 1:
            return None
        then = onward[0]
        return self._built(
            _value_of(then.relation, first), self._values(then.relation), [fact, then]
        )

    def superlative(self, fact: Fact) -> Built | None:
        among = self._comparable(fact)
        which = self.chance.choice(("ARGMAX", "ARGMIN"))
        form = apply(which, _one_of(among), Relation(fact.relation))
        return self._built(form, among, self._facts(among, fact.relation))

    def comparison(self, fact: Fact) -> Built | None:
        """Against the runner-up's own value, which no other of the four passes."""
        among = self._comparable(fact)
        how = self.chance.choice(("gt", "lt"))
        facts = self._facts(among, fact.relation)
        for limit in facts:
            beyond = apply(how, Relation(fact.relation), Entity(limit.value))
            if built := self._built(apply("AND", _one_of(among), beyond), among, facts):
                return built
        return None

    def count(self, fact: Fact) -> Built | None:
        fellows = (name for name in self._subjects(fact) if name != fact.subject)
        among = [fact.subject, *islice(fellows, COUNTED - 1)]
        self.chance.shuffle(among)
        having = apply("JOIN", Relation(fact.relation), Entity(fact.value))
        form = apply("COUNT", apply("AND", _one_of(among), having))
        (key,) = self.table.execute(form)
        if len(among) <= WRONG or key == "1":
            return None
        numbers = map(str, self.chance.sample(range(1, len(among) + 1), len(among)))
        return self._built(form, numbers, self._facts(among, fact.relation))

    def _built(self, form: Operation, rivals: Iterable[str], facts: list[Fact]) -> Built | None:
        right = self.table.execute(form)
        if len(right) != 1:
            return None
        (key,) = right
        wrong = self._wrong(right, rivals, key)
        return Built(form, key, wrong, tuple(facts)) if len(wrong) >= FEWEST_WRONG else None

    def _wrong(self, right: set[str], rivals: Iterable[str], key: str) -> tuple[str, ...]:
        wrong: list[str] = []
        for rival in rivals:
            fits = rival not in right and max(len(rival), len(key)) <= LONGEST_OPTION
            if fits and not any(_overlap(rival, other) for other in (key, *wrong)):
                wrong.append(rival)
            if len(wrong) == WRONG:
                break
        return tuple(wrong)

    def _whichever(self, fact: Fact) -> Operation:
        having = apply("JOIN", Relation(fact.relation), Entity(fact.value))
        return apply("AND", Category(fact.kind), having) if fact.kind else having

    def _subjects(self, fact: Fact) -> list[str]:
        """Some of its kind for which the table gives this relation: an empty cell shows nothing."""
        names = list(self.table.values[fact.relation])
        some = self.chance.sample(names, min(len(names), _LOOKED_AT))
        return [name for name in some if self.table.kinds[name] == fact.kind]

    def _values(self, relation: str) -> list[str]:
        rows = list(self.table.values[relation].values())
        return [facts[0].value for facts in self.chance.sample(rows, min(len(rows), _LOOKED_AT))]

    def _comparable(self, fact: Fact) -> list[str]:
        if not (size := self.table.size(fact.subject, fact.relation)):
            return []
        sizes = ((name, self.table.size(name, fact.relation)) for name in self._subjects(fact))
        return [name for name, other in sizes if other and other[1] == size[1]][: WRONG + 1]

    def _facts(self, subjects: Iterable[str], relation: str) -> list[Fact]:
        return [fact for name in subjects for fact in self.table.about(name, relation)]


def _value_of(relation: str, things: Form) -> Operation:
    return apply("JOIN", Relation(relation, is_forward=True), things)


def _one_of(names: Iterable[str]) -> Operation:
    return apply("ONE_OF", *map(Entity, names))


def _overlap(one: str, other: str) -> bool:
    """What is in South America is in America too."""
    return same_option(one, other) or holds(one, other) or holds(other, one)
