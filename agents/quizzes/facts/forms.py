"""Logical forms, in the S-expressions of GrailQA and WebQSP.

(JOIN (R capital) France) is France's capital, and (JOIN capital Paris) is whatever has Paris for
its capital. ONE_OF is Meno's own: the things named after it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from model.errors import MenoError

LONGEST_FORM = 2000
DEEPEST = 12


@dataclass(frozen=True)
class Entity:
    """A thing or a value, by the name that a question calls it."""

    name: str


@dataclass(frozen=True)
class Category:
    name: str


@dataclass(frozen=True)
class Relation:
    name: str
    # Written (R name): from a thing to its value.
    is_forward: bool = False


@dataclass(frozen=True)
class Operation:
    operator: str
    parts: tuple["Form", ...]


Form = Entity | Category | Relation | Operation

COMPARISONS = ("lt", "le", "gt", "ge")
SUPERLATIVES = ("ARGMAX", "ARGMIN")
# For each part: a relation, or a set of things.
_SIGNATURES = {
    "JOIN": "rs",
    "AND": "ss",
    "COUNT": "s",
    "TC": "srs",
    **dict.fromkeys(SUPERLATIVES, "sr"),
    **dict.fromkeys(COMPARISONS, "rs"),
}
_TOKEN = re.compile(r'[()]|"[^"]*"[^\s()]*|[^\s()]+')
_SCHEMA_NAME = re.compile(r"[a-z_]{2,}(?:\.[a-z_0-9]+)+")
_Tree = str | list["_Tree"]


class BadForm(MenoError):
    pass


def apply(operator: str, *parts: Form) -> Operation:
    return Operation(operator, parts)


def parse(text: str, names: Mapping[str, str]) -> Operation:
    """`names` gives the entities' names by their ids."""
    if len(text) > LONGEST_FORM:
        raise BadForm(f"the logical form is longer than {LONGEST_FORM:,} characters")
    stack: list[list[_Tree]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token != ")":
            stack[-1].append(token)
        elif len(stack) > 1:
            stack[-2].append(stack.pop())
        else:
            raise BadForm("the logical form's brackets do not match")
        if len(stack) > DEEPEST:
            raise BadForm(f"the logical form is more than {DEEPEST} brackets deep")
    if len(stack) > 1:
        raise BadForm("the logical form's brackets do not match")
    form = _things(stack[0][0], names) if len(stack[0]) == 1 else None
    if not isinstance(form, Operation):
        raise BadForm("write the logical form as in (JOIN (R capital) France)")
    return form


def from_path(path: Sequence[str]) -> Operation:
    """From an entity, a relation, an entity and so on. The answer at its end may be absent."""
    if not 2 <= len(path) <= 2 * DEEPEST or not all(map(str.strip, path)):
        raise BadForm('write the path as in ["France", "capital", "Paris"]')
    first, *later = (Relation(_spaced(name), is_forward=True) for name in path[1::2])
    form = apply("JOIN", first, Entity(_spaced(path[0])))
    for relation in later:
        form = apply("JOIN", relation, form)
    return form


def written(form: Form) -> str:
    match form:
        case Relation(name, is_forward=True):
            return f"(R {name})"
        case Operation(operator, parts):
            return f"({operator} {' '.join(map(written, parts))})"
        case Entity(name):
            return f'"{name}"'
    return form.name


def structure(form: Form) -> str:
    """With e for every entity and r for every relation."""
    match form:
        case Relation(is_forward=is_forward):
            return "(R r)" if is_forward else "r"
        case Operation(operator, parts):
            return f"({operator} {' '.join(map(structure, parts))})"
    return "e" if isinstance(form, Entity) else "r"


def growth(form: Form) -> list[Operation]:
    """Its subgraphs, from the first hop to the whole. A list of names is no hop."""
    if not isinstance(form, Operation) or form.operator == "ONE_OF":
        return []
    inner = max(map(growth, form.parts), key=len)
    # Nor is saying what kind of thing a hop has reached.
    names_a_kind = form.operator == "AND" and not all(map(growth, form.parts))
    return [*(inner[:-1] if names_a_kind else inner), form]


def within(form: Form) -> Iterator[Form]:
    yield form
    if isinstance(form, Operation):
        for part in form.parts:
            yield from within(part)


def _things(tree: _Tree, names: Mapping[str, str]) -> Form:
    if isinstance(tree, str):
        if tree not in names and _SCHEMA_NAME.fullmatch(tree):
            return Category(_spaced(tree.rpartition(".")[2]))
        return Entity(names.get(tree) or _spaced(tree.partition("^^")[0].strip('"')))
    head, *parts = tree or [""]
    operator = str(head).lower() if str(head).lower() in COMPARISONS else str(head).upper()
    if operator == "ONE_OF" and parts:
        return apply(operator, *(_things(part, names) for part in parts))
    if operator == "AND" and len(parts) > 2:
        parts = [parts[0], ["AND", *parts[1:]]]
    if len(_SIGNATURES.get(operator, "")) != len(parts) or not parts:
        known = ", ".join(_SIGNATURES)
        raise BadForm(f"the logical form has an unknown operator, or too few parts. Use {known}")
    read = [
        _relation(part) if wanted == "r" else _things(part, names)
        for wanted, part in zip(_SIGNATURES[operator], parts, strict=True)
    ]
    # In (AND country ...) and (ARGMAX country area), a bare word is a kind of thing.
    first = parts[0]
    is_bare = isinstance(first, str) and first not in names and not first.startswith('"')
    if operator in ("AND", *SUPERLATIVES) and is_bare and isinstance(read[0], Entity):
        read[0] = Category(read[0].name)
    return apply(operator, *read)


def _relation(tree: _Tree) -> Relation:
    match tree:
        case str():
            return Relation(_spaced(tree.rpartition(".")[2].removesuffix("_s")))
        case ["R", inner]:
            return Relation(_relation(inner).name, is_forward=True)
        case ["JOIN", one, other]:
            return Relation(f"{_relation(one).name} {_relation(other).name}")
    raise BadForm("the logical form has a set of things where a relation belongs")


def _spaced(name: str) -> str:
    return " ".join(name.replace("_", " ").split())
