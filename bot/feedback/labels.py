"""The short names by which a teacher points at a query (Q12), a correction (C3) or a pair (P7)."""

import re


def labelled(letter: str, text: str) -> tuple[int, str] | None:
    """The number that `text` starts by naming under that letter, and the rest of it."""
    match = re.match(rf"{letter}([0-9]{{1,12}})(?![A-Za-z0-9])", text, re.IGNORECASE)
    return (int(match[1]), text[match.end() :].lstrip(" :：,，").strip()) if match else None
