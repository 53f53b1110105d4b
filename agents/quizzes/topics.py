"""The topic that a question or a problem is filed under."""

import re
from pathlib import PurePath

from agents.maths.numerals import in_digits
from agents.maths.problem import read_problem
from agents.outcome import Source
from agents.tools.terms import terms
from prompts import Language, phrase
from prompts.markup import unescape

_NUMBERED_PLACE = re.compile(r"(?:p\.|slide|rows?|¶) \S+$")
_NO_SUBJECT = re.compile(
    r"(?:section|chapter|summary|introduction|overview|conclusion|review|key|terms|learning"
    r"|objectives|glossary|exercises|notes|本[章节课]|小结|总结|引言|概述|学习目标|练习| )*+",
    re.IGNORECASE,
)
# A topic that code chose is stored by name after this mark, and shown in her language.
_OURS = "\N{SECTION SIGN}"
# The first that fits.
_MATHS = {
    "percentages": r"%|percent|百分|打.折",
    "geometry": r"\b(?:area|perimeter|angle|triangle|circle|volume)|面积|周长|角形|半径|体积",
    "ratios": r"\bratio|proportion|比例|之比",
    "statistics": r"\b(?:average|mean|median|probabilit)|平均数|中位数|概率",
    "speed": r"\bspeed|per hour|km/h|mph\b|m/s|速度|每小时",
    "fractions": r"\d/\d|frac|分之|分数",
}


def topic_of(source: Source) -> str:
    """The heading that a passage lies under, or its file's name if that names no subject."""
    heading = _NUMBERED_PLACE.sub("", source.locator).strip(" ,")
    return PurePath(source.source).stem if _NO_SUBJECT.fullmatch(heading) else heading


def topic_of_problem(text: str, passage: Source | None = None) -> str:
    problem = read_problem(text)
    if problem.unknowns:
        return f"{_OURS}algebra"
    if not problem.is_numerical:
        return topic_of(passage) if passage else f"{_OURS}facts"
    named = (name for name, signs in _MATHS.items() if re.search(signs, text, re.IGNORECASE))
    return _OURS + next(named, "word_problems" if len(problem.words) > 2 else "arithmetic")


def topic_name(topic: str, language: Language) -> str:
    name = topic.removeprefix(_OURS)
    ours = name != topic and name in (*_MATHS, "algebra", "facts", "word_problems", "arithmetic")
    return unescape(phrase(f"notebook.topic_{name}", language)) if ours else topic


def is_on(text: str, topic: str) -> bool:
    """It has every word of the topic, so that "chapter 4" is not taken for "chapter 5"."""
    wanted, held = (set(terms(in_digits(each))) for each in (topic, text))
    return wanted <= held
