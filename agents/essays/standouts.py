"""The sentences worth quoting. Code picks them, so each is in the essay word for word."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from agents.essays import lexicon
from agents.essays.essay import Essay
from agents.essays.features import is_idiom, particulars, word_fits
from agents.essays.sentences import Sentence
from agents.essays.slips import find_slips
from agents.guards.unfit import is_unfit

QUOTED_WORDS = 45
_GOOD_LENGTH = range(9, 33)
# Once in 100,000 words.
_CHOICE = -11.5
# A sentence that starts so is often a fragment, or leans on the one before.
_LEANING = frozenset({"and", "but", "so", "because", "or", "also", "like", "which"})
_POINTING_BACK = frozenset({"they", "it", "this", "that", "he", "she", "then"})
# Word lists, by how much each says for a sentence that uses it.
_CRAFTS = {"comparisons": 1.2, "contrasts": 0.8, "examples": 0.6, "reasons": 0.5}


class Standout(NamedTuple):
    sentence: Sentence
    # A phrase of `coaching.toml`, and the words of hers that it points at.
    craft: str
    words: list[str]

    @property
    def quote(self) -> str:
        return self.sentence.excerpt(QUOTED_WORDS)


def standouts(essay: Essay, count: int = 3) -> list[Standout]:
    """The best first. The others are named only if they have no slip and show some craft."""
    slips = Counter(slip.sentence.start for slip in essay.slips)
    ranked = sorted(_quotable(essay), key=lambda each: 1.5 * slips[each.start] - _merit(each))
    best = [_standout(sentence) for sentence in ranked[: 2 * count]]
    others = [
        each
        for each in best[1:]
        if each.craft != "plain"
        and not slips[each.sentence.start]
        and len(each.sentence.words) in _GOOD_LENGTH
    ]
    return [*best[:1], *others][:count]


def thin_sentences(essay: Essay, besides: Sentence | None) -> list[Sentence]:
    """Those with no reason or example of their own. Clear, general claims come first."""
    slips = Counter(slip.sentence.start for slip in essay.slips)
    paragraphs = essay.paragraphs
    # What opens a paragraph is usually explained by the rest of it, and what opens or closes the
    # essay by its middle.
    openers = {lines[0].start for lines in paragraphs}
    frame = {each.start for each in paragraphs[0] + paragraphs[-1]} if paragraphs[2:] else set()
    explained = {one.start for one, after in pairwise(essay.sentences) if _is_supported(after)}
    candidates = [
        sentence
        for sentence in _quotable(essay)
        if sentence != besides
        and 5 <= len(sentence.words) <= 26
        and len(sentence.subjects) >= 2
        and not sentence.asks
        and not _is_supported(sentence)
    ]

    def need(sentence: Sentence) -> float:
        closes = lexicon.finder("closings", essay.language).search(sentence.text) is not None
        return (
            2 * is_claim(sentence)
            - sum(sentence.start in each for each in (openers, frame, explained))
            - _leans(sentence)
            - closes
            + 2 * sentence.is_whole
            - 3 * _quotes(sentence)
            - slips[sentence.start]
            - _misfits(sentence)
            - len(particulars(sentence))
        )

    return sorted(candidates, key=need, reverse=True)


def stands_alone(sentence: Sentence) -> bool:
    """It is her own, and makes sense to one who is shown nothing else."""
    if not sentence.is_whole or _leans(sentence) or _quotes(sentence):
        return False
    if sentence.asks or len(sentence.words) >= _GOOD_LENGTH.stop:
        return False
    if sentence.language == "zh":
        return True
    opens_a_clause = sentence.words[0] in lexicon.listed("subordinators", "en")
    is_half = opens_a_clause and "," not in sentence.text
    flaws = len(find_slips(sentence)) + _misfits(sentence)
    says_enough = len(sentence.subjects) >= (2 if is_claim(sentence) else 3)
    return says_enough and not is_half and flaws <= 1


def _misfits(sentence: Sentence) -> int:
    """Words so much less likely in their place than anywhere that they are probably wrong."""
    return sum(fit < -1.5 for fit in word_fits(sentence)) if sentence.language == "en" else 0


def _leans(sentence: Sentence) -> bool:
    return sentence.words[0] in _LEANING | _POINTING_BACK or sentence.text[0].islower()


def _is_supported(sentence: Sentence) -> bool:
    return not {"reasons", "examples"}.isdisjoint(_crafts(sentence))


def is_claim(sentence: Sentence) -> bool:
    return lexicon.finder("claims", sentence.language).search(sentence.text) is not None


def _quotes(sentence: Sentence) -> bool:
    """Words in quotation marks may be someone else's."""
    return any(mark in sentence.text for mark in '"“”')


def _quotable(essay: Essay) -> list[Sentence]:
    return [sentence for sentence in essay.sentences if not is_unfit(sentence.text)]


def _choice_words(sentence: Sentence) -> list[str]:
    if sentence.language == "zh":
        return [word.text for word in sentence.placed if is_idiom(word.text, word.tag)]
    words = sentence.words
    choice = [
        placed.text
        for at, (placed, word) in enumerate(zip(sentence.placed, words, strict=True))
        if placed.text.islower()
        and len(word) > 5
        and word.isalpha()
        and lexicon.UNSEEN < lexicon.frequency(word) < _CHOICE
        # "In addiction" is a slip, not a choice.
        and all(lexicon.gain(words, at, 1, [near]) < 1 for near in lexicon.near_words(word))
    ]
    return sorted(dict.fromkeys(choice), key=lexicon.frequency)


def _crafts(sentence: Sentence) -> dict[str, str]:
    found = {
        name: lexicon.finder(name, sentence.language).search(sentence.text) for name in _CRAFTS
    }
    return {name: match[0] for name, match in found.items() if match}


def _merit(sentence: Sentence) -> float:
    length = len(sentence.words)
    misfit = max(0, _GOOD_LENGTH.start - length) * 0.6 + max(0, length - _GOOD_LENGTH.stop) * 0.15
    merit = max(map(_CRAFTS.__getitem__, _crafts(sentence)), default=0) - misfit + sentence.closed
    merit += 0.4 * min(3, len(_choice_words(sentence))) + 0.1 * min(8, len(sentence.subjects))
    merit -= sentence.asks
    merit -= 1.5 * _quotes(sentence)
    if sentence.language == "en":
        fits = word_fits(sentence)
        merit -= (sentence.words[0] in _LEANING) + sentence.text[0].islower()
        merit += min(2.0, sum(fits) / (len(fits) + 3)) - 0.5 * _misfits(sentence)
    return merit


def _standout(sentence: Sentence) -> Standout:
    quoted = sentence.excerpt(QUOTED_WORDS)
    crafts = [(craft, word) for craft, word in _crafts(sentence).items() if word in quoted]
    choice = [word for word in _choice_words(sentence) if word in quoted]
    if crafts:
        return Standout(sentence, crafts[0][0], [crafts[0][1]])
    return Standout(sentence, "choice_words" if choice else "plain", choice[:2])
