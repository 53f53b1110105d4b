"""What the reward model reads in a reply, beside its meaning: its phrasing and its shape.

Both are taken relative to the conversation. A word that comes from the problem is just that, and
a number is the pupil's last, an earlier one or a new one, so what is learnt on one problem holds
for the next.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from pydantic import BaseModel

from model.data.rows import Pair

_TOKEN = re.compile(r"\d[\d,.]*\d|[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[^\w\s]|\n")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？]")
# Characters at the end of a conversation: what the pupil has just concluded.
_LAST = 120
# Words in more than this share of conversations belong to the language, not to a problem.
_COMMON = 0.07
_LONGEST_PHRASE = 3
_EDGE = 6


class Reply(NamedTuple):
    context: str
    text: str


def context_of(pair: Pair) -> str:
    return "\n".join(message.content for message in pair.messages if message.role != "system")


class Vocabulary(BaseModel):
    common: frozenset[str]
    # Each phrase's inverse document frequency, in the order of the weights.
    phrases: dict[str, float]

    @classmethod
    def of(cls, replies: Sequence[Reply]) -> Self:
        contexts = {reply.context for reply in replies}
        words = Counter(word for context in contexts for word in set(_tokens(context)))
        often = max(2, _COMMON * len(contexts))
        blank = cls(common=frozenset(w for w, n in words.items() if n >= often), phrases={})
        uses: Counter[str] = Counter()
        first_context: dict[str, str] = {}
        # A phrase from one conversation alone teaches nothing, and may be a pupil's name.
        widespread = set()
        for reply in replies:
            for phrase in {phrase for group in blank._groups(reply) for phrase in group}:
                uses[phrase] += 1
                if first_context.setdefault(phrase, reply.context) != reply.context:
                    widespread.add(phrase)
        rarity = {each: math.log(len(replies) / uses[each] + 1) for each in sorted(widespread)}
        return cls(common=blank.common, phrases=rarity)

    def weigh(self, reply: Reply) -> dict[str, float]:
        """TF-IDF, with each group of phrases at unit length."""
        weighed: dict[str, float] = {}
        for group in self._groups(reply):
            counts = Counter(phrase for phrase in group if phrase in self.phrases)
            values = {each: (1 + math.log(n)) * self.phrases[each] for each, n in counts.items()}
            length = math.hypot(*values.values())
            weighed |= {phrase: value / length for phrase, value in values.items()}
        return weighed

    def _groups(self, reply: Reply) -> tuple[list[str], list[str]]:
        """Phrases anywhere, and those with which it opens and closes."""
        known, last = set(_tokens(reply.context)), set(_tokens(reply.context[-_LAST:]))

        def general(word: str) -> str:
            if word[0].isdigit():
                return "LAST" if word in last else "OLD" if word in known else "NEW"
            return "TOPIC" if word in known and word not in self.common else word

        words = [general(word) for word in _tokens(reply.text)]
        opens = (f"OPENS {phrase}" for phrase in _phrases(words[:_EDGE], 2))
        closes = (f"CLOSES {phrase}" for phrase in _phrases(words[-_EDGE:], 2))
        return list(_phrases(words, _LONGEST_PHRASE)), [*opens, *closes]


def shape(reply: Reply) -> list[float]:
    text = reply.text.strip()
    said, known, last = map(_tokens, (text, reply.context, reply.context[-2 * _LAST :]))
    length = sum(word[0].isalnum() for word in said)
    words = {word for word in said if word.isalpha() and (len(word) > 3 or not word.isascii())}
    numbers = {word for word in said if word[0].isdigit()}
    counts = [
        *(len(each.intersection(source)) for each in (words, numbers) for source in (known, last)),
        *(len(each.difference(known)) for each in (words, numbers)),
        len(_SENTENCE_END.findall(text)),
        length,
    ]
    return [
        *map(math.log1p, counts),
        math.log1p(length) ** 2,
        min(length, 25),
        math.sqrt(max(length - 50, 0)),
        counts[0] / (1 + len(words)),
        text.endswith(("?", "？")),
        *(any(mark in text for mark in marks) for marks in ("?？", "!！", "=", "\n")),
    ]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().strip())


def _phrases(words: Sequence[str], longest: int) -> Iterator[str]:
    marked = ["START", *words, "END"]
    for size in range(1, longest + 1):
        for start in range(len(marked) - size + 1):
            yield " ".join(marked[start : start + size])
