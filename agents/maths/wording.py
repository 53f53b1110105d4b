"""Answers that are not numbers: words, a lettered choice, yes or no."""

import re

from agents.maths.keys import Key
from agents.maths.notation import plain
from agents.maths.problem import words_in

_CHOICE = re.compile(
    r"(?:\b(?:answer|option|choice|letter|choose|pick|is|it's|be|or|and)\b|[选是为或、,(]|答案|^)"
    r"[ :\"'(]{0,4}(?:([B-F])(?![A-Za-z\d'])"
    r"|([Aa-f])(?= ?(?:$|[.,!?。)\"'、或]|or\b|because\b|is\b)))",
    re.MULTILINE,
)
_YES_OR_NO = re.compile(
    r"(?:^|\banswer(?: is)?|\b(?:it's|is|think)|答案是?)[ :\"']{0,3}"
    r"(?:(?P<yes>yes|true|正确|对|是)|no|false|错误|不对|不是|错|否)的?"
    r"(?= ?(?:$|[.,!?。\"']|because))",
    re.IGNORECASE | re.MULTILINE,
)
# Singular and plural, as in mitochondrion and mitochondria, which a stemmer does not join.
_CLASSICAL_ENDINGS = (("on", "um", "a", "ae"), ("us", "i"), ("is", "es"))
_SHORTEST_STEM = 4
# A key that is a whole sentence is held by a text that has this share of its telling words.
_SHARE = 0.7


def choices_in(text: str) -> set[str]:
    found = _CHOICE.findall(re.sub(r"\b(?:Answer|Option|It's|Choose)", _lower, plain(text).strip()))
    return {"".join(letter).upper() for letter in found}


def yes_or_no(text: str, *, alone: bool = False) -> bool | None:
    reduced = plain(text).strip(" .。")
    found = _YES_OR_NO.fullmatch(reduced) if alone else _YES_OR_NO.search(reduced)
    return None if found is None else bool(found["yes"])


def holds_wording(text: str, key: Key) -> bool:
    reduced, words = plain(text).casefold(), words_in(text)
    for wording in key.wordings:
        letters = "".join(re.findall(r"[^\W_]", plain(wording).casefold()))
        forms = "|".join(r"[\W_]{0,3}".join(form) for form in _inflections(letters))
        if letters and re.search(rf"(?<![a-z\d])(?:{forms})(?![a-z\d])", reduced):
            return True
        own = words_in(wording)
        telling = own - key.problem.words or own
        numbers = set(re.findall(r"\d+", plain(wording)))
        enough = telling and len(telling & words) >= _SHARE * len(telling)
        if enough and numbers <= set(re.findall(r"\d+", reduced)):
            return True
    return False


def _inflections(letters: str) -> set[str]:
    return {letters} | {
        letters.removesuffix(ending) + other
        for endings in _CLASSICAL_ENDINGS
        for ending in endings
        if letters.endswith(ending) and len(letters) - len(ending) >= _SHORTEST_STEM
        for other in endings
    }


def _lower(match: re.Match[str]) -> str:
    return match[0].lower()
