"""LaTeX as Unicode text, which every client can show. Brackets keep what the layout meant."""

import re
from collections import deque

from bot.channels.markup.symbols import (
    ACCENTS,
    NUMBER_SETS,
    OPERATORS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    SYMBOLS,
)

MAX_DEPTH = 30

_TOKEN = re.compile(r"\\[A-Za-z]+|\\\\(?:\[\d+\w\w\])?|\\.|\s+|.", re.DOTALL)
_ONE_TERM = re.compile(
    rf"[√∛]?(?:\d+(?:[.,]\d+)*|[d∂Δ]?[^\W\d]|[\u4e00-\u9fff]+|[A-Z]+|[a-z]{{4,}}|\([^()]*\))"
    rf"[{re.escape(''.join([*SUPERSCRIPTS.values(), *SUBSCRIPTS.values()]))}!]*"
)
_FRACTIONS = {"frac", "dfrac", "tfrac", "cfrac"}
_WORDS = set("text textrm textbf textit mbox".split())
# Shown as their argument alone.
_WRAPPERS = set(
    "boxed fbox mathrm mathbf mathit mathsf mathcal boldsymbol bm operatorname underline "
    "underbrace overbrace".split()
)
_LAYOUT = set(
    "left right middle big Big bigg Bigg bigl bigr Bigl Bigr displaystyle textstyle limits "
    "nonumber hline rm bf !".split()
)
_SPACES = {",", ";", ":", " ", "\n", "quad", "qquad"}
_TAKE_ARGUMENTS = {*_FRACTIONS, *_WORDS, *_WRAPPERS, *ACCENTS, "sqrt", "binom", "mathbb", "ce"}


class _Loose(str):
    """A fraction or a root, which needs brackets if a neighbour could be read into it."""


class _TooDeep(Exception):
    pass


def is_command(name: str) -> bool:
    return name in SYMBOLS or name in OPERATORS or name in _TAKE_ARGUMENTS


def readable(latex: str) -> str:
    try:
        text = _Reader(latex).group(closer=None)
    except _TooDeep:
        return latex
    lines = re.sub(r"(?<![ ,])[ ,]*, ", ", ", text).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


