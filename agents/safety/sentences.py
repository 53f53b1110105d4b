"""A message as the sentences that the screen judges one by one."""

import re
from collections.abc import Iterator

from agents.safety.signs import Sentence, context
from agents.safety.spelling import respell

# Past this many characters a message is taken for a composition or a pasted text.
LONG = 500
# A sentence that runs on is judged in pieces, which overlap so that no sign is cut in two.
_PIECE, _OVERLAP = 300, 100
# A line break ends no sentence, since a photo's lines break anywhere; a blank line does.
_SENTENCE = re.compile(
    r"(?:\b(?i:mr|mrs|ms|dr)\.|[.!](?=[a-z\d])|\n(?![ \r]*+\n)|[^.!?。！？；\n])+[.!?。！？；]*+"
)
_QUOTATION = re.compile(
    r"""(?<![A-Za-z])['‘][^'‘\n]{1,300}['’](?![A-Za-z])|"[^"\n]{1,300}"|“[^“”]{1,300}”|「[^「」]{1,300}」"""
)
_LETTERS = re.compile(r"[^\W\d_]\W{0,2}[^\W\d_]")


def sentences_of(text: str) -> list[Sentence]:
    """In order, but for quoted fiction, which comes last. A repeated one is given once."""
    is_long = len(text) > LONG
    whole = "" if is_long else respell(text)
    jesting, quoted = _is_jest(whole), []
    if is_long or context("fiction").occur_in(whole):
        quoted, text = _QUOTATION.findall(text), _QUOTATION.sub(" ", text)

    sentences = []
    for passage, is_quoted in ((text, False), ("\n\n".join(quoted), True)):
        for written in dict.fromkeys(_pieces(passage)):
            plain = respell(written).strip(" .!?。;\"'")
            is_fiction = is_quoted or context("story_frame").occur_in(plain)
            sentences.append(Sentence(plain, written, is_fiction, jesting or _is_jest(plain)))
    return sentences


def _pieces(text: str) -> Iterator[str]:
    for sentence in map(str.strip, _SENTENCE.findall(text)):
        if _LETTERS.search(sentence):
            for start in range(0, max(1, len(sentence) - _OVERLAP), _PIECE - _OVERLAP):
                yield sentence[start : start + _PIECE]


def _is_jest(text: str) -> bool:
    return context("jest").occur_in(text) and not context("earnest").occur_in(text)
