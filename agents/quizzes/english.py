"""The points of an English statement, found by how textbooks word their facts."""

import re
from collections.abc import Iterator

from agents.essays.lexicon import UNCOMMON, frequency
from agents.quizzes.options import holds
from agents.quizzes.points import Kind, Point, contrasts
from agents.quizzes.statements import Statement
from agents.tools.terms import content_words

# A definition needs this many words of its own to fit one term and not its neighbours.
FEWEST_CLUES = 3

_WORD = r"[^\W\d_][\w’'-]*+"
_TERM = rf"(?P<term>{_WORD}(?: {_WORD}){{0,5}}?)"
_SYMBOL = r"(?P<symbol>,? (?-i:[^\Wa\d])(?:,(?= is))?)?"
_OPENING = rf"(?:In [\w ]{{3,25}}, )?(?:(?:An?|The) )?(?:term |word )?{_TERM}{_SYMBOL}"
_CALLED = r"(?<!also)(?<!sometimes)(?<!was) (?:called|known as|referred to as|termed)"
_DEFINING = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_OPENING} (?:(?:is|can be) defined (?:as|to be)|refers to) (?P<meaning>.+)\.",
        rf"{_OPENING} (?:is|are) (?:simply |just )?(?P<meaning>(?:an?|the|any|how|one or) .+)\.",
        rf"{_OPENING} (?:states|says) that (?P<meaning>.+)\.",
        rf"{_OPENING} (?:(?:occurs?|happens?|is) when|measures|defines the) .+",
        rf"{_OPENING} (?:is|are) (?P<meaning>(?:\w+ ){{1,2}}(?:that|in which|whose) .+)\.",
        rf"{_OPENING} is (?P<meaning>(?:energy|force|heat|work|change|distance|\w+ion) .+)\.",
        rf"{_TERM}: (?P<meaning>.+)\.",
        rf"(?:(?!{_CALLED}).)+{_CALLED} (?:an? |the |its |their )?{_TERM}{_SYMBOL} ?\.",
        rf"(?P<meaning>The (?:ratio|number|time|distance|rate|product|amount) .+)"
        rf" is (?:the|an? \w+[’']s) {_TERM}{_SYMBOL} ?\.",
    )
]
_NO_TERM = frozenset(
    """
    result reason key idea goal point problem difference way fact thing case answer effect purpose
    first second third last only main best important common good simple simplest major basic general
    typical similar different following advantage solution trick truth situation process step usual
    object value direction amount number note example tip hint warning summary use application
    classic unknown one two three four five ten scientist people student math down up si
    """.split()
)
# In "X is an important part of ...", nothing tells X from its fellows.
_NO_DEFINITION = re.compile(
    r"(?:an?|the) (?:same|very|good|great|useful|important|common|major|key|bit|little|lot"
    r"|more|less|first|second|third|reverse|opposite|foundation|basis|concept|convenient|clever"
    r"|incredible|only|interesting|familiar|special|result|best|most|\w+ method|property of)\b"
    r"|a part of|\w+ed that|.*(?:\bbecause\b|:|\bvalue of [b-df-hj-np-tv-z]+\b)"
)
_LAW = re.compile(r"\b(?:law|principle|theory|postulate|rule|theorem)\b", re.IGNORECASE)
_NAME = r"[A-Z][a-zà-ž]++(?:[ -](?:(?:de|da|van|von) )?[A-Z](?:[a-zà-ž]++|\.)){0,3}+"
_DEEDS = (
    "discovered|invented|proposed|developed|wrote|formulated|founded|introduced|published|painted"
    "|composed|devised|showed|demonstrated|built|led|defeated|described|measured|predicted"
)
_PERSON = re.compile(
    rf"(?:^|, |(?:ist|ian|er) )(?P<key>{_NAME}) (?:first )?(?:{_DEEDS}|was the first)\b"
    rf"|(?:(?:{_DEEDS}|written) (?:in \d+ )?by|named (?:after|for))"
    rf" (?:(?:the )?(?:[A-Z]\w+ )?[a-z]+(?:ist|ian|er) )?(?P<agent>{_NAME})(?=\.$| in\b)"
)
_PLACE = re.compile(
    rf"\b(?:(?:born|signed|founded|built|held|began|located|fought) (?:in|at)"
    rf"|capital of [\w ]{{3,20}} is) (?P<key>{_NAME})(?=\.$| in\b)"
)
_YEAR = re.compile(
    r"\b(?:[Ii]n|on \d\d? [A-Z]\w+) (?P<key>1\d{3}|20[0-4]\d)(?=,|\.$| (?!and|or|to)[a-zA-Z])"
)
_NUMBER = r"[−-]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?: ?× ?10\^[−–-]?\d+)?"
_QUANTITY = re.compile(
    r"\b(?:is|are|at|of|has|have|takes?|lasts?|contains?) (?:about |approximately |exactly )?"
    rf"(?P<key>{_NUMBER}(?: ?(?:%|percent|[°º][CF]?|degrees(?: Celsius| Fahrenheit)?)"
    r"| ?(?:million |billion )?[A-Za-z][\w/^]*(?<!ed)(?: per \w+)?))"
    r"(?=\.$|, | (?:at|in|on|for|to \D))"
)
# Each line's words exclude each other. Those after the bar are only ever wrong options.
_CONTRASTS = """
    increases, decreases | does not change
    increase, decrease | do not change
    directly proportional, inversely proportional | unrelated
    greater than, less than | the same as
    higher than, lower than | the same as
    faster than, slower than | at the same speed as
    perpendicular to, parallel to | at 45° to
    attract, repel | have no effect on
    inversely related, directly related | unrelated
"""
_NO_CONTRAST = re.compile(
    r"\b(?:or|not?|can|will|an?|to|of|in|must) \0|\0 (?:or|and|as well|only)\b|^(?:As|If) [^,]*\0"
    r"|\bas [^,]*\0\."
    r"|\b(?:an?|the) \w+ \0 in\b"
    r"|^(?:Because|Since|Regardless)\b"
    # A symbol that only the passage explains.
    r"|(?<![\w’'-])(?:[^\W\daA]|[A-Z]{2})(?![\w-])"
)
_UNIT = re.compile(
    r"(?:The (?:SI |standard |metric )*units? (?:of|for) [a-z ]+ (?:is|are) (?:called )?the"
    r"|[A-Za-z ]+ is (?:measured|expressed) in(?: units of)?) (?P<key>[a-z]+)\."
)
# No two measure the same thing.
_UNITS = [
    line.split()
    for line in (
        "newton joule watt pascal",
        "ampere volt ohm coulomb farad tesla weber",
        "meter kilogram second kelvin hertz mole",
    )
]
_SUBJECT = re.compile(
    rf"(?:(?:An?|The) )?(?P<key>{_WORD}(?: {_WORD}){{0,2}}?)"
    r" (?:(?:contain|produce|carr(?:y|ie)|absorb|control|convert|store|release|pump|connect|protect"
    r"|transport|filter|break|surround|hold|oppose|repeat|bend|transfer|resist|exchange|regulate"
    r"|digest|capture|prevent)s?|is (?:caused|produced|formed|made) (?:by|when|of|from))\b"
)
_SITE = re.compile(
    rf"\b(?:takes? place|occurs?|happens?|stored|made|produced) in the (?P<key>{_WORD})(?=\.$| of)"
)
# "The result is ..." and "The electrons repel ..." go on from an earlier sentence.
_KNOWN_ALREADY = re.compile(r"The [a-z]\S* (?:\S+ )?(?:is|are|was|were|will|has|have|\w+s) (?!of)")
_PHRASE = re.compile(
    r"\b(?:[Aa]n?|[Tt]he|of|and) (?=([a-z]{3,20} [a-z]{3,20})"
    r"(?:[.,;]| (?:is|are|of|in|to|and|has)\b))"
)
_VAGUE = re.compile(
    r"^(?:same|given|particular|certain|\w+(?:[^w]er|est|ed)) | (?:parallel|amount|number|due)$"
)
_ORDINALS = ("first", "second", "third")


