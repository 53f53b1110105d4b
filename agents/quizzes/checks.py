"""What code can find wrong with any question, whoever wrote it."""

import re
from enum import StrEnum, auto
from itertools import combinations
from unicodedata import normalize

from agents.guards.unfit import is_unfit
from agents.quizzes.options import holds, same_amount, same_option
from agents.quizzes.question import (
    FEWEST_OPTIONS,
    LONGEST_OPTION,
    LONGEST_STEM,
    MOST_OPTIONS,
    Question,
)
from agents.tools.terms import terms
from prompts import Language, phrase

# A key stands out when it is this many times as long as every other option, and a word longer.
STANDS_OUT = 1.5
_A_WORD = 6
# Of the words of two stems with one key, the share in common that makes them one question.
SAME_QUESTION = 0.5

# The options are shuffled, so none may speak of the others.
_ABOUT_THE_OTHERS = re.compile(
    r"(?i:\b(?:all|none|both|neither) of (?:the above|these|them)\b)|\b[A-F] (?:and|or) [A-F]$"
    r"|以上|上述|都不?(?:对|正确)$"
)
_SYMBOL = re.compile(r"[A-Za-z]{1,2}")


class Fault(StrEnum):
    NO_STEM = auto()
    TOO_LONG = auto()
    OPTION_COUNT = auto()
    NO_KEY = auto()
    SAME_OPTIONS = auto()
    ALIKE_OPTIONS = auto()
    UNFIT = auto()
    ABOUT_THE_OTHERS = auto()
    STEM_HOLDS_KEY = auto()
    KEY_STANDS_OUT = auto()
    KEY_NOT_IN_SOURCE = auto()

    @property
    def blocks(self) -> bool:
        """The others are advice, which a teacher may have her reasons to overrule."""
        return list(Fault).index(self) <= list(Fault).index(Fault.SAME_OPTIONS)

    def say(self, language: Language) -> str:
        limits = {"stem": LONGEST_STEM, "option": LONGEST_OPTION, "most": MOST_OPTIONS}
        return phrase(f"setting.{self.value}", language, **limits)


def faults(question: Question) -> list[Fault]:
    """Faults of form come alone, since the rest cannot be judged until they are mended."""
    options = question.options
    form = {
        Fault.NO_STEM: not question.stem.strip(),
        Fault.TOO_LONG: len(question.stem) > LONGEST_STEM
        or any(len(option) > LONGEST_OPTION for option in options),
        Fault.OPTION_COUNT: not FEWEST_OPTIONS <= len(options) <= MOST_OPTIONS
        or not all(map(str.strip, options)),
        Fault.NO_KEY: question.answer not in range(len(options)),
    }
    if any(form.values()):
        return [fault for fault, found in form.items() if found]
    key, passage = question.key, question.source.text
    pairs = list(combinations(options, 2))
    has_twins = any(_are_one(*pair) for pair in pairs)
    content = {
        Fault.SAME_OPTIONS: has_twins,
        # A question on grammar may well offer "go", "goes" and "going".
        Fault.ALIKE_OPTIONS: not has_twins and any(same_option(*pair) for pair in pairs),
        Fault.UNFIT: any(map(is_unfit, (question.stem, question.rationale, *options))),
        Fault.ABOUT_THE_OTHERS: any(map(speaks_of_the_others, options)),
        Fault.STEM_HOLDS_KEY: holds(question.stem, key)
        and not any(holds(question.stem, other) for other in question.distractors),
        Fault.KEY_STANDS_OUT: stands_out(key, question.distractors),
        Fault.KEY_NOT_IN_SOURCE: bool(passage)
        and not (holds(passage, key) or set(terms(key) or [key]) <= set(terms(passage))),
    }
    return [fault for fault, found in content.items() if found]


def speaks_of_the_others(option: str) -> bool:
    return _ABOUT_THE_OTHERS.search(option) is not None


def stands_out(key: str, distractors: tuple[str, ...]) -> bool:
    longest = max(map(len, distractors))
    return len(key) > max(STANDS_OUT * longest, longest + _A_WORD)


def repeats(question: Question, earlier: Question) -> bool:
    ours, theirs = set(terms(question.stem)), set(terms(earlier.stem))
    if question.stem == earlier.stem or not same_option(question.key, earlier.key):
        return question.stem == earlier.stem
    return len(ours & theirs) >= SAME_QUESTION * len(ours | theirs)


def _are_one(one: str, other: str) -> bool:
    """Tt and tt are two genotypes, and CO is not Co."""
    ours, theirs = (
        " ".join(normalize("NFKC", text).split()).rstrip(".。") for text in (one, other)
    )
    if _SYMBOL.fullmatch(ours) and _SYMBOL.fullmatch(theirs):
        return ours == theirs
    return ours.casefold() == theirs.casefold() or same_amount(one, other)
