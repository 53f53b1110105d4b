"""Whether a sentence of a summary keeps to the text: its figures, its names and its sense.

A summary must be free to reword, so this allows more of the model's own words than an answer may.
"""

import re
from collections.abc import Sequence

from agents.skills.qa.support import covering, keeps_the_facts, substitutes
from agents.skills.summary.choosing import Sentence, Text
from agents.tools.claims import names, words_of
from prompts.language import HAN

OWN_WORDS = 0.35
FEWEST_WORDS = 2
# A first word has its capital whether or not it is a name, unless it only leads in.
_FIRST_WORD = re.compile(r"\W*([A-Z][^\W\d_]+)\b(?<!ly)(?<!ing)(?<!Overall)")
_FINISHED = re.compile(r"[.!。！]\W{0,2}$")


def grounds_in(claim: str, read: Sequence[Sentence], text: Text) -> list[Sentence]:
    """The sentences that support the claim, the main one first; none if it is not supported."""
    claimed = words_of(claim)
    statements = [sentence.text for sentence in read]
    grounds = [read[place] for place in covering(claim, statements)]
    if len(claimed) < FEWEST_WORDS or not grounds or not _FINISHED.search(claim):
        return []
    said = [sentence.text for sentence in grounds]
    # "He" in the text may rightly become the name that the sentence before it has.
    before = [text.sentences[each.place - 1].text for each in grounds if each.place]
    named = _names(claim)
    stated = set(words_of(" ".join(said))) | (named & set(words_of(" ".join(before))))
    own = set(claimed) - stated
    supported = (
        named.isdisjoint(own)
        and len(own) <= OWN_WORDS * len(set(claimed))
        and keeps_the_facts(claim, "", said, statements)
        and not _swaps_a_name(claim, grounds[0].text, own)
    )
    return grounds if supported else []


def _names(sentence: str) -> set[str]:
    first = _FIRST_WORD.match(sentence)
    return names(sentence) | set(words_of(first[1]) if first else ())


def _swaps_a_name(claim: str, main: str, own: set[str]) -> bool:
    """Whether one name stands where the sentence that it follows has another."""
    claimed, stated = words_of(claim), words_of(main)
    if HAN.search(claim):
        # Chinese has no capitals to show a name, so any new word may be one.
        run = "".join("x" if unit in own else " " for unit in claimed)
        return "xx" in run or substitutes(claimed, stated, set(claimed) - set(stated))
    return substitutes(claimed, stated, _names(claim) - set(stated))