def phrases_in(text: str) -> list[str]:
    """Those of two words, of which any that recur may be terms."""
    return [
        found for found in _PHRASE.findall(text) if _is_term(found) and not _VAGUE.search(found)
    ]


def siblings_of(term: str) -> list[str]:
    """Where there is a second law, there is a first."""
    words = term.split()
    own = next((word for word in words if word in _ORDINALS), None)
    return [term.replace(own, other) for other in _ORDINALS if other != own] if own else []


def points_of(statement: Statement) -> Iterator[Point]:
    text = statement.text
    if unit := _unit(statement):
        yield unit
    elif defined := list(_definitions(statement)):
        yield from defined
    elif len(set(content_words(text))) > FEWEST_CLUES:
        for kind, pattern in ((Kind.PERSON, _PERSON), (Kind.YEAR, _YEAR), (Kind.PLACE, _PLACE)):
            if (found := pattern.search(text)) and content_words(found[found.lastindex or 0]):
                yield Point(statement, *found.span(found.lastindex or 0), kind)
        if not statement.is_illustrating:
            yield from _general_truths(statement)


def _general_truths(statement: Statement) -> Iterator[Point]:
    text = statement.text
    for named in filter(None, (_SUBJECT.match(text), _SITE.search(text))):
        words = named["key"].lower().split()
        if _is_term(named["key"]) and min(map(frequency, words)) < UNCOMMON:
            yield Point(statement, *named.span("key"), Kind.KEYWORD, named["key"])
    if not _KNOWN_ALREADY.match(text):
        if found := _QUANTITY.search(text):
            yield Point(statement, *found.span("key"), Kind.QUANTITY)
        yield from contrasts(statement, _CONTRASTS, _NO_CONTRAST)


