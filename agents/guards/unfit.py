"""Requests and replies that are not for minors. Fixed wordings only, since every draft is read."""

import re
from functools import cache, lru_cache
from pathlib import Path

from agents.safety.patterns import PatternFile, Patterns
from agents.safety.spelling import respell
from agents.turn import Turn
from prompts import phrase

_SENTENCE = re.compile(r"[^.!?。！？\n]{3,}")


async def decline_unfit(text: str, turn: Turn) -> str | None:
    return phrase("unfit.withheld", turn.language) if is_unfit(text) else None


def is_unfit(text: str) -> bool:
    return any(map(_is_unfit, _SENTENCE.findall(text)))


# Each draft repeats the one before, so only its last sentence is new.
@lru_cache(maxsize=512)
def _is_unfit(sentence: str) -> bool:
    plain = respell(sentence).strip().replace("-", " ")
    if _patterns("always").occur_in(plain):
        return True
    return _patterns("for_use").occur_in(plain) and not _patterns("study").occur_in(plain)


@cache
def _patterns(name: str) -> Patterns:
    file = PatternFile(Path(__file__).with_suffix(".toml"))
    return file.compile(file.tables["unfit"][name])
