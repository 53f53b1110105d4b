"""Sentences in English and Chinese, whole or as a model writes them."""

import re
from collections.abc import AsyncGenerator, AsyncIterable

# A full stop ends a sentence only once the next one has begun, which spares 3.14 and "e.g. this".
_SENTENCE_END = re.compile(
    r"""
      (?<![。！？])[。！？]++[”’」』）]*+\s*+(?=\S)
    | (?: [!?]
        | (?<!\b[A-Z]) (?<!\b(?:Mr|Ms|Dr|St|vs)) (?<!\bMrs) (?<!\b(?:e\.g|i\.e))
          (?<!^\d) (?<!^\d\d) \.
      ) ["'”’)*]*+ \s++ (?=[^a-z])
    | (?<!\s)[^\S\n]*+\n\s*+(?=\S)
    """,
    re.VERBOSE | re.MULTILINE,
)


def split_sentences(text: str) -> list[str]:
    """Each keeps the space that follows it, so that they join to the text again."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


async def stream_sentences(tokens: AsyncIterable[str]) -> AsyncGenerator[str, None]:
    unfinished = ""
    async for token in tokens:
        *finished, unfinished = split_sentences(unfinished + token) or [""]
        for sentence in finished:
            yield sentence
    if unfinished:
        yield unfinished