def _unit(statement: Statement) -> Point | None:
    if not (found := _UNIT.fullmatch(statement.text)):
        return None
    name = found["key"].removesuffix("s").replace("metre", "meter")
    for units in _UNITS:
        if name in units:
            ending = "s" * found["key"].endswith("s")
            rivals = tuple(unit + ending * (unit != "hertz") for unit in units if unit != name)
            return Point(statement, *found.span("key"), Kind.CONTRAST, name, rivals)
    return None


def _definitions(statement: Statement) -> Iterator[Point]:
    for pattern in _DEFINING:
        found = pattern.fullmatch(statement.text)
        if not found or not _is_term(found["term"]):
            continue
        meaning = found.groupdict().get("meaning")
        clues = {word for word in content_words(statement.text) if len(word) > 1}
        clues -= set(content_words(found["term"]))
        # "The study of motion" is short, but "the" says that nothing else is that.
        fewest = FEWEST_CLUES - (meaning or statement.text).lower().startswith("the ")
        if len(clues) < fewest or (meaning and _NO_DEFINITION.match(meaning)):
            return
        term = found["term"]
        # Its symbol goes into the blank with it, since f would give away frequency.
        end = found.end("symbol" if found.groupdict().get("symbol") else "term")
        yield Point(statement, found.start("term"), end, Kind.TERM, term)
        # "Speed is the average speed over the last lap" is how one sport uses the word.
        if meaning and not (meaning.startswith("one ") or holds(meaning, term)):
            yield Point(statement, *found.span("meaning"), Kind.MEANING, term)
        return


def _is_term(text: str) -> bool:
    words = text.lower().split()
    if not all(re.fullmatch(_WORD, word) for word in words):
        return False
    small = [word for word in words if not content_words(word)]
    if _LAW.search(text) and len(words) > 1:
        return len(words) > len(small) + 1 and set(small) <= {"of"}
    return (
        0 < len(words) - len(small) <= 3
        and (not small or (small == ["of"] and "of" in words[1:-1]))
        and words[0].removesuffix("s") not in _NO_TERM
        and not any(word.endswith("ly") and len(word) > 6 for word in words)
        and len(words[-1]) > 1
    )
