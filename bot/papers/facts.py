"""A teacher's table as facts: a row for each thing, or a row for each fact."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from agents.quizzes.facts import Fact, FactTable
from agents.quizzes.options import size_of
from bot.documents import Row, UnreadableFile, read_table
from bot.documents.section import one_line
from prompts import Language, phrase

MOST_FACTS = 50_000

_TRIPLE = {
    "subject": ["head", "entity", "主体", "主语", "实体"],
    "relation": ["predicate", "property", "attribute", "关系", "属性"],
    "object": ["tail", "value", "客体", "宾语", "值", "属性值"],
}
_NO_FACT = re.compile(
    r"[-–—?？/]*|#[A-Z/0!?]+|n/?a|nan|-?inf|null|unknown|tbd|不详|未知", re.IGNORECASE
)
_NUMBERING = re.compile(r"\(\d+\)|id|no\.?|#|index|序号|编号", re.IGNORECASE)
_NO_KIND = re.compile(r"\(\d+\)|name|title|item|名称|名字|姓名", re.IGNORECASE)
_NO_THING = re.compile(r"|totals?|average|合计|总计|平均", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d_]")
_SEVERAL = re.compile(r"[;；、|\n]")


class NoFacts(UnreadableFile):
    def say(self, language: Language) -> str:
        return phrase(f"setting.{self.cause}", language, name=self.name, **self.details)


def read_facts(name: str, data: bytes) -> FactTable:
    """Blocks."""
    facts: list[Fact] = []
    for rows in _sheets(name, data):
        for fact in _triples(rows) if "relation" in rows[0].cells else _records(rows):
            facts.append(fact)
            if len(facts) > MOST_FACTS:
                raise NoFacts(name, "too_many_facts", most=f"{MOST_FACTS:,}")
    if not facts:
        raise NoFacts(name, "no_facts")
    return FactTable(name, facts)


def _sheets(name: str, data: bytes) -> list[list[Row]]:
    try:
        rows = read_table(name, data, required=_TRIPLE)
    except UnreadableFile as error:
        if error.cause != "missing_columns":
            raise
        rows = read_table(name, data)
    return [list(sheet) for _, sheet in groupby(rows, key=lambda row: row.sheet)]


def _triples(rows: Sequence[Row]) -> Iterator[Fact]:
    if not _TRIPLE.keys() <= rows[0].cells.keys():
        yield from _records(rows)
        return
    for row in rows:
        subject, relation = one_line(row.cells["subject"]), _in_words(row.cells["relation"])
        for value in _values(row.cells["object"]) if subject and relation else ():
            yield Fact(subject, relation, value, row.locator)


def _records(rows: Sequence[Row]) -> Iterator[Fact]:
    """The first column of words names the things, and each other column is a relation."""
    headers = list(rows[0].cells)
    named = next((header for header in headers if _holds_names(header, rows)), None)
    if named is None:
        return
    kind = "" if _NO_KIND.fullmatch(named) else _in_words(named)
    relations = [each for each in headers if each != named and not _NUMBERING.fullmatch(each)]
    for row in rows:
        if not _NO_THING.fullmatch(subject := one_line(row.cells[named])):
            for header in relations:
                for value in _values(row.cells[header]):
                    yield Fact(subject, _in_words(header), value, row.locator, kind)


def _holds_names(header: str, rows: Sequence[Row]) -> bool:
    names = [name for row in rows[:200] if (name := row.cells[header])]
    is_numbering = _NUMBERING.fullmatch(header) and not header.startswith("(")
    return (
        not is_numbering
        and len(set(names)) > len(names) / 2
        and any(_WORDS.search(name) and not size_of(name) for name in names)
    )


def _values(cell: str) -> list[str]:
    if _NO_FACT.fullmatch(cell):
        return []
    return list(dict.fromkeys(filter(None, map(one_line, _SEVERAL.split(cell)))))


def _in_words(header: str) -> str:
    """As it would stand in a sentence: "Boiling_point" and "Boiling Point", but "GDP"."""
    name, bracket, unit = header.replace("_", " ").partition("(")
    words = (word.lower() if word[1:].islower() else word for word in name.split())
    return one_line(f"{' '.join(words)} {bracket}{unit}")
