"""How like a written question is to a person's. All figures are out of 100."""

import re
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean

from agents.tools.terms import stem

Pairs = Sequence[tuple[str, str]]

_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_RESAMPLES = 200


def tokens(text: str) -> list[str]:
    """Without case or punctuation, which some sets' questions lack."""
    return _TOKEN.findall(text.casefold())


def bleu_4(pairs: Pairs) -> float:
    """Over the whole set. Each pair is what was written and its reference."""
    from sacrebleu.metrics.bleu import BLEU

    written, references = ([" ".join(tokens(pair[side])) for pair in pairs] for side in (0, 1))
    return float(BLEU(tokenize="none", force=True).corpus_score(written, [references]).score)


def rouge_l(pairs: Pairs) -> float:
    return 100 * fmean(_rouge_l(tokens(ours), tokens(theirs)) for ours, theirs in pairs)


def meteor(pairs: Pairs) -> float:
    """With words matched by their stems, but not by WordNet's synonyms."""
    stems = ([[stem(word) for word in tokens(text)] for text in pair] for pair in pairs)
    return 100 * fmean(_meteor(ours, theirs) for ours, theirs in stems)


def distinct(texts: Sequence[str], n: int) -> float:
    words = list(map(tokens, texts))
    runs = [tuple(each[at : at + n]) for each in words for at in range(len(each) - n + 1)]
    return 100 * len(set(runs)) / max(len(runs), 1)


def gain(metric: Callable[[Pairs], float], ours: Pairs, theirs: Pairs) -> dict[str, float]:
    """The difference on the same rows, with its 95% interval by the bootstrap."""
    chance, rows = Random(0), range(len(ours))
    samples = (chance.choices(rows, k=len(rows)) for _ in range(_RESAMPLES))
    gains = sorted(
        metric([ours[row] for row in sample]) - metric([theirs[row] for row in sample])
        for sample in samples
    )
    tail = _RESAMPLES // 40
    return {"points": metric(ours) - metric(theirs), "from": gains[tail], "to": gains[-tail - 1]}


def _rouge_l(ours: Sequence[str], theirs: Sequence[str]) -> float:
    common = [0] * (len(theirs) + 1)
    for word in ours:
        above = common[:]
        for at, other in enumerate(theirs):
            common[at + 1] = above[at] + 1 if word == other else max(above[at + 1], common[at])
    return 2 * common[-1] / max(len(ours) + len(theirs), 1)


def _meteor(ours: Sequence[str], theirs: Sequence[str]) -> float:
    free = dict(enumerate(theirs))
    aligned: list[tuple[int, int]] = []
    for at, word in enumerate(ours):
        places = [place for place, other in free.items() if other == word]
        if places:
            following = aligned[-1][1] + 1 if aligned else 0
            aligned.append((at, following if following in places else places[0]))
            del free[aligned[-1][1]]
    if not aligned:
        return 0.0
    chunks = sum((at - 1, place - 1) not in aligned for at, place in aligned)
    mean = len(aligned) / (0.9 * len(theirs) + 0.1 * len(ours))
    return mean * (1 - 0.5 * (chunks / len(aligned)) ** 3)
