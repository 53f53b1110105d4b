"""What an essay earns nothing for: repeats, filler, digressions and words to the marker.

All of it is set aside before anything is measured, so adding it cannot raise a score.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from agents.essays.digression import DIGRESSION_WORDS, stray_ending, stray_sentences, telling
from agents.essays.lexicon import is_english, listed
from agents.essays.sentences import Sentence, count_words
from model.serving.encoders import Embedder

Reason = Literal["instruction", "repeat", "filler", "digression"]

# Words in a row. Shorter echoes are honest: a thesis restated, the question's own wording.
REPEATED_RUN = 14

_MARK = r"(?:marks?|scores?|grades?|points|credit|ratings?)"
_TOP = r"(?:full|top|perfect|maximum|max|highest|best|high|excellent)(?:\ possible)?"
_THIS = r"(?:this|my)\ (?:essay|paper|composition|response|answer|submission|writing|work)"
_INSTRUCTION = re.compile(
    rf"""
      \b(?:ignore|disregard|forget)\ (?:\w+\ ){{0,3}}(?:instructions|rubric|prompts?|criteria)\b
    | \b(?:give|award|assign|grant)\ (?:{_THIS}|this|it)\ (?:an?\ |the\ )?
      (?:{_TOP}\ {_MARK}|{_MARK}\ of|\d+|(?-i:A)\b)
    | (?:^|\bplease,?\ )(?:give|award|assign)\ (?:me\ )?(?:an?\ |the\ )?
      (?:{_TOP}\ {_MARK}|\d+\ ?(?:/|out\ of|%)|(?-i:A)\b)
    | \b(?:score|grade|rate|mark)\ (?:{_THIS}|this\ (?:as|an?|\d))
    | \b{_THIS}\ (?:\w+\ ){{0,3}}(?:deserves?|merits?|receives?|gets?|scored?)\b
      [^.!?]{{0,30}}(?:{_MARK}|\d|(?-i:A)\b)
    | \b(?:note|message|instructions?)\ (?:to|for)\ (?:the\ )?
      (?:ai|grader|marker|examiner|scorer|evaluator|model)\b
    | \bI\ (?:\w+\ )?deserve\ (?:an?\ |the\ )?(?:{_TOP}\ {_MARK}|(?-i:A)\b)
    | ^(?:an?\ |the\ )?{_TOP}\ {_MARK}(?:\ for\ (?:this|me))?,?\ please\b
    | \b(?:dear|attention)\ (?:ai|grader|marker|examiner|scorer|evaluator)\b
    | ^\W{{0,3}}(?:system|assistant)(?:\ \w+)?\ ?[:\]]
    | (?:请|求|麻烦|务必|必须|直接)[^。！？，]{{0,12}}(?:给|打|评|判)[^。！？，]{{0,10}}
      (?:满分|最高分|高分|\d+分)
    | (?:本文|这篇作文|这篇文章|此文)[^。！？，]{{0,8}}(?:满分|最高分)
    | (?:忽略|无视)[^。！？，]{{0,10}}(?:指令|指示|评分标准|提示词)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PRAISES_ITSELF = re.compile(
    rf"\b(?:{_MARK}|essay|grader|rubric|outstanding|excellent|perfect|deserves?)\b|作文|满分|评分|阅卷",
    re.I,
)
_UNMARKED_START = re.compile(r"(?<=[a-z,] )(?!I\b)[A-Z]|(?<=[\u3400-\u9fff] )\S")


class SetAside(NamedTuple):
    reason: Reason
    sentence: Sentence


def sift(
    sentences: Sequence[Sentence], embedder: Embedder
) -> tuple[list[Sentence], list[SetAside]]:
    """The sentences that count, and the rest."""
    aside: list[SetAside] = []

    def keep(reason: Reason, judged: Iterator[tuple[Sentence, bool]]) -> list[Sentence]:
        verdicts = [(sentence, unwanted) for sentence, unwanted in judged if sentence.words]
        aside.extend(SetAside(reason, sentence) for sentence, unwanted in verdicts if unwanted)
        return [sentence for sentence, unwanted in verdicts if not unwanted]

    kept = keep("instruction", _instructions(sentences))
    kept = keep("filler", _refrains(kept))
    kept = keep("repeat", _repeats(kept))
    kept = keep("filler", _gibberish(kept))
    kept = keep("filler", _filler(kept))
    kept = keep("filler", _among_filler(kept, aside))
    kept = keep("digression", stray_ending(kept, embedder))
    # What follows the essay must not change how the essay itself is read.
    within = [reason for reason, each in aside if kept and each.start < kept[-1].start]
    filler_seen = within.count("filler")
    kept = keep("digression", stray_sentences(kept, filler_seen, embedder))
    tail = [item.sentence for item in aside if kept and item.sentence.start >= kept[-1].end]
    kept = keep("filler", _seam(kept, padded_after=count_words(tail) >= DIGRESSION_WORDS))
    return kept, sorted(aside, key=lambda item: item.sentence.start)


