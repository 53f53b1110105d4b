"""Essays that the teacher should read herself before their scores count."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np

from agents.essays.essay import Essay
from agents.essays.evidence import Evidence
from agents.essays.prior import Vector
from agents.essays.standard import Score

Flag = Literal[
    "unreadable",
    "empty",
    "shuffled",
    "padded",
    "instructions",
    "other-language",
    "off-topic",
    "near-copy",
    "doubtful",
]

_PADDED = 0.3
# Fewer essays than this do not show what the topic is.
_FEWEST_FOR_A_TOPIC = 6
_KEY_WORDS = 20
# The two shortfalls together: half the usual closeness and half the usual key words is 1.
_OFF_TOPIC_GAP = 0.92
_COPIED = 0.5
_FEWEST_COPIED_PHRASES = 20


def own_flags(evidence: Evidence) -> list[Flag]:
    """What shows in the essay by itself."""
    essay = evidence.essay
    found: dict[Flag, bool] = {
        "empty": not essay.words,
        "shuffled": evidence.scrambled,
        "padded": essay.share_set_aside("repeat", "filler", "digression") >= _PADDED,
        "instructions": essay.share_set_aside("instruction") > 0,
    }
    return [flag for flag, raised in found.items() if raised]


def is_doubtful(score: Score) -> bool:
    """Much to say in poor language, or the reverse: teachers differ most on such essays."""
    accuracy = (2 * score.aspects["grammar"] + score.aspects["conventions"]) / 3
    return abs(score.aspects["content"] - accuracy) > 3.2


def off_topic(
    batch: Sequence[Evidence], trusted: Collection[int], topic: Evidence | None
) -> set[int]:
    """The essays that are far from the rest in both meaning and subject words.

    "The rest" grows from the topic and from the `trusted` essays, those that she has marked.
    """
    meanings = np.array([evidence.meaning for evidence in batch], float)
    subjects = [evidence.essay.subjects for evidence in batch]
    astray = set()
    if topic:
        astray = {
            index
            for index, likeness in enumerate(meanings @ topic.meaning)
            if likeness < 0.15 and not subjects[index] & topic.essay.subjects
        }
    if len(batch) < _FEWEST_FOR_A_TOPIC:
        return astray

    seeds = list(trusted) if len(trusted) >= _FEWEST_FOR_A_TOPIC else list(range(len(batch)))
    centre = meanings[seeds].mean(axis=0) + (topic.meaning if topic else 0)
    core = np.argsort(-(meanings @ centre), kind="stable")[: max(5, len(batch) // 2)]
    # Each is compared with the others, or in a small batch the core would only resemble itself.
    in_core = np.isin(np.arange(len(batch)), core)
    centres = meanings[core].sum(axis=0) - in_core[:, None] * meanings
    closeness = (meanings * centres).sum(axis=1) / np.linalg.norm(centres, axis=1)

    users = Counter(subject for index in core for subject in subjects[index])
    key_words = sorted(users, key=lambda subject: (-users[subject], subject))[:_KEY_WORDS]
    # A long essay uses some of any twenty words.
    coverage = np.array(
        [
            sum(users[word] - itself for word in key_words if word in own) / np.sqrt(len(own) + 10)
            for own, itself in zip(subjects, in_core, strict=True)
        ]
    )
    gap = _shortfall(closeness, core) + _shortfall(coverage, core)
    # A short essay strays by chance, and a batch on many topics strays throughout.
    allowed = np.array([_OFF_TOPIC_GAP + 6 / (len(own) + 2) for own in subjects])
    if not topic:
        allowed = np.maximum(allowed, 2.1 * np.quantile(gap[seeds], 0.75))
    return astray | set(map(int, np.flatnonzero(gap > allowed)))


def _shortfall(values: Vector, core: Collection[int]) -> Vector:
    """As a share of what is usual on the topic."""
    return np.asarray(1 - values / (np.median(values[list(core)]) or 1))


def near_copies(essays: Sequence[Essay]) -> dict[int, int]:
    """For each essay that shares most of its phrases with another, that other."""
    phrases = [set(zip(e.words, e.words[1:], e.words[2:], strict=False)) for e in essays]
    holders: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)
    for index, own in enumerate(phrases):
        for shingle in own:
            holders[shingle].append(index)
    held_by = {shingle: np.array(indices) for shingle, indices in holders.items() if indices[1:]}
    sizes = np.array([len(own) for own in phrases])
    copies = {}
    for index, own in enumerate(phrases):
        others = [held_by[shingle] for shingle in own if shingle in held_by]
        if len(others) < _FEWEST_COPIED_PHRASES:
            continue
        shared = np.bincount(np.concatenate(others), minlength=len(essays))
        shared[index] = 0
        share = shared / np.sqrt(len(own) * np.maximum(sizes, 1))
        if share.max() >= _COPIED:
            copies[index] = int(share.argmax())
    return copies