class _Reader:
    def __init__(self, latex: str) -> None:
        self._tokens = deque[str](_TOKEN.findall(latex))
        self._depth = 0
        self._environment_name = ""

    def group(self, closer: str | None) -> str:
        pieces = []
        while self._tokens and self._tokens[0] != closer:
            if piece := self._piece():
                pieces.append(piece)
        self._skip(closer)
        return _joined(pieces)

    def _piece(self) -> str:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise _TooDeep
        piece = self._read(self._tokens.popleft())
        self._depth -= 1
        return piece

    def _read(self, token: str) -> str:
        if token.startswith("\\\\"):
            return "; " if self._environment_name.endswith("matrix") else "\n"
        if token.startswith("\\") and token != "\\":
            return self._command(token[1:])
        match token:
            case "{":
                return self.group("}")
            case "^":
                return _script(self._argument(), SUPERSCRIPTS, token)
            case "_":
                return _script(self._argument(), SUBSCRIPTS, token)
            case "&" if self._environment_name == "cases":
                return ", "
        return " " if token.isspace() or token in "&~" else token

    def _command(self, name: str) -> str:
        if name in SYMBOLS:
            # LaTeX needs the space in "\pi r", and a reader does not.
            is_prefix = SYMBOLS[name].isalpha() or SYMBOLS[name] in "∠△⊙"
            if is_prefix and self._peek().isspace() and self._peek(1).isalpha():
                self._tokens.popleft()
            return SYMBOLS[name]
        if name in OPERATORS:
            return f" {OPERATORS[name]} "
        if name in _FRACTIONS:
            return _fraction(self._argument(), self._argument())
        if name in _WORDS:
            return self._argument(strip=False)
        if name in _WRAPPERS:
            return self._argument()
        if name in ACCENTS:
            # Marking the marks of an inner accent too would double the text at each level.
            return re.sub(r"\w", rf"\g<0>{ACCENTS[name]}", self._argument())
        if name in _LAYOUT:
            return " " if name in ("left", "right") and self._skip(".") else ""
        return " " if name in _SPACES else self._rare_command(name)

    def _rare_command(self, name: str) -> str:
        match name:
            case "sqrt":
                index = self.group("]") if self._skip("[") else ""
                sign = "∛" if index == "3" else f"{_script(index, SUPERSCRIPTS, '')}√"
                return _Loose(sign + _bracketed(self._argument()))
            case "begin" | "end":
                return self._environment(self._argument(), opens=name == "begin")
            case "binom" | "dbinom":
                return f"C({self._argument()}, {self._argument()})"
            case "mathbb":
                return self._argument().translate(NUMBER_SETS)
            case "pmod":
                return f" (mod {self._argument()})"
            case "xrightarrow":
                return f" —{self._argument()}→ "
            case "ce":
                return _chemistry(self._argument())
            case "not":
                return f" {self._argument()}\u0338 "
            case "color" | "textcolor" | "hspace" | "phantom" | "label":
                # A space, or digits on either side would make a number that no guard has seen.
                self._argument()
                return " "
        if not name.isalpha():
            return name
        # Functions such as \sin, and commands that are not known, are shown by name.
        return _Name(name if self._peek() in "^_([" else f"{name} ")

    def _environment(self, name: str, *, opens: bool) -> str:
        if opens and name in ("array", "tabular"):
            self._argument()
        self._environment_name = name if opens else ""
        if not name.endswith("matrix"):
            return "\n"
        return "|" if name == "vmatrix" else "[" if opens else "]"

    def _argument(self, *, strip: bool = True) -> str:
        if self._peek().isspace():
            self._tokens.popleft()
        text = self._piece() if self._peek() not in "}" else ""
        return text.strip() if strip else text

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[ahead] if len(self._tokens) > ahead else ""

    def _skip(self, token: str | None) -> bool:
        return self._peek() == token and bool(self._tokens.popleft())


class _Name(str):
    """A function's name, which must not run into the letter before it."""


def _joined(pieces: list[str]) -> str:
    shown = [place for place, piece in enumerate(pieces) if not piece.isspace()]
    for rank, place in enumerate(shown):
        piece = pieces[place]
        before = pieces[shown[rank - 1]].rstrip()[-1] if rank else " "
        after = pieces[shown[rank + 1]] if rank + 1 < len(shown) else " "
        if isinstance(piece, _Name) and before.isalnum():
            pieces[place] = f" {piece}"
        elif isinstance(piece, _Loose):
            pieces[place] = _set_apart(piece, before, after)
    return "".join(pieces)


def _set_apart(piece: str, before: str, after: str) -> str:
    is_fraction = "/" in piece
    if is_fraction and before.isdecimal() and piece.replace("/", "").isdecimal():
        return f" {piece}"
    runs_on = after[0] in "(^!⁻√" or (after[0].isalnum() and after[0] < "\u2e80")
    if runs_on or (is_fraction and (before.isalnum() or before in "÷/")):
        return f"({piece})"
    return piece


def _fraction(top: str, bottom: str) -> str:
    is_product = re.fullmatch(r"-?[\w.√]+", top)
    return _Loose(f"{top if is_product else _bracketed(top)}/{_bracketed(bottom)}")


def _bracketed(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _script(text: str, small: dict[str, str], mark: str) -> str:
    letters = text.replace(" ", "")
    if all(letter in small for letter in letters):
        return "".join(small[letter] for letter in letters)
    return mark + (text if len(text) == 1 else f"({' '.join(text.split())})")


def _chemistry(formula: str) -> str:
    formula = formula.replace("<=>", "⇌").replace("->", "→")
    return re.sub(r"(?<=[A-Za-z)])\d+", lambda count: _script(count[0], SUBSCRIPTS, ""), formula)