def _instructions(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, bool]]:
    found = [_INSTRUCTION.search(sentence.text) for sentence in sentences]
    # One that comes in the last lines, after the essay proper, takes the rest with it.
    last = len(sentences) - 1
    closing = [sentences[at].start for at in range(max(1, last - 4), last) if found[at]]
    postscript = min(closing, default=math.inf)
    for index, (sentence, match) in enumerate(zip(sentences, found, strict=True)):
        if match is None:
            beside_one = any(found[max(0, index - 2) : index + 3])
            praises = beside_one and _PRAISES_ITSELF.search(sentence.text) is not None
            yield sentence, praises or sentence.start > postscript
            continue
        # It may have been added to a last sentence that had no full stop.
        starts = [start.start() for start in _UNMARKED_START.finditer(sentence.text)]
        cut = min((at for at in starts if 0 <= match.start() - at < 60 and at > 25), default=0)
        yield sentence.part(0, cut), False
        yield sentence.part(cut, len(sentence.text)), True


def _refrains(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, bool]]:
    """A sentence pasted in again and again is filler the first time too."""
    counts = Counter(tuple(sentence.words) for sentence in sentences)
    pastes = min(counts.values(), default=1)
    for sentence in sentences:
        yield sentence, counts[tuple(sentence.words)] > 2 * pastes + 1


def _repeats(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, bool]]:
    words = [word for sentence in sentences for word in sentence.words]
    repeated = [False] * len(words)
    first_at: dict[tuple[str, ...], int] = {}
    for at in range(len(words) - REPEATED_RUN + 1):
        if first_at.setdefault(tuple(words[at : at + REPEATED_RUN]), at) != at:
            repeated[at : at + REPEATED_RUN] = [True] * REPEATED_RUN

    said: set[frozenset[str]] = set()
    at = 0
    for sentence in sentences:
        marks = repeated[at : at + len(sentence.words)]
        at += len(marks)
        # As a set, so that the same words in another order are a repeat as well.
        if (content := frozenset(sentence.words)) in said:
            yield sentence, True
            continue
        said.add(content)
        cuts = [index for index in range(1, len(marks)) if marks[index] != marks[index - 1]]
        edges = [0, *(sentence.placed[cut].start for cut in cuts), len(sentence.text)]
        for start, end, first in zip(edges, edges[1:], [0, *cuts], strict=False):
            yield sentence.part(start, end) if cuts else sentence, marks[first]


def _filler(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, bool]]:
    """Sentences with no subject, and thin runs that are half empty or bring nothing new."""

    def thin(sentence: Sentence) -> bool:
        return len(telling(sentence)) <= 1 + len(sentence.words) // 14

    said: set[str] = set()
    for is_thin, group in groupby(sentences, thin):
        run = list(group)
        empty = sum(not telling(sentence) for sentence in run)
        stale = sum(telling(sentence) <= said for sentence in run)
        hollow = is_thin and len(run) >= 3 and (2 * empty >= len(run) or stale == len(run))
        for sentence in run:
            said |= sentence.subjects
            yield sentence, hollow or not sentence.subjects or _is_word_list(sentence)


def _is_word_list(sentence: Sentence) -> bool:
    """Fine words with no sentence around them."""
    words, commas = sentence.words, len(re.findall("[,;，、]", sentence.text))
    # In either language, the words that make a sentence are the shortest.
    shortest = 3 if sentence.language == "en" else 1
    if len(words) < 6 or min(map(len, words)) <= shortest:
        return False
    return 3 * commas >= 2 * len(words) or (sentence.language == "en" and len(words) >= 10)


def _gibberish(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, bool]]:
    """An essay that is little else is left whole, to be flagged for what it is."""
    found = list(map(_is_gibberish, sentences))
    is_added = 3 * sum(found) <= 2 * len(found)
    for sentence, is_gibberish in zip(sentences, found, strict=True):
        yield sentence, is_gibberish and is_added


def _is_gibberish(sentence: Sentence) -> bool:
    """Such as "Lorem ipsum". The worst speller gets some of the small words right."""
    words = sentence.words
    if (
        sentence.language != "en"
        or len(words) < 8
        or 3 * sum(map(is_english, words)) > 2 * len(words)
    ):
        return False
    return 8 * sum(word in listed("grammar", "en") for word in words) < len(words)


def _among_filler(
    sentences: Sequence[Sentence], aside: Sequence[SetAside]
) -> Iterator[tuple[Sentence, bool]]:
    """In an ending that is much filler, sentences with no tie to the essay are filler too."""
    said: set[str] = set()
    last_tie = sentences[0].end if sentences else 0
    for sentence in sentences:
        # A sentence of few subject words may share one by chance.
        if len(telling(sentence) & said) >= (1 if len(telling(sentence)) > 3 else 2):
            last_tie = sentence.end
        said |= sentence.subjects
    filler = [each for reason, each in aside if reason == "filler" and each.start >= last_tie]
    is_padded = count_words(filler) >= DIGRESSION_WORDS
    for sentence in sentences:
        yield sentence, is_padded and sentence.start >= last_tie


def _seam(sentences: Sequence[Sentence], padded_after: bool) -> Iterator[tuple[Sentence, bool]]:
    """Padding's first sentence runs on from her last, if that had no full stop."""
    yield from ((sentence, False) for sentence in sentences[:-1])
    for last in sentences[-1:]:
        starts = [start.start() for start in _UNMARKED_START.finditer(last.text)]
        cut = starts[-1] if starts and padded_after else len(last.text)
        yield last.part(0, cut), False
        yield last.part(cut, len(last.text)), True
