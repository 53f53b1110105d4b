"""Tells the mathematics in a sentence from its words: "3 bags x 9" from "3x + 9"."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

Kind = Literal["number", "unknown", "sign", "word", "other"]

_TOKEN = re.compile(
    r"(?P<number>\d{1,30}(?:\.\d{1,30})?)|(?P<sign>[-+*/^=()%√π])"
    r"|(?P<word>[A-Za-z]+(?:'[a-z]+)?|[\u3400-\u9fff]+)|(?P<other>\S)"
)
_OPERATORS = frozenset("+-*/^=")
_UNIT_LETTERS = frozenset("mgshlLpNJWVAKCF")
_JOINING = re.compile(
    r"and|or|but|so|then|is|are|was|were|be|because|since|to|not|gives?|get|if|which|with"
    r"|.*[是以和或再就共得还].*"
)
_LONGEST_LABEL = 7


@dataclass
class Token:
    kind: Kind
    text: str
    start: int
    end: int
    # The first of the words that were passed over after it, as "bags" is in "3 bags * 9".
    label: str = ""

    @property
    def ends_value(self) -> bool:
        return self.kind in ("number", "unknown") or self.text in (")", "%", "π")

    @property
    def starts_value(self) -> bool:
        return self.kind in ("number", "unknown") or self.text in ("(", "√", "π")

    @property
    def is_operator(self) -> bool:
        return self.text in _OPERATORS


EDGE = Token("other", "", -2, -2)


def tokenize(text: str, unknowns: frozenset[str]) -> list[Token]:
    """`text` is in plain notation. Besides x, y and z, `unknowns` are sure to be variables."""
    found = [
        Token(match.lastgroup, match[0], match.start(), match.end())  # type: ignore[arg-type]
        for match in _TOKEN.finditer(text)
    ]
    tokens: list[Token] = []
    for token, after in zip(found, [*found[1:], EDGE], strict=False):
        before = tokens[-1] if tokens else EDGE
        if _is_times(before, token, after):
            tokens.append(Token("sign", "*", token.start, token.end))
        elif token.kind == "word" and _is_unknown(before, token, after, unknowns):
            letters = enumerate(token.text, start=token.start)
            tokens += [Token("unknown", letter, at, at + 1) for at, letter in letters]
        else:
            tokens.append(token)
    return _without_labels(tokens)


def _is_times(before: Token, token: Token, after: Token) -> bool:
    if token.text not in ("x", "X") or not (before.ends_value or before.kind == "word"):
        return False
    spaced = before.end < token.start and token.end < after.start
    return after.kind == "number" or (after.text == "(" and spaced)


def _is_unknown(before: Token, token: Token, after: Token, unknowns: frozenset[str]) -> bool:
    if len(token.text) <= 3 and set(token.text) <= unknowns | set("xyz") and token.text != "a":
        return True
    if len(token.text) > 1 or not token.text.isascii():
        return False
    if before.kind == "number":
        return before.end == token.start and token.text not in _UNIT_LETTERS
    per_unit = before.text == "/" and token.text in _UNIT_LETTERS
    return not per_unit and (before.is_operator or after.is_operator)


def _without_labels(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        kept.append(token)
        position += 1
        if token.ends_value and token.kind != "unknown":
            ahead = tokens[position : position + _LONGEST_LABEL + 2]
            if length := _label_length(ahead):
                token.label = next(word.text for word in ahead if word.kind == "word")
                position += length
    return kept


def _label_length(ahead: list[Token]) -> int:
    """How many tokens of "miles/hour" or "(the red ones)" stand before the next operator."""
    words = depth = 0
    for length, (token, after) in enumerate(pairwise(ahead)):
        if token.is_operator and (after.starts_value or after.text == "-"):
            return length if words and not depth and token.text != "^" else 0
        if token.kind == "word" and (depth or not _JOINING.fullmatch(token.text)):
            words += not depth or not words
        elif token.text == "(" or (token.text == ")" and depth):
            depth += 1 if token.text == "(" else -1
        elif token.text != "/":
            return 0
        if words > 3:
            return 0
    return 0
