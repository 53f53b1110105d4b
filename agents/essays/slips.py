"""Mistakes that code can be sure of. A rule proposes; in English the trigram model must agree."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from agents.essays import lexicon
from agents.essays.sentences import Sentence
from prompts import Language

Kind = Literal[
    "spelling",
    "confusion",
    "agreement",
    "verb_form",
    "article",
    "double",
    "capital",
    "spacing",
    "comma",
    "particle",
    "pairing",
    "punctuation",
]
GRAMMAR: frozenset[Kind] = frozenset(
    {"confusion", "agreement", "verb_form", "article", "double", "particle", "pairing"}
)


class Slip(NamedTuple):
    kind: Kind
    sentence: Sentence
    # Within the sentence.
    start: int
    end: int
    # Empty where the word is wrong but what she meant is unclear.
    fix: str

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]


def find_slips(sentence: Sentence) -> list[Slip]:
    if sentence.language == "en":
        found = [*_spelling(sentence), *_word_choice(sentence), *_by_pattern(sentence)]
    else:
        found = [*_miswritten(sentence), *_by_pattern(sentence)]
    # One slip a place, the first found.
    return sorted({slip.start: slip for slip in reversed(found)}.values(), key=lambda s: s.start)


_HAN = r"[\u3400-\u9fff]"
_MANNER = "慢慢|轻轻|渐渐|静静|悄悄|默默|紧紧|狠狠|缓缓|偷偷|不停|不断|飞快|认真|仔细|耐心|小心翼翼"
_ACTIONS = "走|跑|说|看|写|做|听|笑|哭|拿|放|抱|握|坐|站|飘|流|吹|拍|打|问|讲|望|变|把|向"
# Kind, pattern and its replacement.
_PATTERNS: dict[Language, tuple[tuple[Kind, str, str], ...]] = {
    "en": (
        ("capital", r"(?<![\w(.'’-])i(?=['’ ]\w)", "I"),
        ("spacing", r"\b([A-Za-z]{2,20}) ?,([A-Za-z]{1,20})\b", r"\1, \2"),
        ("spacing", r"\b([A-Za-z]{2,20}) ([,.])(?!\S)", r"\1\2"),
        ("double", r"(?i)\b(the|a|an|to|and|of|for|they|we|are|with|will|can) \1\b", r"\1"),
        ("double", r"(?i)\bmore (better|easier|harder|faster|happier|worse|bigger)\b", r"\1"),
        ("verb_form", r"(?i)\b(could|should|would) of\b(?! course)", r"\1 have"),
        ("verb_form", r"(?i)\b(should|must|could|would) to\b", r"\1"),
        ("verb_form", r"\b(I|[Ww]e|[Tt]hey) (?:am|are) (agree|disagree)\b", r"\1 \2"),
        ("article", r"\b(a) ((?!one|once|eu|and\b|or\b|i[sn]\b)[aeio][a-z]{2,20})\b", r"an \2"),
        ("article", r"\b(an) ([bcdfgjklmnpqrstvw][aeiourl][a-z]{1,20}(?<!the))\b", r"a \2"),
        (
            "comma",
            r"^(However|For example|For instance|In conclusion|Therefore|Furthermore|Finally"
            r"|Secondly|Firstly|Lastly|In my opinion|On the other hand) (?!(?:much|many)\b)(?=\w)",
            r"\1,",
        ),
    ),
    "zh": (
        ("punctuation", rf"({_HAN}{{1,3}}),(?= ?{_HAN})", r"\1，"),
        ("punctuation", rf"({_HAN}{{1,3}})\.(?!\.)", r"\1。"),
        ("punctuation", r"。。。+|\.\.\.+", "……"),
        ("double", r"(?<!目)的的(?!确)", "的"),
        ("double", r"((?:大约|大概)[^，。！？]{1,8})左右", r"\1"),
        ("particle", rf"({_MANNER})的({_ACTIONS})(?![法话容业音])", r"\1地\2"),
        (
            "particle",
            r"(跑|走|写|唱|长|过|变|笑|哭|玩|睡|跳|飞)的(很|非常|十分|特别|越来越)",
            r"\1得\2",
        ),
        (
            "pairing",
            r"(只要[^。！？就便都也总]{2,20}，[^，。！？就便都]{0,4})才(?=[能会])",
            r"\1就",
        ),
        ("pairing", r"(不但|不仅)([^。！？而还也更又，]{2,20}，)但是", r"\1\2而且"),
    ),
}


@cache
def _patterns(language: Language) -> list[tuple[Kind, re.Pattern[str], str]]:
    return [(kind, re.compile(pattern), fix) for kind, pattern, fix in _PATTERNS[language]]


def _by_pattern(sentence: Sentence) -> Iterator[Slip]:
    for kind, pattern, fix in _patterns(sentence.language):
        for match in pattern.finditer(sentence.text):
            end = match.start() + len(match[0].rstrip())
            yield Slip(kind, sentence, match.start(), end, match.expand(fix))
    first = sentence.placed[0]
    if sentence.language == "en" and first.start == 0 and re.fullmatch("[a-z'’]+", first.text):
        yield Slip("capital", sentence, 0, first.end, first.text.capitalize())


@cache
def _misspellings(language: Language) -> dict[str, str]:
    pairs = (entry.partition("/") for entry in lexicon.listed("misspellings", language))
    return {wrong: right for wrong, _, right in pairs}


def _miswritten(sentence: Sentence) -> Iterator[Slip]:
    """Only between word boundaries: 可以经过 does not hold 以经."""
    starts, ends = {word.start for word in sentence.placed}, {word.end for word in sentence.placed}
    for wrong, right in sorted(_misspellings("zh").items()):
        at = sentence.text.find(wrong)
        if at in starts and at + len(wrong) in ends:
            yield Slip("spelling", sentence, at, at + len(wrong), right)


def _spelling(sentence: Sentence) -> Iterator[Slip]:
    words = sentence.words
    for at, (word, placed) in enumerate(zip(words, sentence.placed, strict=True)):
        may_be_a_name = not placed.text[1:].islower() or (at > 0 and placed.text[0].isupper())
        if word in _misspellings("en") and not placed.text.isupper():
            yield Slip("spelling", sentence, placed.start, placed.end, _misspellings("en")[word])
        elif word.isascii() and word.isalpha() and not (may_be_a_name or lexicon.is_english(word)):
            near = lexicon.near_words(word)
            if near or placed.text.islower():
                meant = _meant(words, at, near)
                fix = meant if placed.text.islower() else meant.capitalize()
                yield Slip("spelling", sentence, placed.start, placed.end, fix)


def _meant(words: list[str], at: int, near: tuple[str, ...]) -> str:
    """The correction, if one fits the sentence far better than any other."""
    ranked = sorted(((lexicon.gain(words, at, 1, [word]), word) for word in near), reverse=True)
    if not ranked or (len(ranked) > 1 and ranked[0][0] - ranked[1][0] < 3):
        return ""
    fit, word = ranked[0]
    # A lost consonant is more often the start of a different word: "exating" is not "eating".
    keeps_consonants = set(words[at]) - set("aeiou") <= set(word) and len(word) > 4
    return word if fit > 5 and keeps_consonants and not words[at].endswith("ys") else ""


_SINGULAR = frozenset({"he", "she", "it", "everyone", "everybody", "someone", "nobody"})
_PLURAL = frozenset({"i", "we", "they", "you", "people", "students", "children"})
_TO_SINGULAR = {"have": "has", "do": "does", "don't": "doesn't", "are": "is", "go": "goes"}
_TO_PLURAL = {"has": "have", "does": "do", "doesn't": "don't", "is": "are", "was": "were"}
_MODALS = frozenset({"can", "could", "should", "would", "will", "must", "might", "didn't", "don't"})
# After these a pronoun is a subject, as it is not in "let it go" or "one of you is".
_CLAUSE_OPENERS = frozenset({"<s>", "because", "if", "when", "but", "so", "that", "then", "think"})
# In nats: how much likelier the correction must be.
_AGREED, _SURE = 2.5, 7.0


@cache
def _confusable() -> dict[str, list[str]]:
    groups = [entry.split("/") for entry in lexicon.listed("confusions", "en")]
    return {word: [other for other in group if other != word] for group in groups for word in group}


def _word_choice(sentence: Sentence) -> Iterator[Slip]:
    words = ["<s>", *sentence.words, "</s>"]
    for at, placed in enumerate(sentence.placed, start=1):
        if not all(map(lexicon.is_english, sentence.words[max(0, at - 2) : at + 1])):
            continue
        previous = sentence.placed[max(0, at - 2)]
        follows = at > 1 and sentence.text[previous.end : placed.start].isspace()
        for kind, fix, margin in _proposals(words, at, follows):
            if lexicon.gain(words, at, 1, [fix]) > margin:
                start = previous.start if follows else placed.start
                lead = sentence.text[start : placed.start]
                yield Slip(kind, sentence, start, placed.end, lead + fix)
                break


def _proposals(words: list[str], at: int, follows: bool) -> Iterator[tuple[Kind, str, float]]:
    word, previous = words[at], words[at - 1] if follows else ""
    forms = lexicon.inflections(word)
    if previous and words[at - 2] in _CLAUSE_OPENERS:
        if previous in _SINGULAR and (fix := _TO_SINGULAR.get(word, f"{word}s")) in forms:
            yield "agreement", fix, _AGREED
        plural = _TO_PLURAL.get(word, word.removesuffix("s"))
        if (
            previous in _PLURAL
            and plural in forms
            and (previous != "i" or word[-2:] not in "was is")
        ):
            yield "agreement", plural, _AGREED
    if previous in _MODALS and words[at - 2] in _SINGULAR | _PLURAL:
        for form in forms:
            if len(form) < len(word) and not form.endswith(("s", "ed")):
                yield "verb_form", form, _AGREED
    for other in _confusable().get(word, ()):
        yield "confusion", other, _SURE
