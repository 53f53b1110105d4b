"""When two options say the same, and when a text holds one."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from agents.maths.expressions import Expression, same
from agents.maths.keys import joined, part_of
from agents.maths.reading import read
from agents.maths.units import unit_named
from agents.tools.terms import stem

# Words and the signs that change a meaning. A hyphen between letters is none of them.
_TOKEN = re.compile(
    r"[\u3400-\u9fff]|\d+(?:\.\d+)?|[^\W\d_\u3400-\u9fff]+|[+*/^=<>≤≥≠%√²³]|(?<![a-z]{2})[-−]"
)
# Not pH or mRNA.
_LOWER_START = re.compile(r"^[a-z](?![A-Z])")
_POSSESSIVE = re.compile(r"['’]s\b")
_NO_MEANING = frozenset("a an the about approximately 约 的".split())
# The stems of units' names, with their symbols.
_SYMBOLS = dict(
    pair.split(":")
    for pair in """
        celsius:c fahrenheit:f degre: per:/ second:s hour:h newton:n joul:j watt:w volt:v hertz:hz
        kelvin:k amper:a amp:a pascal:pa ohm:ω
    """.split()
)
_BEFORE_THE_ERA = {("bc",), ("bce",), ("公", "元", "前"), ("前",)}
_IN_THE_ERA = {("ad",), ("ce",), ("公", "元")}
_DIGIT = re.compile(r"\d")
_LONGEST_AMOUNT = 40
_HAN_UNITS = {"摄氏度": "c", "度": "", "每秒": "/s", "/秒": "/s", "年": ""}


class _Amount(NamedTuple):
    expression: Expression
    # Its size in the unit that others of its kind are converted to.
    scale: Fraction
    words: tuple[str, ...]


@lru_cache(maxsize=4096)
def wording(text: str) -> tuple[str, ...]:
    """What is left when case, articles, endings and punctuation are taken away."""
    plain = _POSSESSIVE.sub("", unicodedata.normalize("NFKC", text).casefold())
    tokens = _TOKEN.findall(plain)
    kept = [token for token in tokens if token not in _NO_MEANING] or tokens
    return tuple(stem(token).replace("metr", "meter") for token in kept) or (plain.strip(),)


def in_one_case(options: Sequence[str]) -> tuple[str, ...]:
    """A lone capital would mark an option out, and only a reader knows which words are names."""
    if not any(option[0].isupper() for option in options):
        return tuple(options)
    return tuple(_LOWER_START.sub(lambda start: start[0].upper(), each) for each in options)


def holds(text: str, option: str) -> bool:
    """Whether the option's words stand in the text, together and in order."""
    return f" {' '.join(wording(option))} " in f" {' '.join(wording(text))} "


def same_option(one: str, other: str) -> bool:
    """True of "the Sun" and "suns" too. It errs toward yes, which only costs a distractor."""
    return wording(one) == wording(other) or same_amount(one, other)


def same_amount(one: str, other: str) -> bool:
    """True of "0.5" and "one half", of "150 cm" and "1.5 m", and of "5" and "5 N"."""
    ours, theirs = _amount(one), _amount(other)
    if not ours or not theirs:
        return False
    if ours.words == theirs.words and ours.expression.value is not None:
        return same(_size(ours), _size(theirs))
    words = {ours.words, theirs.words}
    is_comparable = len(words - {()}) <= 1 and not words & _BEFORE_THE_ERA
    return is_comparable and ours.expression.equals(theirs.expression)


def same_measure(one: str, other: str) -> bool:
    """Whether both are amounts, and of one kind of thing."""
    ours, theirs = _amount(one), _amount(other)
    return ours is not None and theirs is not None and ours.words == theirs.words


def size_of(text: str) -> tuple[Fraction, tuple[str, ...]] | None:
    """A plain amount as a number that can be compared, with what it measures."""
    amount = _amount(text) if len(text) <= _LONGEST_AMOUNT and _DIGIT.search(text) else None
    if not amount or (size := _size(amount)) is None:
        return None
    # 1914-07-28 is no subtraction.
    if not (amount.expression.is_plain or "10^" in amount.expression.text):
        return None
    if amount.words in _BEFORE_THE_ERA:
        return -size, ()
    return size, () if amount.words in _IN_THE_ERA else amount.words


def is_amount(text: str) -> bool:
    return _amount(text) is not None


def _size(amount: _Amount) -> Fraction | None:
    value = amount.expression.value
    return None if value is None else value * amount.scale


@lru_cache(maxsize=1024)
def _amount(text: str) -> _Amount | None:
    sentences = read(text, frozenset("xyn"))
    parts = joined([part_of(chain) for sentence in sentences for chain in sentence.chains])
    if len(sentences) != 1 or len(parts) != 1:
        return None
    expression, plain = parts[0].expression, sentences[0].text
    before, after = plain[: expression.start], plain[expression.end :].strip()
    words = [word for word in _TOKEN.findall(before.casefold()) if word not in _NO_MEANING]
    for written, meant in _HAN_UNITS.items():
        after = after.replace(written, f" {meant}")
    rest = [stem(token) for token in _TOKEN.findall(after.casefold())]
    first = re.split(r"[ /]", after.strip(), maxsplit=1)[0]
    unit = unit_named(expression.unit) if unit_named(first) else None
    if unit:
        rest[: len(_TOKEN.findall(first.casefold()))] = [unit.measures]
    words += filter(None, (_SYMBOLS.get(word, word) for word in rest))
    return _Amount(expression, unit.size if unit else Fraction(1), tuple(words))
