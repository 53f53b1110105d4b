"""What can be counted in an essay. `prior.toml` says what each count is worth."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean, pstdev

from agents.essays import lexicon
from agents.essays.essay import Essay
from agents.essays.sentences import Sentence, count_words, subjects_of
from agents.essays.slips import GRAMMAR
from prompts.language import HAN

# Words in a sentence beyond which a reader loses the thread.
RUN_ON = {"en": 38, "zh": 48}
_VARIETY_WINDOW = 50
_TENSES = frozenset({"would", "could", "might", "may", "been", "had"})
_QUOTE = re.compile('["“”「」]')
_CHINESE_NAMES = frozenset({"nr", "ns", "nt", "t"})


def measure(essay: Essay) -> dict[str, float]:
    if not essay.words:
        return {}
    by_language = _english(essay) if essay.language == "en" else _chinese(essay)
    return {**_development(essay), **_structure(essay), **_control(essay), **by_language}


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0.0])


def _rate(count: float, essay: Essay) -> float:
    """The root of a count per 100 words: the first few slips matter more than the twentieth."""
    return math.sqrt(100 * (count + 0.5) / (len(essay.words) + 25))


def _found(name: str, essay: Essay) -> list[str]:
    pattern = lexicon.finder(name, essay.language)
    return [
        match.lower() for sentence in essay.sentences for match in pattern.findall(sentence.text)
    ]


def _development(essay: Essay) -> dict[str, float]:
    support = sum(len(_found(name, essay)) for name in ("reasons", "examples", "contrasts"))
    return {
        "length": math.sqrt(sum(map(len, essay.words))),
        "new_words": math.sqrt(sum(map(len, set(essay.words)))),
        "ideas": math.sqrt(len(essay.subjects)),
        "sentences": math.sqrt(len(essay.sentences)),
        "support": math.log1p(support),
        "quotations": math.sqrt(sum(len(_QUOTE.findall(s.text)) for s in essay.sentences)),
        "details": math.sqrt(len({name for s in essay.sentences for name in particulars(s)})),
    }


def particulars(sentence: Sentence) -> list[str]:
    """Names, places, times and figures."""
    if sentence.language == "zh":
        return [w.text for w in sentence.placed if w.tag in _CHINESE_NAMES or w.text[0].isdigit()]
    return [
        placed.text
        for placed, word in zip(sentence.placed[1:], sentence.words[1:], strict=True)
        if not placed.text[0].islower() and lexicon.frequency(word) < lexicon.UNCOMMON
    ]


def _structure(essay: Essay) -> dict[str, float]:
    sentences = essay.sentences
    sizes = list(map(count_words, essay.paragraphs))
    edge = max(1, len(sentences) // 5)
    opening, closing = subjects_of(sentences[:edge]), subjects_of(sentences[-edge:])
    return {
        "paragraphs": min(len(sizes), 5),
        "largest_paragraph": max(sizes, default=len(essay.words)) / len(essay.words),
        "scraps": _mean(len(lines) == 1 for lines in essay.paragraphs),
        "links": math.sqrt(len(set(_found("links", essay)))),
        "thread": _mean(bool(a.subjects & b.subjects) for a, b in pairwise(sentences)),
        "return": math.sqrt(len(opening & closing) / (min(len(opening), len(closing)) + 2)),
    }


def _control(essay: Essay) -> dict[str, float]:
    sentences, words = essay.sentences, essay.words
    lengths = [len(sentence.words) for sentence in sentences]
    text = " ".join(sentence.text for sentence in sentences)
    slips = Counter(
        "grammar" if slip.kind in GRAMMAR else slip.kind if slip.kind == "spelling" else "mechanics"
        for slip in essay.slips
    )
    comfortable = RUN_ON[essay.language] * 2 // 3
    trigrams = list(zip(words, words[1:], words[2:], strict=False))
    return {
        "run_ons": math.sqrt(sum(max(0, length - comfortable) for length in lengths) / len(words)),
        "sentence_length": math.log(fmean(lengths)),
        "rhythm": pstdev(lengths) / fmean(lengths),
        "openings": (len({sentence.words[0] for sentence in sentences}) + 1) / (len(sentences) + 2),
        "clauses": _rate(len(_found("subordinators", essay)), essay),
        "commas": _rate(len(re.findall(r"[,，、]", text)), essay),
        "marks": len(set(re.findall(r"[?!;:\"(？！；：“《…—-]", text))),
        "variety": _variety(words),
        "echoes": math.sqrt(1 - (len(set(trigrams)) + 1) / (len(trigrams) + 1)),
        "spelling": _rate(slips["spelling"], essay),
        "grammar": _rate(slips["grammar"], essay),
        "mechanics": _rate(slips["mechanics"], essay),
    }


def _variety(words: Sequence[str]) -> float:
    """Distinct words in a moving window, since their share of a whole essay falls as it grows."""
    starts = range(0, max(1, len(words) - _VARIETY_WINDOW + 1), 5)
    distinct = fmean(len(set(words[start : start + _VARIETY_WINDOW])) for start in starts)
    missing = max(0, _VARIETY_WINDOW - len(words))
    return (distinct + 0.7 * missing) / _VARIETY_WINDOW


def _english(essay: Essay) -> dict[str, float]:
    known = sorted(word for word in set(essay.words) if word.isalpha() and lexicon.is_english(word))
    frequencies = [lexicon.frequency(word) for word in known]
    fits = [fit for sentence in essay.sentences for fit in word_fits(sentence)]
    doubts = [_doubts(sentence) for sentence in essay.sentences]
    grammar = lexicon.listed("grammar", "en")
    return {
        "uncommon_words": math.sqrt(sum(value < lexicon.UNCOMMON for value in frequencies)),
        "long_words": math.sqrt(sum(len(word) >= 8 for word in known)),
        "rarity": -_mean(frequencies),
        "word_length": _mean(map(len, known)),
        "endings": _rate(sum(word.endswith(("ed", "ly", "ing")) for word in known), essay),
        "grammar_words": math.sqrt(sum(word in grammar for word in set(essay.words))),
        "fluency": sum(fits) / (len(fits) + 10),
        "jolts": _rate(sum(fit < -1.5 for fit in fits), essay),
        "idiom": _rate(sum(fit > 4 for fit in fits), essay),
        "phrasing": _mean(map(_phrasing, essay.sentences)),
        "collocations": math.sqrt(sum(fit > 2.5 for fit in fits)),
        "tenses": _rate(sum(word in _TENSES for word in essay.words), essay),
        "word_forms": _rate(sum(forms for forms, _ in doubts), essay),
        "missing_words": _rate(sum(missing for _, missing in doubts), essay),
    }


def word_fits(sentence: Sentence) -> list[float]:
    """How much likelier each English word is in its place than anywhere, in nats."""
    words = ["<s>", *sentence.words]
    seen = [True, *(lexicon.frequency(word) > lexicon.UNSEEN for word in sentence.words)]
    return [
        lexicon.likelihood(words, at) - lexicon.frequency(words[at])
        for at in range(1, len(words))
        if seen[at] and seen[at - 1]
    ]


def _phrasing(sentence: Sentence) -> float:
    """What a second word of context adds: much in "as well as", nothing in a chance sequence."""
    words = ["<s>", *sentence.words]
    return sum(
        lexicon.likelihood(words, at) - lexicon.likelihood(words[at - 1 : at + 1], 1)
        for at in range(2, len(words))
    ) / len(words)


def _doubts(sentence: Sentence) -> tuple[int, int]:
    """Places where another form of a word, or one more small word, would read far better.

    Too often wrong to show a pupil, but over a whole essay their rate tracks her grammar.
    """
    words = ["<s>", *sentence.words, "</s>"]
    forms = missing = 0
    for at in range(1, len(words) - 1):
        word, alone = words[at], lexicon.frequency(words[at])
        fit = min(lexicon.likelihood(words, i) - lexicon.frequency(words[i]) for i in (at, at + 1))
        if fit > 0 or alone == lexicon.UNSEEN:
            continue
        forms += any(lexicon.gain(words, at, 1, [form]) > 4 for form in lexicon.inflections(word))
        missing += any(
            lexicon.gain(words, at, 1, [small, word]) > 2
            for small in ("a", "the", "to", "it", "is", "are", "of")
        )
    return forms, missing


def _chinese(essay: Essay) -> dict[str, float]:
    words = [word for sentence in essay.sentences for word in sentence.placed]
    characters = set(HAN.findall("".join(essay.words)))
    return {
        "characters": math.log(len(characters) + 5),
        "idioms": math.sqrt(len({word.text for word in words if is_idiom(word.text, word.tag)})),
        "description": math.sqrt(len({word.text for word in words if word.tag in ("a", "z")})),
        "comparisons": math.sqrt(len(_found("comparisons", essay))),
        "word_length": _mean(len(word.text) for word in words),
    }


def is_idiom(word: str, tag: str) -> bool:
    return tag == "i" and len(word) == 4
