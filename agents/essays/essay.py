"""An essay, read: what counts, what was set aside, and its slips."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import groupby

from agents.essays.padding import Reason, SetAside, sift
from agents.essays.sentences import (
    Sentence,
    count_words,
    language_of,
    sentences_of,
    subjects_of,
    tidy,
)
from agents.essays.slips import Slip, find_slips
from model.serving.encoders import Embedder
from prompts import Language
from prompts.language import HAN

# About 8,000 English words.
MAX_CHARACTERS = 50_000
# A line with fewer words is a title, a greeting or a signature.
_SHORTEST_PARAGRAPH = 8


@dataclass(frozen=True)
class Essay:
    text: str
    language: Language
    sentences: list[Sentence]
    set_aside: list[SetAside]

    @cached_property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    @cached_property
    def subjects(self) -> set[str]:
        return subjects_of(self.sentences)

    @cached_property
    def paragraphs(self) -> list[list[Sentence]]:
        lines = [list(line) for _, line in groupby(self.sentences, lambda s: s.paragraph)]
        return [line for line in lines if count_words(line) >= _SHORTEST_PARAGRAPH]

    @cached_property
    def slips(self) -> list[Slip]:
        found = [slip for sentence in self.sentences for slip in find_slips(sentence)]
        # What is left of a sentence whose beginning was set aside needs no capital.
        cut = {item.sentence.end + 1 for item in self.set_aside if not item.sentence.closed}
        return [
            s for s in found if (s.kind, s.start) != ("capital", 0) or s.sentence.start not in cut
        ]

    @property
    def length(self) -> int:
        """As a school counts it: in words, or in Chinese characters."""
        return len(self.text.split() if self.language == "en" else HAN.findall(self.text))

    @property
    def fingerprint(self) -> str:
        return blake2b(" ".join(self.words).encode(), digest_size=8).hexdigest()

    def share_set_aside(self, *reasons: Reason) -> float:
        words: Counter[Reason] = Counter()
        for reason, sentence in self.set_aside:
            words[reason] += len(sentence.words)
        return sum(words[reason] for reason in reasons or words) / (
            len(self.words) + words.total() or 1
        )


def read_essay(text: str, embedder: Embedder) -> Essay:
    tidied = tidy(text)
    language = language_of(tidied)
    return Essay(tidied, language, *sift(sentences_of(tidied, language), embedder))
