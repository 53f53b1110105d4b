"""Whether the words are in any order. Most measures cannot tell a shuffled essay."""

from itertools import pairwise

from agents.essays.essay import Essay
from agents.essays.features import word_fits
from agents.essays.lexicon import is_english
from agents.essays.sentences import tagged

_FEWEST_WORDS = 12
# In nats a word. A beginner's English is seldom below 0, and shuffled English is near -1.
_NO_FIT = -0.3

_STOPS = frozenset("，。！？；：、")
_PARTICLES = frozenset("的了着地吗呢吧")
# These need a word after them.
_LEADING = frozenset(
    {"很", "把", "被", "和", "也", "都", "就", "从", "在", "又", "才", "而", "不", "这"}
)


def is_scrambled(essay: Essay) -> bool:
    if len(essay.words) < _FEWEST_WORDS:
        return False
    return _scrambled_english(essay) if essay.language == "en" else _scrambled_chinese(essay)


def _scrambled_english(essay: Essay) -> bool:
    if 3 * sum(map(is_english, essay.words)) < len(essay.words):
        return True
    fits = [fit for sentence in essay.sentences for fit in word_fits(sentence)]
    # A few words can fit badly by chance.
    return (sum(fits) + 5) / (len(fits) + 5) < _NO_FIT


def _scrambled_chinese(essay: Essay) -> bool:
    """Pairs that Chinese does not allow, such as "，的", against their number by chance."""
    tokens = [word.text for word in tagged("".join(essay.text.split()))]
    if 5 * sum(len(token) for token in tokens if len(token) > 1) < sum(map(len, tokens)):
        return True
    openers, closers = _STOPS | _LEADING, _STOPS | _PARTICLES
    found = sum(first in openers and second in closers for first, second in pairwise(tokens))
    by_chance = (
        sum(token in openers for token in tokens)
        * sum(token in closers for token in tokens)
        / len(tokens)
    )
    return found >= 4 and found > 0.45 * by_chance
