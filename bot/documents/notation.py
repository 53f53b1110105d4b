"""Powers and equations on one line. Their letters alone would turn 10⁸ into 108, and ½ into 12."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

_DEEPEST = 40
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th"}
_ONE_TERM = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[^\W\d])|[-−–+]|\([^()]*\)|\[[^\[\]]*\]")
# Office Math and MathML both give an element's parts in a fixed order.
_SHAPES = {
    **dict.fromkeys(("f", "mfrac"), " {0}/{1} "),
    **dict.fromkeys(("sSup", "msup"), "{0}^{1} "),
    **dict.fromkeys(("sSub", "msub"), "{0}_{1} "),
    **dict.fromkeys(("sSubSup", "msubsup"), "{0}_{1}^{2} "),
    "rad": "{1}^(1/{0}) ",
    "mroot": "{0}^(1/{1}) ",
}
_SPACED = {"func", "eqArr", "m", "mr", "mtable", "mtr"}


def join_runs(runs: Iterable[tuple[str, bool]]) -> str:
    """Each run is some text, and whether it is raised above the line."""
    pieces = []
    for is_raised, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        text = "".join(text for text, _ in group)
        power = text.strip()
        if is_raised and any(map(str.isalnum, power)) and power not in _ORDINAL_ENDINGS:
            text = text.replace(power, f"^{_term(power)}")
        pieces.append(text)
    return "".join(pieces)


def equation_text(equation: Any) -> str:
    """Of an `oMath` element from Word or PowerPoint, or a web page's `math`."""
    return re.sub(r" (?=[ )]|$)|(?<=\() |^ ", "", " ".join(_written(equation, 0).split()))


def _written(element: Any, depth: int) -> str:
    kind = _kind(element)
    if depth > _DEEPEST or not len(element):
        return "".join(element.itertext())
    parts = [_written(part, depth + 1) for part in element if not _is_unseen(_kind(part))]
    if kind == "msqrt" or (kind == "rad" and not "".join(parts[:-1])):
        return f"√{_term(''.join(parts))} "
    if kind in _SHAPES and len(parts) == _SHAPES[kind].count("{"):
        return _SHAPES[kind].format(*map(_term, parts))
    if kind == "d":
        inside = _sign(element, "sepChr", "|").join(parts)
        return _sign(element, "begChr", "(") + inside + _sign(element, "endChr", ")")
    if kind == "nary":
        limits = (mark + _term(part) for mark, part in zip("_^", parts, strict=False) if part)
        return f"{_sign(element, 'chr', '∫')}{''.join(limits)} {''.join(parts[2:])}"
    return (" " if kind in _SPACED else "").join(parts)


def _kind(element: Any) -> str:
    return re.split("[}:]", str(element.tag))[-1]


def _is_unseen(kind: str) -> bool:
    """Formatting, a tracked deletion, or the same equation again in another notation."""
    return kind.endswith("Pr") or kind.startswith("annotation") or kind == "del"


def _sign(element: Any, name: str, usual: str) -> str:
    chosen = element.find(f"*/{{*}}{name}")
    return usual if chosen is None else "".join(chosen.attrib.values())


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
