"""The sentences of some material that state a fact and can be read on their own.

A question inherits the faults of its sentence, so this errs toward leaving a sentence out.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from agents.guards.unfit import is_unfit
from agents.outcome import Source
from agents.text import split_sentences
from prompts import Language, detect_language
from prompts.language import HAN

LENGTHS: dict[Language, range] = {"en": range(25, 231), "zh": range(9, 101)}
_LONGEST_SENTENCE = 1000

_NO_FACTS_UNDER = re.compile(
    r"objectives?\b|exercises?\b|worked example|practice|problems\b|questions\b|homework|\blab\b"
    r"|references|bibliography|contents|misconception|myths?\b|true or false"
    r"|学习目标|教学目标|练习|习题|例题|作业|思考题|参考文献|目录|判断题|误区",
    re.IGNORECASE,
)
# From here on a paragraph is about one case, or about what is not so.
_A_CASE_BEGINS = re.compile(
    r"(?:suppose|imagine|consider|assume|let['’]?s|let us|procedure|solution|strategy|discussion)\b"
    r"|假设|假如|设想|例\d|解[：:]",
    re.IGNORECASE,
)
# From here on "the box" or "the graph" may be one that only this paragraph has shown.
_AN_ILLUSTRATION = re.compile(
    r"\[|\b(?:for (?:example|instance)|fig(?:ure)?|this graph|shown|shows|you|your)\b"
    r"|例如|比如|如图|你",
    re.IGNORECASE,
)
_AN_EXAMPLE = re.compile(r"for (?:example|instance)\b|例如|比如", re.IGNORECASE)
# The props of worked cases: "the car" is one that the reader must have met.
_A_PROP = re.compile(
    r"\bthe (car|vehicle|truck|train|boat|cart|wagon|ball|box|block|crate|animal|driver|runner"
    r"|rider|player|boy|girl|man|woman)\b",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"(?:[-*•·]|\(?\d{1,2}[.)、）](?!\d)|（\d{1,2}）) *")
_ASIDE = re.compile(r" ?[(（][^()（）]{0,200}[)）]")
_LEAD_IN = re.compile(
    r"(?:(?:however|therefore|thus|hence|also|finally|generally|similarly|likewise|furthermore"
    r"|moreover|additionally|conversely|in essence|basically|essentially|formally|specifically"
    r"|today|indeed|in (?:fact|general|contrast|addition|short|summary|other words|physics|science)"
    r"|by (?:definition|contrast)|on the other hand|simply put|put simply|that is),"
    r"|(?:recall|note|remember|notice|keep in mind) that|but|and) +"
    r"|(?:因此|所以|但是|然而|另外|此外|总之|一般来说|通常|事实上|物理学中|在物理学中)，?",
    re.IGNORECASE,
)
# Each side of these may be a statement.
_JOINT = re.compile(
    r"; |；|, (?:whereas|while|but) |，[而但]|, and (?=the |an? )"
    r"|(?<= [A-Zƒ])\. (?=(?:The|An?|In|If|This|It|When) )"
)
_TWO_NAMED = re.compile(r"( called [\w -]{3,30}) and (?=the [\w ]{3,60} called )")
# What follows these is an example or an afterthought, which would only blur the fact.
_TAIL = re.compile(
    r", (?:such as|as (?:shown|illustrated|seen|we)|for example|which(?! is called)|although|so"
    r"|meaning|and (?:it|its|is|this|they|that))\b| and (?:is|has the)\b|，(?:例如|比如|如图)"
)
_EXPLAINED = re.compile(r"\ban? ([a-z]+(?: [a-z]{2,})?)(?: \w ?)?, which is (the .+)")
_SUBSCRIPTED = re.compile(r"(?<=[a-z]{5}),? [^\W\d]_\w+ ?(?:,(?= is)|(?=\.| is\b))")
_DASHED = re.compile(r"^([A-Z]\w+(?: \w+){0,2})(?: ?— ?| [–-] )(?=[a-z][^—]*$)")
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:th(?:is|ese|ose)|such(?! as)|here|we|us|our|you|your|my|he|she|his|her|him|latter|former"
    r"|above|below(?! \w)|following|previous|earlier|later|next|again|another(?<!one another)"
    r"(?<!to another)|now|also(?! called| known)|(?<!each )others?|either|both|too|instead|still"
    r"|figures?|fig|tables?|diagrams?|graphs? (?:above|below|in)|photos?|chapters?|sections?"
    r"|videos?|pages?|passage|text|shown|examples?|answers?|question|formula)\b"
    r"|^(?:it|its|they|their|that|there|then|so|yet|as a result|sometimes|each|one|some|many|not)\b"
    r"|^[^,]{0,60}, (?:it|they)\b|(?-i:\bI\b)|^the (?:first|second|third) law (?!of)"
    r"|[这那]|(?<!应)该|(?<!彼)此(?!外)|[上下]述|[上下如左右][图表]|[图表] ?\d|[前后]者"
    r"|本[章节课文]|我们?|你|文中|材料中"
    r"|^(?:[它他她其]|同时|同年|[当随之其]后|当时|后来|另|而|也|又|还|并|则|于是|由于|目前|现)",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(
    r"[\[\]|_=?？!！<>{}\\∝#—]|https?:|\. [a-z]|do (?:just )?that|like that|\.\.\.|…|[:：] *$"
)
_DOUBTED = re.compile(
    r"\b(?:may|might|would|could|perhaps|probably|believed?|thought|mistaken\w*|misconception"
    r"|wrongly|incorrect\w*|false|seems?|ignore|(?:needed|had|tried) to)\b"
    r"|可能|也许|误以为|据说|错误",
    re.IGNORECASE,
)
_TASK = re.compile(
    r"(?:describe|define|explain|discuss|identify|calculate|compare|distinguish|solve|find|use|see"
    r"|draw|write|read|list|state|think|look|take|place|hold|try|make|check|measure|record|repeat"
    r"|choose|select|determine|cut|attach|label|note"
    r"|by the end)\b(?! (?:is|are|of)\b)|请|试|说出|了解|掌握|理解",
    re.IGNORECASE,
)
_DEFINES = re.compile(r"^(?:The|An?) |^an? [\w ]{3,30} (?:is|has) |\bcalled\b|叫|称为")
# What it names has just been described, and the two together make one statement.
_NAMING = re.compile(
    r"This (?:[a-z]+ ){0,3}?is (?=(?:called|known as|referred to as) )"
    r"|(?:我们|人们)?把?这[种个样一]?的?\w{0,6}?(?=叫|称为)"
)
_GLOSSARY_ENTRY = re.compile(r"[^:：.。]{1,40}[:：] ?\S")
_WRAPPED_LINE = re.compile(r"\n(?=[a-z])")


@dataclass(frozen=True)
class Statement:
    """`text` is one clause of `sentence`, without its asides and its lead-in."""

    text: str
    sentence: str
    source: Source
    is_illustrating: bool = False

    @property
    def language(self) -> Language:
        return language_of(self.text)


def language_of(text: str) -> Language:
    return detect_language(text, "zh" if HAN.search(text) else "en")


def statements_in(sources: Iterable[Source]) -> Iterator[Statement]:
    for source in sources:
        heading = source.locator
        for paragraph in source.text.split("\n\n"):
            if paragraph.startswith("#"):
                heading, _, paragraph = paragraph.partition("\n")
            if paragraph != heading and not _NO_FACTS_UNDER.search(heading):
                yield from _in_paragraph(paragraph, source)


def points_elsewhere(text: str) -> bool:
    """Whether it leans on words, a figure or a speaker that its reader cannot see."""
    return _POINTS_ELSEWHERE.search(text) is not None


def _in_paragraph(paragraph: str, source: Source) -> Iterator[Statement]:
    is_illustrating, last = False, ""
    for piece in split_sentences(_WRAPPED_LINE.sub(" ", paragraph)):
        sentence = " ".join(piece.split())
        if _A_CASE_BEGINS.match(sentence):
            return
        clauses = list(_clauses(sentence)) if len(sentence) < _LONGEST_SENTENCE else []
        if clauses and last and _NAMING.match(clauses[0]):
            clauses[0] = f"{last}{'' if last.endswith('。') else ' '}{clauses[0]}"
        kept = list(filter(_stands_alone, clauses))
        is_illustrating = is_illustrating or bool(_AN_EXAMPLE.match(sentence))
        yield from (Statement(text, sentence, source, is_illustrating) for text in kept)
        is_illustrating = is_illustrating or bool(_AN_ILLUSTRATION.search(sentence))
        last = sentence if kept == [sentence] and not is_illustrating else ""


def _clauses(sentence: str) -> Iterator[str]:
    """Each as a sentence of its own. None for a heading or a fragment."""
    text = _DASHED.sub(r"\1: ", _SUBSCRIPTED.sub("", _ASIDE.sub("", sentence)))
    for opening in (_LIST_MARK, _LEAD_IN):
        text = text[found.end() :] if (found := opening.match(text)) else text
    is_whole = text.endswith((".", "。")) and not sentence[0].islower()
    if not (is_whole or _GLOSSARY_ENTRY.match(text)):
        return
    first, *later = _JOINT.split(_TWO_NAMED.sub(r"\1; ", text))
    # A later clause may lean on the first, unless it defines something.
    clauses = [first, *filter(_DEFINES.search, later)]
    if explained := _EXPLAINED.search(first):
        clauses.append(f"The {explained[1]} is {explained[2]}")
    for clause in clauses:
        bare = _TAIL.split(clause, maxsplit=1)[0].strip(" .。,")
        capital = bare[:1].upper() if bare[1:2].islower() or bare[1:2] == " " else bare[:1]
        yield capital + bare[1:] + ("。" if language_of(bare) == "zh" else ".")


def _stands_alone(text: str) -> bool:
    described = text if _NAMING.match(text) else _NAMING.sub("", text, count=1)
    return (
        len(text) in LENGTHS[language_of(text)]
        and text.count("“") == text.count("”")
        and text.count("(") == text.count(")")
        and not points_elsewhere(described)
        and all(re.search(rf"(?i)\ban? (?:\w+ )?{prop}\b", text) for prop in _A_PROP.findall(text))
        and not (_NOT_PROSE.search(text) or _DOUBTED.search(text))
        and not _TASK.match(text)
        and not is_unfit(text)
    )
