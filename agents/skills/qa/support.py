"""The self-check after the answer: does the evidence say what this sentence says?

The check errs toward refusal, which costs little: the pupil then gets the source's own words.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from agents.skills.qa.evidence import Extract, bearing_on
from agents.tools.claims import (
    asks_yes_or_no,
    contradicts,
    counted_figures,
    figures,
    is_figure,
    names,
    words_of,
)
from agents.tools.excerpt import sentences_of
from agents.tools.exposition import asks
from model.serving.encoders import Embedder
from prompts import detect_language
from prompts.language import HAN

# A claim may join this many sentences of the evidence.
MOST_SENTENCES = 3
# Of the words that the claim adds to the question, the share that may be the model's own.
OWN_WORDS = 1 / 3
NEARBY_WORDS = 8
SAME_MEANING = 0.75
_PASSIVE = re.compile(r"\bby\b|被|由")
_NEXT_ITEM = re.compile(r"[,;] (?:and |or )?(?=(?:the|an?) )")
_FEWEST_ITEMS = 3
_IS = re.compile(r" (?:is|are) ")


def grounds_for(
    claim: str, question: str, evidence: Sequence[Extract], embedder: Embedder
) -> list[Extract]:
    """The sentences that support the claim, the main one first; none if it is not supported.

    They are all of one source: words gathered from two can say what neither does.
    """
    whole = " ".join(f"{e.source.source} {e.source.locator} {e.source.text}" for e in evidence)
    statements = [sentence for extract in evidence for sentence in sentences_of(extract.text)]
    # What a question of yes or no proposes is the very thing in doubt.
    given = "" if asks_yes_or_no(question) else question
    claimed = set(words_of(claim))
    # The question said back is in the source's words too, and answers nothing.
    if asks(claim) or (given and claimed <= set(words_of(given))):
        return []
    for extract in sorted(evidence, key=lambda e: -len(claimed.intersection(words_of(e.text)))):
        sentences = sentences_of(extract.text)
        relevant = sorted(bearing_on(question, sentences), key=sentences.index)
        is_copied = claim.strip(" \n.。") in extract.text
        if not is_copied and detect_language(claim) != detect_language(extract.text):
            grounds = _translated_from(claim, relevant, embedder)
        else:
            grounds = [relevant[place] for place in covering(claim, relevant)]
            if new_figures := figures(claim) - figures(given):
                # A figure holds only for what its own sentence says of it.
                grounds = [ground for ground in grounds if new_figures & figures(ground)]
            if not (
                grounds
                and figures(claim) <= figures(whole)
                and keeps_the_facts(claim, given, grounds, statements)
                and _keeps_to_the_words(claim, given, grounds, whole)
                and not _takes_another_item(claim, given, grounds)
                and (is_copied or not _is_circular(claim))
            ):
                continue
        if grounds:
            return [Extract(ground, extract.source) for ground in grounds]
    return []


def keeps_the_facts(
    claim: str, given: str, grounds: Sequence[str], statements: Sequence[str]
) -> bool:
    """Its figures, its negations and who did what are those of its grounds, or were `given`."""
    said = " ".join(grounds)
    return (
        figures(claim) <= figures(said) | figures(given)
        and not contradicts(claim, said)
        and not _misplaces_a_figure(claim, given, statements)
        and not _reverses(claim, grounds[0])
    )


def covering(claim: str, statements: Sequence[str]) -> list[int]:
    """A further sentence counts only if it shares two words, so no lone figure can be borrowed."""
    claimed = set(words_of(claim))
    shared = {n: claimed.intersection(words_of(text)) for n, text in enumerate(statements)}
    places: list[int] = []
    while shared and len(places) < MOST_SENTENCES:
        best = max(shared, key=lambda place: len(shared[place] & claimed))
        if not shared[best] & claimed or (places and len(shared[best]) < 2):
            break
        places.append(best)
        claimed -= shared.pop(best)
    return places


def _translated_from(claim: str, statements: Sequence[str], embedder: Embedder) -> list[str]:
    vectors = embedder.embed([claim, *statements])
    closeness = vectors[1:] @ vectors[0]
    nearest = statements[closeness.argmax()]
    faithful = (
        closeness.max() >= SAME_MEANING
        and not contradicts(claim, nearest, translated=True)
        and counted_figures(claim) <= figures(nearest)
    )
    return [nearest] if faithful else []


def _misplaces_a_figure(claim: str, given: str, statements: Sequence[str]) -> bool:
    """Whether the words around a figure fit some other figure of the evidence better."""
    theirs = [found for statement in statements for found in _surroundings(statement)]
    for figure, around in _surroundings(claim):
        fits = [
            (sum(near * around.get(word, 0) for word, near in there.items()), other == figure)
            for other, there in theirs
        ]
        if figure not in words_of(given) and fits and not max(fits)[1]:
            return True
    return False


def _surroundings(text: str) -> list[tuple[str, dict[tuple[str, bool], float]]]:
    """Each figure, with how near each word is to it, on which side."""
    words = words_of(text)
    found = []
    for place, figure in enumerate(words):
        if is_figure(figure):
            nearby = range(max(0, place - NEARBY_WORDS), min(len(words), place + NEARBY_WORDS))
            far_first = sorted(set(nearby) - {place}, key=lambda other: -abs(other - place))
            found.append((figure, {(words[n], n < place): 1 / abs(n - place) for n in far_first}))
    return found


def _keeps_to_the_words(claim: str, given: str, grounds: Sequence[str], whole: str) -> bool:
    claimed, asked, anywhere = words_of(claim), set(words_of(given)), set(words_of(whole))
    added = [unit for unit in claimed if unit not in asked] or claimed
    # A name may come from elsewhere in the evidence, where the sentence has only "he" for it.
    grounded = set(words_of(" ".join(grounds))) | (names(claim) & anywhere)
    own = {unit for unit in added if unit not in grounded}
    # Two Chinese characters say about as much as one English word.
    word = 2 if HAN.search(claim) else 1
    run = "".join("x" if unit in own else " " for unit in claimed)
    return (
        names(claim) <= anywhere
        and claimed[-1] not in own
        and len(own) <= OWN_WORDS * len(set(added))
        and "xx" * word not in run
        and not substitutes(claimed, words_of(grounds[0]), own)
    )


def substitutes(claimed: list[str], stated: list[str], own: set[str]) -> bool:
    """Whether a word of the model's own stands where the source has something else."""
    steps = SequenceMatcher(None, stated, claimed, autojunk=False).get_opcodes()
    return any(
        step == "replace" and own.intersection(claimed[start:end])
        for step, _, _, start, end in steps
    )


