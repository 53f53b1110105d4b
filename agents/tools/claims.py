"""The parts of a sentence on which its truth turns: figures, names, negations and opposites."""

import re

from agents.maths.numerals import in_digits
from agents.tools.terms import units
from prompts.language import HAN

# Years before the common era count as below zero too.
_BELOW_ZERO = re.compile(r"(?:(?<![A-Za-z0-9)%°])[-−]|公元前)(\d+(?:\.\d+)?)|(?<!\d)(\d+) ?BCE?\b")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_NUMERAL_IN_A_WORD = re.compile(
    "(?<![十百千万])[二三四五六七八九](?![十百千万亿个颗条种次位名只块层年天倍度米岁])"
)
_NAME = re.compile(r"(?:(?<=[\w,;] )|(?<=[(\"“]))[A-Z][^\W\d_]+")
_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no|never|neither|nor|none|nothing|cannot|without|unable|lacks?"
    r"|fail(?:s|ed)? to|rather than|instead of|false|untrue|myth)\b|n['’]t\b"
    r"|不(?![同仅但断过久少管论])|没有?|并非|无(?![论数])|未(?!来)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;:.，；：。]|\b(?:but|because|while|whereas)\b|但|而")
_YES_OR_NO = re.compile(
    r"^\W*(?:is|are|was|were|do|does|did|can|could|will|has|have)(?:n['’]t)?\b(?! you\b)"
    r"|吗|是不是|是否|\bright\?",
    re.IGNORECASE,
)
# Each side of a pair is a list of beginnings, or of whole words where a full stop follows.
_OPPOSITES = """
    before.,earlier/after.,later more.,most.,greater/less.,least.,fewer above.,over./below.,under.
    always/sometimes,rarely,seldom all.,every./some.,few. with./against. inside/outside
    increas,rise,rose.,rais/decreas,fall,fell.,reduc,drop high/low larg,big/small long/short
    fast,quick/slow hot,warm,heat/cold,cool strong/weak heav/lighter,lightest first./last.
    positiv/negativ attract/repel absorb/releas,emit,reflect won.,win.,wins./lost.,lose
    north/south east/west left./right. up.,upward/down.,downward toward/away. same./differ,opposite
    direct/invers expand/contract,shrink gain/lose,loss maxim/minim
    began,begin,start/ended,end.,ends.
    之前,以前/之后,以后 增,升/减,降 大/小 高/低 多/少 快/慢 长/短 强/弱 热/冷 正/负,反 南/北 东/西
    上/下 左/右 内/外 胜,赢/败,输 早/晚 吸引/排斥 吸收/放出,释放 相同/不同,相反 期中/期末
"""


def words_of(text: str) -> list[str]:
    """Word stems, figures in digits and single Chinese characters, in order."""
    return units(_ORDINAL_ENDING.sub("", in_digits(text)))


def is_figure(unit: str) -> bool:
    return unit[0].isdigit()


def figures(text: str) -> set[str]:
    negative = {"".join(found) for found in _BELOW_ZERO.findall(in_digits(text))}
    return {f"-{unit}" if unit in negative else unit for unit in words_of(text) if is_figure(unit)}


def counted_figures(text: str) -> set[str]:
    """Without the numeral in a word such as 二氧化碳, which its translation will not have."""
    return figures(_NUMERAL_IN_A_WORD.sub("", text))


def names(text: str) -> set[str]:
    return set(words_of(" ".join(_NAME.findall(text))))


def asks_yes_or_no(question: str) -> bool:
    return _YES_OR_NO.search(question) is not None


def contradicts(claim: str, source: str, *, translated: bool = False) -> bool:
    """Whether one denies what the other states, or has the opposite of one of its words."""
    if translated:
        return bool(_NEGATION.search(claim)) != bool(_NEGATION.search(source))
    return _flips_a_clause(claim, source) or _denies(claim, source) or _has_opposite(claim, source)


def _flips_a_clause(claim: str, source: str) -> bool:
    """Whether a clause is taken over whole, but with a negation put in or left out."""
    theirs = _clauses(source)
    for words, negations in _clauses(claim):
        alike = [count for other, count in theirs if len(words & other) > 0.7 * len(words | other)]
        if alike and negations not in alike:
            return True
    return False


def _clauses(text: str) -> list[tuple[set[str], int]]:
    return [(set(words_of(c)), len(_NEGATION.findall(c))) for c in _CLAUSE_END.split(text)]


def _denies(claim: str, source: str) -> bool:
    claimed, stated = set(words_of(claim)), words_of(source)
    theirs = _negations(source)
    if ours := _negations(claim):
        # What the claim denies must stand in a clause of the source that denies something.
        return not all(
            any(set(denied).intersection(stated) <= clause for clause, _ in theirs)
            for _, denied in ours
        )
    word = 2 if HAN.search(claim) else 1
    for _, denied in theirs:
        # "Sound travels in air but does not travel in space" denies what it has only there.
        only_there = [unit for unit in denied if stated.count(unit) == denied.count(unit)]
        if only_there and claimed.issuperset(only_there[:word]):
            return True
    return any(len(claimed.intersection(denied)) >= 2 * word for _, denied in theirs)


def _negations(text: str) -> list[tuple[set[str], list[str]]]:
    """For each negation: the words of its clause, and the first few that follow it."""
    return [
        (set(words_of(clause)), words_of(clause[found.end() :])[:6])
        for clause in _CLAUSE_END.split(text)
        if (found := _NEGATION.search(clause))
    ]


def _has_opposite(claim: str, source: str) -> bool:
    ours, theirs = (re.sub(r"\W+", " ", f" {text.lower()} ") for text in (claim, source))

    def surplus(side: str) -> int:
        forms = [f if HAN.match(f) else f" {f}" for f in side.replace(".", " ").split(",")]
        return sum(ours.count(form) - theirs.count(form) for form in forms)

    pairs = (pair.split("/") for pair in _OPPOSITES.split())
    return any(surplus(one) * surplus(other) < 0 for one, other in pairs)
