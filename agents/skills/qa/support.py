"""The self-check after the answer: does the evidence say what this sentence says?

The check errs toward refusal, which costs little: the pupil then gets the source's own words.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from agents.skills.qa.evidence import Extract, bearing_on
from agents.skills.qa.wording import (
    asks_yes_or_no,
    contradicts,
    counted_figures,
    figures,
    is_figure,
    names,
    words_of,
)
from agents.tools.excerpt import sentences_of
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


def grounds_for(
    claim: str, question: str, evidence: Sequence[Extract], embedder: Embedder
) -> list[Extract]:
    """The sentences that support the claim, the main one first; none if it is not supported."""
    statements = [Extract(text, e.source) for e in evidence for text in sentences_of(e.text)]
    texts = [extract.text for extract in evidence]
    whole = " ".join(f"{e.source.source} {e.source.locator} {e.source.text}" for e in evidence)
    is_copied = any(claim.strip(" \n.。") in text for text in texts)
    translated = not is_copied and detect_language(claim) not in map(detect_language, texts)
    wanted = set().union(*(bearing_on(question, sentences_of(text)) for text in texts))
    relevant = [statement for statement in statements if statement.text in wanted]
    grounds = _nearest(claim, relevant, embedder) if translated else _covering(claim, relevant)
    # What a question of yes or no proposes is the very thing in doubt.
    given = "" if asks_yes_or_no(question) else question
    if new_figures := figures(claim) - figures(given):
        # A figure holds only for what its own sentence says of it.
        grounds = [ground for ground in grounds if translated or new_figures & figures(ground.text)]
    said = " ".join(statement.text for statement in grounds)
    if not grounds or contradicts(claim, said, translated=translated):
        return []
    if translated:
        return grounds if counted_figures(claim) <= figures(said) else []
    supported = (
        figures(claim) <= figures(said) | (figures(given) & figures(whole))
        and not _misplaces_a_figure(claim, given, statements)
        and _keeps_to_the_words(claim, given, grounds[0].text, said, whole)
    )
    return grounds if supported else []


def _nearest(claim: str, statements: Sequence[Extract], embedder: Embedder) -> list[Extract]:
    vectors = embedder.embed([claim, *(statement.text for statement in statements)])
    closeness = vectors[1:] @ vectors[0]
    return [statements[closeness.argmax()]] if closeness.max() >= SAME_MEANING else []


def _covering(claim: str, statements: Sequence[Extract]) -> list[Extract]:
    """A further sentence counts only if it shares two words, so no lone figure can be borrowed."""
    claimed = set(words_of(claim))
    shared = {statement: claimed.intersection(words_of(statement.text)) for statement in statements}
    grounds: list[Extract] = []
    while shared and len(grounds) < MOST_SENTENCES:
        best = max(shared, key=lambda statement: len(shared[statement] & claimed))
        if not shared[best] & claimed or (grounds and len(shared[best]) < 2):
            break
        grounds.append(best)
        claimed -= shared.pop(best)
    return grounds


def _misplaces_a_figure(claim: str, given: str, statements: Sequence[Extract]) -> bool:
    """Whether the words around a figure fit some other figure of the evidence better."""
    theirs = [found for statement in statements for found in _surroundings(statement.text)]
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


def _keeps_to_the_words(claim: str, given: str, main: str, said: str, whole: str) -> bool:
    claimed, asked, anywhere = words_of(claim), set(words_of(given)), set(words_of(whole))
    added = [unit for unit in claimed if unit not in asked] or claimed
    # A name may come from elsewhere in the evidence, where the sentence has only "he" for it.
    grounded = set(words_of(said)) | (names(claim) & anywhere)
    own = {unit for unit in added if unit not in grounded}
    # Two Chinese characters say about as much as one English word.
    word = 2 if HAN.search(claim) else 1
    run = "".join("x" if unit in own else " " for unit in claimed)
    return (
        names(claim) <= anywhere
        and claimed[-1] not in own
        and len(own) <= OWN_WORDS * len(set(added))
        and "xx" * word not in run
        and not _substitutes(claimed, words_of(main), own)
        and not _reverses(claim, main)
    )


def _substitutes(claimed: list[str], stated: list[str], own: set[str]) -> bool:
    """Whether a word of the model's own stands where the source has something else."""
    steps = SequenceMatcher(None, stated, claimed, autojunk=False).get_opcodes()
    return any(
        step == "replace" and own.intersection(claimed[start:end])
        for step, _, _, start, end in steps
    )


def _reverses(claim: str, stated: str) -> bool:
    """As when Harold defeats William, in the very words of William defeating Harold."""
    if bool(_PASSIVE.search(claim)) != bool(_PASSIVE.search(stated)) or HAN.search(claim):
        return False
    ours, theirs = (
        set(zip(words, words[1:], words[2:], strict=False))
        for words in (words_of(claim), words_of(stated))
    )
    return any(three[::-1] in theirs and three not in theirs for three in ours)