def _takes_another_item(claim: str, given: str, grounds: Sequence[str]) -> bool:
    """Of a list, the question points at one item, and the claim answers with another."""
    asked = set(words_of(given))
    added = set(words_of(claim)) - asked
    for ground in grounds:
        items = [set(words_of(item)) for item in _NEXT_ITEM.split(ground)]
        own = [item.difference(*(other for other in items if other is not item)) for item in items]
        meant = [item for item in own[1:] if item & asked and item - asked]
        is_passed_over = bool(meant) and not any(item & added for item in meant)
        if len(items) >= _FEWEST_ITEMS and is_passed_over:
            return True
    return False


def _is_circular(claim: str) -> bool:
    """As when "Potential energy is the electric potential energy per…" takes another's meaning."""
    subject, *predicate = (" ".join(words_of(part)) for part in _IS.split(claim, maxsplit=1))
    return bool(predicate) and " " in subject and f" {subject} " in f" {predicate[0]} "


def _reverses(claim: str, stated: str) -> bool:
    """As when Harold defeats William, in the very words of William defeating Harold."""
    if bool(_PASSIVE.search(claim)) != bool(_PASSIVE.search(stated)) or HAN.search(claim):
        return False
    ours, theirs = (
        set(zip(words, words[1:], words[2:], strict=False))
        for words in (words_of(claim), words_of(stated))
    )
    return any(three[::-1] in theirs and three not in theirs for three in ours)
