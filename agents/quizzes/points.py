"""What is worth asking: a span of a statement, which will be the key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from agents.quizzes.question import BLANK
from agents.quizzes.statements import Statement

_ARTICLE_AT_END = re.compile(r"\b([Aa])n? $")


class Kind(StrEnum):
    # The word for what the statement defines, and the definition of that word.
    TERM = auto()
    MEANING = auto()
    # One of a few words that exclude each other, such as "increases".
    CONTRAST = auto()
    QUANTITY = auto()
    YEAR = auto()
    PERSON = auto()
    PLACE = auto()
    # A word of the subject in a statement that does not define it.
    KEYWORD = auto()


@dataclass(frozen=True)
class Point:
    statement: Statement
    start: int
    end: int
    kind: Kind
    # What the point teaches. A quiz asks about each thing once.
    about: str = ""
    # The options that go with a contrast.
    rivals: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        is_named = self.kind in (Kind.TERM, Kind.KEYWORD)
        return self.about if is_named else self.statement.text[self.start : self.end]

    @property
    def blanked(self) -> str:
        """An "an" before the blank would rule out half the options."""
        before, after = self.statement.text[: self.start], self.statement.text[self.end :]
        return _ARTICLE_AT_END.sub(r"\1(n) ", before) + BLANK + after


def contrasts(statement: Statement, table: str, unless: re.Pattern[str]) -> Iterator[Point]:
    """The last word of each pair in the table. `unless` sees a null character in its place."""
    text = statement.text
    for line in table.strip().splitlines():
        pair, neither = (side.strip().split(", ") for side in line.split("|"))
        found = list(re.finditer(rf"(?<![a-z])(?:{'|'.join(pair)})(?![a-z-])", text))
        if found and not unless.search(f"{text[: found[-1].start()]}\0{text[found[-1].end() :]}"):
            rivals = tuple(word for word in (*pair, *neither) if word != found[-1][0])
            yield Point(statement, *found[-1].span(), Kind.CONTRAST, rivals=rivals)
