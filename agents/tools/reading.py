"""Where in an English passage the answer stands, and how surely."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from agents.tools.excerpt import places_that_matter, sentences_of
from agents.tools.exposition import asks, exposition, is_heading
from model.serving.encoders import Reader
from prompts import detect_language

READ_TOKENS = 150

# The reader knows only questions that ask for something: no keywords, and no yes or no.
_OPEN_QUESTION = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)s?\b", re.I)


@dataclass(frozen=True)
class Reading:
    # All that the passage explains.
    sentences: tuple[str, ...]
    # The places of those that hold the answer.
    answer: range
    # In logits. Below zero, the reader would rather say that there is no answer.
    margin: float


def can_read(question: str, passage: str) -> bool:
    in_english = detect_language(question) == detect_language(passage) == "en"
    return in_english and _OPEN_QUESTION.search(question) is not None


@lru_cache(maxsize=256)
def find_answer(question: str, passage: str, reader: Reader) -> Reading:
    """Blocks. Remembered, so checking a passage and then answering from it costs one reading."""
    sentences = tuple(sentences_of(exposition(passage, question)))
    if not (places := places_that_matter(question, sentences, READ_TOKENS)):
        return Reading(sentences, range(0), -math.inf)
    found = reader.find(question, [sentences[place] for place in places])
    first, last = places[found.first], places[found.last]
    # A heading, or a question that the book puts, only announces what comes next.
    while first + 1 < len(sentences) and (is_heading(sentences[first]) or asks(sentences[first])):
        first += 1
    return Reading(sentences, range(first, max(first, min(last, first + 1)) + 1), found.margin)
