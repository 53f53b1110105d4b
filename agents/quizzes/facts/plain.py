"""A form in words, by rule. It is stiff, but it says exactly what the form does."""

import re
from dataclasses import dataclass, replace

from agents.quizzes.facts.forms import COMPARISONS, Category, Entity, Form, Operation, Relation
from agents.quizzes.question import BLANK
from prompts import Language, phrase
from prompts.markup import unescape

_A_TIME = re.compile(r"\b(?:year|date|born|died|founded)\b|年份|年代|日期|时间", re.IGNORECASE)
_A_COUNT = re.compile(r"(?<![sui])s$|^人口$|数$")
_PREPOSITION = "(?:in|by|of|to|on|at|for|from|with|after|as)"
# Such as "wrote" and "located in": no "the ... of" will do for these.
_A_VERB = re.compile(
    r"^(?:is|was|has|wrote|eats|orbits|borders|contains|produces|\w{3,}[^e]ed)$|^(?:is|was) "
    rf"| {_PREPOSITION}$|^(?:位于|属于|生于|写了|发明|发现|流入)"
)
_NEEDS_IS = re.compile(rf"(?!(?:is|was|has) |\w+s ).* {_PREPOSITION}$")
_DONE = re.compile(r"(?:born|written|built|named|founded|painted|invented|discovered) ")
_SINGULAR = re.compile(r"^(?:has|is|was)\b|(?<= as )its\b")


@dataclass(frozen=True)
class _Things:
    """What a form stands for: named outright, or a kind with conditions."""

    name: str = ""
    kind: str = ""
    among: str = ""
    conditions: tuple[str, ...] = ()

    def __and__(self, other: "_Things") -> "_Things":
        return _Things(
            self.name or other.name,
            self.kind or other.kind,
            self.among or other.among,
            self.conditions + other.conditions,
        )


@dataclass(frozen=True)
class Plain:
    language: Language

    def question(self, form: Operation) -> str:
        match form.operator, form.parts:
            case "COUNT", (counted,):
                things = self._things(counted)
                conditions = tuple(_SINGULAR.sub(_in_the_plural, c) for c in things.conditions)
                words = self._asking("how_many", replace(things, conditions=conditions))
            case "JOIN", (Relation(name, is_forward=True), subject) if _A_VERB.search(name):
                said = {"subject": self.noun(subject), "verb": _as_verb(name), "blank": BLANK}
                words = self._say("verb_what", **said)
            case _:
                words = self._asking("which", self._things(form))
        return words[0].upper() + words[1:]

    def noun(self, form: Form) -> str:
        things = self._things(form)
        if not things.conditions:
            return things.name or things.among or things.kind
        return self._say("that", **self._values(things))

    def _asking(self, name: str, things: _Things) -> str:
        if name == "which" and not things.conditions:
            kind = things.kind if things.name else ""
            return self._say("what_is", kind=kind, name=things.name or things.among or things.kind)
        return self._say(name, **self._values(things))

    def _values(self, things: _Things) -> dict[str, object]:
        return vars(things) | {"conditions": self._say("all_of", conditions=things.conditions)}

    def _things(self, form: Form) -> _Things:
        if isinstance(form, Category):
            return _Things(kind=form.name)
        if isinstance(form, Entity | Relation):
            return _Things(name=form.name)
        match form.operator, form.parts:
            case "ONE_OF", members:
                return _Things(among=self._say("list", names=list(map(self.noun, members))))
            case "AND", (one, other):
                ours, theirs = self._things(one), self._things(other)
                if ours.name and theirs.name:
                    theirs = self._having("also", theirs.name)
                return ours & theirs
            case "COUNT", (counted,):
                return _Things(name=self._say("number_of", things=self.noun(counted)))
            case "JOIN", (Relation() as relation, other):
                return self._joined(relation, self.noun(other))
            case "TC", (things, _, time):
                return self._things(things) & self._having("during", self.noun(time))
            case operator, (Relation(name), value) if operator in COMPARISONS:
                return self._having(operator, self.noun(value), name)
        things, measure = form.parts
        name = self.noun(measure)
        sort = "_time" if _A_TIME.search(name) else "_count" if _A_COUNT.search(name) else ""
        return self._things(things) & self._having(form.operator.lower() + sort, "", name)

    def _joined(self, relation: Relation, other: str) -> _Things:
        is_verb = _A_VERB.search(relation.name) is not None
        name = _as_verb(relation.name) if is_verb else relation.name
        if not relation.is_forward:
            return self._having("verb" if is_verb else "has", other, name)
        key = "what_subject_verb" if is_verb else "of"
        return _Things(name=self._say(key, relation=name, value=other))

    def _having(self, key: str, value: str, relation: str = "") -> _Things:
        return _Things(conditions=(self._say(key, relation=relation, value=value),))

    def _say(self, key: str, /, **values: object) -> str:
        return unescape(phrase(f"forms.{key}", self.language, **values))


def _as_verb(relation: str) -> str:
    if not _NEEDS_IS.match(relation) or relation.startswith("died"):
        return relation
    return f"was {relation}" if _DONE.match(relation) else f"is {relation}"


def _in_the_plural(verb: re.Match[str]) -> str:
    return {"has": "have", "is": "are", "was": "were", "its": "their"}[verb[0]]
