"""Sentences that are about something else: they share neither words nor meaning with the essay."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import takewhile
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from agents.essays.lexicon import listed, stems
from agents.essays.sentences import Sentence, count_words
from model.serving.encoders import Embedder

DIGRESSION_WORDS = 20
# The cosine with the body below which an ending digresses, even with a word in common.
_UNRELATED = 0.14
# The same for a sentence, if it has no word in common.
_ADRIFT = 0.25
# The events of a story drift too, but not so far on average.
_FAR_ADRIFT = 0.115
# To the encoder, a Chinese sentence that names little is this much like any passage.
_BARE_CHINESE = 0.18
# So many loose sentences in a row are too many in an essay of any length.
_RUN = 4
# How many new words one carried over from the body outweighs: leniently, then strictly.
_TIE_WEIGHTS = (7, 1000)
# The encoder reads 128 tokens.
GIST_WORDS = {"en": 90, "zh": 70}


def gist(sentences: Sequence[Sentence]) -> str:
    """Sentences from all through a passage, as many as the encoder reads at once."""
    if not sentences:
        return ""
    room = GIST_WORDS[sentences[0].language]
    pieces = [sentence.excerpt(room // 2) for sentence in sentences]
    total = sum(min(len(sentence.words), room // 2) for sentence in sentences)
    return " ".join(pieces[:: max(1, round(total / room))])


def stray_sentences(
    sentences: Sequence[Sentence], filler_seen: int, embedder: Embedder
) -> Iterator[tuple[Sentence, bool]]:
    """Wherever they stand. Words pick the suspects, so an honest essay seldom needs the encoder."""
    ties = _ties_to_core(sentences)
    tied = [sentence for sentence, count in zip(sentences, ties, strict=True) if count]
    in_story = _in_the_story(sentences, tied)
    loose = {at for at, count in enumerate(ties) if tied and not count and not in_story[at]}
    # Any essay has a few sentences that could be from anywhere.
    allowed = 3 + 0.08 * min(len(sentences), 30)

    @cache
    def core() -> NDArray[np.float32]:
        return np.asarray(embedder.embed([gist(tied)])[0])

    @cache
    def likeness(at: int) -> float:
        sentence = sentences[at]
        cosine = float(embedder.embed([gist([sentence])])[0] @ core())
        is_bare = sentence.language == "zh" and len(telling(sentence)) <= 3
        return cosine - _BARE_CHINESE * is_bare

    def are_too_many(found: Collection[int]) -> bool:
        in_a_row = any(all(at + step in found for step in range(1, _RUN)) for at in found)
        return in_a_row or len(found) + filler_seen >= allowed

    strays = {at for at in loose if likeness(at) < _ADRIFT} if are_too_many(loose) else set()
    is_padded = strays and are_too_many(strays) and fmean(map(likeness, strays)) < _FAR_ADRIFT
    waiting = list(strays) if is_padded else []
    if not waiting:
        ending = range(len(sentences) - 1, 0, -1)
        strays = set(takewhile(lambda at: at in loose and likeness(at) < _FAR_ADRIFT, ending))
    # Beside such a sentence, one word in common is more likely chance than a tie.
    while waiting:
        at = waiting.pop()
        for near in {max(0, at - 1), min(len(sentences) - 1, at + 1)} - strays:
            if ties[near] == 1 and likeness(near) < _UNRELATED:
                strays.add(near)
                waiting.append(near)
    for at, sentence in enumerate(sentences):
        yield sentence, at in strays


def _in_the_story(sentences: Sequence[Sentence], core: Sequence[Sentence]) -> list[bool]:
    """A story moves from subject to subject, and is held together by its people and its tense."""
    told = [word for sentence in core for word in sentence.words]
    lists = [listed(name, each.language) for each in core[:1] for name in ("characters", "past")]
    signs = [own for own in lists if sum(word in own for word in told) > len(told) / 70]
    return [any(own.intersection(each.words) for own in signs) for each in sentences]


def _ties_to_core(sentences: Sequence[Sentence]) -> list[int]:
    """How many telling words each sentence shares with the core of the essay.

    The core is the longest group of sentences that such words join to one another.
    """
    words = list(map(telling, sentences))
    users = defaultdict(list)
    for at, own in enumerate(words):
        for word in own:
            users[word].append(at)
    ties = [sum(len(users[word]) > 1 for word in own) for own in words]
    groups, placed = [], set()
    for first in range(len(sentences)):
        if ties[first] and first not in placed:
            group, waiting = {first}, [first]
            while waiting:
                joined = {at for word in words[waiting.pop()] for at in users.pop(word, ())}
                waiting += joined - group
                group |= joined
            groups.append(group)
            placed |= group
    if not groups and len(sentences) > _RUN:
        # A short essay among its padding: nothing is joined, so one sentence has to stand for it.
        longest = max(sentences, key=lambda sentence: len(sentence.words))
        return [int(sentence is longest) for sentence in sentences]
    core = max(groups, key=lambda group: sum(len(words[at]) for at in group), default=set())
    return [count * (at in core) for at, count in enumerate(ties)]


def stray_ending(
    sentences: Sequence[Sentence], embedder: Embedder
) -> Iterator[tuple[Sentence, bool]]:
    """An ending that shares neither words nor meaning with what went before."""
    cuts = dict.fromkeys(_last_tie(sentences, weight) for weight in _TIE_WEIGHTS)
    cut = next((at for at in cuts if _leaves(sentences[:at], sentences[at:], embedder)), None)
    for index, sentence in enumerate(sentences):
        yield sentence, cut is not None and index >= cut


def _leaves(body: Sequence[Sentence], ending: Sequence[Sentence], embedder: Embedder) -> bool:
    if count_words(ending) < DIGRESSION_WORDS:
        return False
    before, after = (set[str]().union(*map(telling, part)) for part in (body, ending))
    # The longer the body, the less likely an honest ending is to use none of its words.
    unrelated = min(0.5, 0.1 + count_words(body) / 500)
    if ties := len(before & after):
        unrelated = min(unrelated, _UNRELATED + 0.1 * (15 * ties < len(after)))
    vectors = embedder.embed([gist(body), gist(ending)])
    return float(vectors[0] @ vectors[1]) < unrelated


def telling(sentence: Sentence) -> set[str]:
    """Words such as "life" and "world" tie any passage to any other."""
    return sentence.subjects - stems("broad", sentence.language)


def _last_tie(sentences: Sequence[Sentence], tie_weight: int) -> int:
    """Where to cut so that the ending has most new subject words and fewest from the body.

    What each word adds to each cut is tallied as running differences, which keeps this linear.
    """
    first_use: dict[str, int] = {}
    changes = [0] * (len(sentences) + 1)
    for index, sentence in enumerate(sentences):
        for subject in telling(sentence):
            first = first_use.setdefault(subject, index)
            start, worth = (0, 1) if first == index else (first + 1, -tie_weight)
            changes[start] += worth
            changes[index + 1] -= worth

    total = count_words(sentences)
    best, best_cut, strangeness, body = 0, len(sentences), changes[0], 0
    for cut in range(1, len(sentences)):
        strangeness += changes[cut]
        body += len(sentences[cut - 1].words)
        # A story may leave its opening behind, so a long ending must be the lesser part.
        if strangeness > best and total - body <= max(body, min(3 * body, 120)):
            best, best_cut = strangeness, cut
    return best_cut
