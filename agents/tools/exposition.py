"""The part of a passage that explains, as against the parts that set the reader a task.

Learning objectives and the options of an exercise have all the words of a question and none of
its answer, so they draw every search and every judge toward them.
"""

import re
from collections.abc import Sequence

from agents.text import split_sentences
from agents.tools.terms import estimate_tokens, units

LONGEST_HEADING = 16  # tokens
FEWEST_OPTIONS = 3
# The share of their words that two options of one exercise have in common.
ALIKE = 0.6

_ANNOUNCES_OBJECTIVES = re.compile(
    r"\blearning (?:objectives?|goals?|outcomes?)\W*$|\b(?:will|should) be able to\b[^.]{0,30}:\s*$"
    r"|(?:学习|教学)目标\W*$",
    re.IGNORECASE,
)
_ASKS_FOR_OBJECTIVES = re.compile(
    r"\b(?:objectives?|goals?|outcomes?|learn\w*|able to)\b|目标|学会|掌握", re.IGNORECASE
)
_OBJECTIVE = re.compile(
    r"[\W\d]*(?:(?:analy[sz]e|apply|calculate|classify|compare|contrast|define|demonstrate|derive"
    r"|describe|determine|discuss|distinguish|draw|evaluate|explain|express|identify|interpret"
    r"|list|name|outline|perform|predict|recogni[sz]e|relate|solve|state|summari[sz]e|understand"
    r"|use)\b|了解|理解|掌握|知道|认识|学会|[能会])",
    re.IGNORECASE,
)
_LETTERED = re.compile(r"\s*[(（]?[A-Ea-e][.)）．、]")
_ASKS = re.compile(r"(?:[?？]|_{3}\W*|[(（]\s*[)）]\W*)[\s\"”')]*$")
_NO_HEADING = re.compile(
    r"[=:：\d]|(?:[.!?;,。！？；，]|\b(?:that|is|are|as|by|of|to|then|or|and))[\s\"”’')）」]*$"
)
_CARRIES_ON = re.compile(
    r"\W*(?:(?:it|its|they|their|he|his|she|her|this|that|these|those|then|so|but|however|thus"
    r"|therefore|hence|instead|such|as a result|for example|for instance|for this reason"
    r"|in other words)\b|[他她它这那该其]|因此|所以|但|然而|于是|例如)",
    re.IGNORECASE,
)


def exposition(passage: str, question: str = "") -> str:
    """Without its exercises' options, and without its objectives unless she asks for those."""
    sentences = split_sentences(passage)
    tasks = _options(sentences)
    if not _ASKS_FOR_OBJECTIVES.search(question):
        tasks |= _objectives(sentences)
    return "".join(sentence for place, sentence in enumerate(sentences) if place not in tasks)


def asks(sentence: str) -> bool:
    return _ASKS.search(sentence[-80:]) is not None


def is_heading(sentence: str) -> bool:
    """A short line without a full stop. A formula, a date or a glossary's row is none."""
    if sentence.startswith("#"):
        return True
    is_a_line = "\n" in sentence and estimate_tokens(sentence) <= LONGEST_HEADING
    return is_a_line and not _NO_HEADING.search(sentence)


def leans_back(sentence: str) -> bool:
    """Whether it needs the sentence before it to be understood."""
    return _CARRIES_ON.match(sentence) is not None


def _objectives(sentences: Sequence[str]) -> set[int]:
    found, listing = set(), False
    for place, sentence in enumerate(sentences):
        announces = _ANNOUNCES_OBJECTIVES.search(sentence[-80:])
        if listing := bool(announces or (listing and _OBJECTIVE.match(sentence[:80]))):
            found.add(place)
    return found


def _options(sentences: Sequence[str]) -> set[int]:
    """After a question: lines that are lettered, or that differ in only a word or two."""
    found: set[int] = set()
    for place in (place for place, sentence in enumerate(sentences) if asks(sentence)):
        end = place + 1
        while end < len(sentences) and _is_option(sentences[end], sentences[place + 1]):
            end += 1
        if end - place > FEWEST_OPTIONS:
            found.update(range(place, end))
    return found


def _is_option(sentence: str, first: str) -> bool:
    if asks(sentence):
        return False
    ours, theirs = set(units(sentence)), set(units(first))
    return bool(_LETTERED.match(sentence)) or len(ours & theirs) > ALIKE * len(ours | theirs)
