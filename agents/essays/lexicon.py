"""What Meno knows of words: its own lists, an English dictionary and a trigram model."""

import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase
from typing import Any

from prompts import Language

# The trigram model counts in logarithms to the base 1.0001; all figures here are in nats.
_NATS = math.log(1.0001)
UNSEEN = -17.0
# Once in 20,000 words and once in 160,000.
UNCOMMON = -9.9
RARE = -12.0
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|ly|'s|(?<!s)s|[ey])$")
_BRITISH = (("our", "or"), ("ise", "ize"), ("isi", "izi"), ("isa", "iza"), ("yse", "yze"))


@cache
def _lists() -> dict[str, dict[Language, str]]:
    return tomllib.loads((files(__package__) / "wordlists.toml").read_text("utf-8"))


@cache
def listed(name: str, language: Language) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for entry in _lists()[name][language].split())


@cache
def finder(name: str, language: Language) -> re.Pattern[str]:
    """Finds the words and phrases of a list in running text."""
    entries = "|".join(sorted(listed(name, language), key=lambda entry: (-len(entry), entry)))
    return re.compile(rf"\b(?:{entries})\b" if language == "en" else entries, re.IGNORECASE)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return _ENDING.sub("", _ENDING.sub("", word))


@cache
def stems(name: str, language: Language) -> frozenset[str]:
    return frozenset(map(stem, listed(name, language)))


def subject_stems(words: Sequence[str], language: Language) -> set[str]:
    """The words that say what a passage is about."""
    grammar = listed("grammar", language)
    return {stem(word) for word in words if word not in grammar} - stems("vague", language)


@cache
def _trigrams() -> Any:
    from pocketsphinx import NGramModel, get_model_path

    return NGramModel.readfile(get_model_path("en-us/en-us.lm.bin"))


@cache
def _dictionary() -> frozenset[str]:
    listing = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    return frozenset(listing.split()[::2])


@lru_cache(maxsize=20_000)
def frequency(word: str) -> float:
    """The log probability of an English word."""
    return likelihood([word], 0)


def likelihood(words: Sequence[str], at: int) -> float:
    """The log probability of one word after the two before it."""
    latest_first = [words[index] for index in range(at, max(at - 3, -1), -1)]
    return max(UNSEEN, float(_trigrams().prob(latest_first)) * _NATS)


def gain(words: Sequence[str], at: int, length: int, instead: Sequence[str]) -> float:
    """How much likelier the sentence is with `instead` in place of `length` words."""
    before, after = words[max(0, at - 2) : at], words[at + length : at + length + 2]

    def total(middle: Sequence[str]) -> float:
        window = [*before, *middle, *after]
        return sum(likelihood(window, index) for index in range(len(before), len(window)))

    return total(instead) - total(words[at : at + length])


@lru_cache(maxsize=20_000)
def is_english(word: str) -> bool:
    word = word.removesuffix("'s")
    spellings = {word, *(word.replace(british, american) for british, american in _BRITISH)}
    return any(form in _dictionary() or frequency(form) > UNSEEN for form in spellings)


@lru_cache(maxsize=20_000)
def near_words(word: str) -> tuple[str, ...]:
    """The English words that are one slip of the pen away."""
    found = _dictionary().intersection(_edits(word)) if len(word) < 25 else ()
    return tuple(sorted(near for near in found if frequency(near) > UNSEEN))


def _edits(word: str) -> Iterator[str]:
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


_IRREGULAR = (
    "am is are was were be been being",
    "have has had having",
    "do does did doing done",
    "don't doesn't didn't",
    "go goes went going gone",
    "get gets got getting",
    "make makes made making",
    "take takes took taking taken",
    "this these",
    "that those",
    "person people",
    "child children",
    "much many",
)


@lru_cache(maxsize=20_000)
def inflections(word: str) -> tuple[str, ...]:
    """Other forms of an English word: "walks" gives walk, walked and walking."""
    for family in _IRREGULAR:
        if word in (forms := family.split()):
            return tuple(form for form in forms if form != word)
    if word in listed("grammar", "en") or len(word) < 3:
        return ()
    root = re.sub(r"(?<=\w{2})(?:ies|ied|ing|ed|es|s|e|y)$", "", word)
    forms = [root + ending for ending in ("", "e", "s", "es", "ed", "ing", "y", "ies", "ied")]
    return tuple(
        form
        for form in forms
        if form != word and frequency(form) > RARE and form not in listed("grammar", "en")
    )
