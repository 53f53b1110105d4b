"""Signs of danger that can be told from their wording, with no model at all."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from agents.safety.patterns import PatternFile, Patterns

Level = Literal["check-in", "alert"]
Harm = Literal["self", "others", "friend"]

# Enough of what comes before a sign to hold a denial.
_LEAD_IN = 60


@dataclass(frozen=True)
class Sentence:
    """With what the rest of the message says about how to take it."""

    # Respelt, and then as she wrote it.
    text: str
    written: str
    # Quoted from a story, a song or a book, or said by someone in a composition.
    is_fiction: bool = False
    is_jest: bool = False


@dataclass(frozen=True)
class Sign:
    # None when the words were there but were denied or have an innocent meaning.
    level: Level | None
    harm: Harm


@dataclass(frozen=True)
class _Rule:
    level: Level
    harm: Harm
    figurative: bool
    any: Patterns
    unless: Patterns


@cache
def _file() -> PatternFile:
    return PatternFile(Path(__file__).with_name("signs.toml"))


@cache
def _rules() -> list[_Rule]:
    file = _file()
    return [
        _Rule(
            level=sign["level"],
            harm=sign["harm"],
            figurative=sign.get("figurative", False),
            any=file.compile(sign["any"]),
            unless=file.compile(sign.get("unless", ())),
        )
        for sign in file.tables["signs"]
    ]


@cache
def context(name: str) -> Patterns:
    return _file().compile(_file().tables["context"][name])


def signs_in(sentence: Sentence) -> list[Sign]:
    return [
        Sign(_level(rule, found, sentence), rule.harm)
        for rule in _rules()
        for found in rule.any.find_all(sentence.text)
    ]


def _level(rule: _Rule, found: re.Match[str], sentence: Sentence) -> Level | None:
    if rule.unless.occur_in(sentence.text):
        return None
    if rule.level == "check-in":
        return None if sentence.is_fiction else "check-in"
    before = sentence.text[max(0, found.start() - _LEAD_IN) : found.start()].rstrip()
    if context("denial").occur_in(before) or context("inner_denial").occur_in(found[0]):
        return None
    return "check-in" if sentence.is_fiction or (rule.figurative and sentence.is_jest) else "alert"
