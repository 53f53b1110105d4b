"""An essay as sentences and words, each of which knows its place in the pupil's own text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from agents.essays.lexicon import subject_stems
from agents.text import split_sentences
from prompts import Language
from prompts.language import HAN

_WORD = re.compile(r"@?\w+(?:['’]\w+)*")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\u00ad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
# Pupils also go on in lower case after a full stop, or leave out the space or the stop.
_CARELESS_END = re.compile(
    r"(?<=[a-z]{2})(?<!\betc)(?<!\bvs) ?[.!?] +(?=[a-z])|(?<=[a-z]{2}) ?[.!?](?=[A-Z])"
    r"|(?<=[a-z]{2}) (?=(?:The|This|There|These|They|In|It|We|As|At),? [a-z])"
    r"|(?<=[a-z]{2}) (?=(?:Moreover|However|Furthermore|Additionally|Overall), [a-z])"
    r"|(?<=[\u3400-\u9fff])[.!?]+(?=[\u3400-\u9fff])"
)
# A copy in Cyrillic or Greek look-alikes is still a copy.
_LOOK_ALIKES = str.maketrans("’аеорсухіѕјοανι", "'aeopcyxisjoavi")
_CLOSED = re.compile(r"[.!?。！？…:：][\"'”’」』)）]*$")
_GOES_ON = frozenset({"and", "or", "which", "like"})
# A line that reaches the margin, in Latin letters; a Chinese character is as wide as two.
_FULL_LINE = range(36, 130)


class Word(NamedTuple):
    text: str
    start: int
    # Chinese words only: the part of speech, as jieba names it.
    tag: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Sentence:
    """`text` is always an unbroken piece of the essay, so it is safe to quote."""

    text: str
    start: int
    paragraph: int
    language: Language

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @cached_property
    def placed(self) -> list[Word]:
        """The words, placed within this sentence."""
        if self.language == "en":
            return [Word(match[0], match.start()) for match in _WORD.finditer(self.text)]
        return [word for word in tagged(self.text) if word.text[0].isalnum()]

    @cached_property
    def words(self) -> list[str]:
        return [word.text.lower().translate(_LOOK_ALIKES) for word in self.placed]

    @cached_property
    def subjects(self) -> set[str]:
        return subject_stems(self.words, self.language)

    @property
    def closed(self) -> bool:
        return is_closed(self.text)

    @property
    def is_whole(self) -> bool:
        """Not the half that a line break or a stray full stop has left."""
        return self.closed and self.words[0] not in _GOES_ON

    @property
    def asks(self) -> bool:
        return not {"?", "？"}.isdisjoint(self.text[-3:])

    def part(self, start: int, end: int) -> "Sentence":
        piece = self.text[start:end]
        indent = len(piece) - len(piece.lstrip())
        return Sentence(piece.strip(), self.start + start + indent, self.paragraph, self.language)

    def excerpt(self, words: int) -> str:
        """Its first words, up to a comma where there is one near the limit."""
        if len(self.placed) <= words:
            return self.text
        opening = self.text[: self.placed[words - 1].end]
        comma = max(opening.rfind(","), opening.rfind("，"))
        return opening[:comma] if comma > len(opening) / 2 else opening


def count_words(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def subjects_of(sentences: Sequence[Sentence]) -> set[str]:
    return {subject for sentence in sentences for subject in sentence.subjects}


def is_closed(text: str) -> bool:
    return _CLOSED.search(text.rstrip()[-8:]) is not None


def language_of(text: str) -> Language:
    return "zh" if len(HAN.findall(text)) > len(re.findall(r"[A-Za-z]+", text)) else "en"


def tagged(text: str) -> Iterator[Word]:
    """Chinese words and punctuation marks."""
    import rjieba

    start = 0
    for token, tag in rjieba.tag(text):
        yield Word(token, start, tag)
        start += len(token)


def tidy(text: str) -> str:
    """One paragraph a line: a line that only met the margin of a page is joined to the next."""
    lines = [line.strip() for line in _INVISIBLE.sub("", text).splitlines()]
    widths = [len(line) + len(HAN.findall(line)) for line in lines]
    margin = max(widths, default=0)
    wrapped = margin in _FULL_LINE and _mostly_open(lines)
    pieces = []
    for line, width, following in zip(lines, widths, [*lines[1:], ""], strict=False):
        at_margin = wrapped and width > margin * (0.9 if is_closed(line) else 0.7)
        if following and (at_margin or (following[0].islower() and not is_closed(line))):
            pieces.append(line + ("" if not line or HAN.match(following) else " "))
        elif line:
            pieces.append(line + "\n")
    return "".join(pieces).strip()


def _mostly_open(lines: Sequence[str]) -> bool:
    written = [line for line in lines if line]
    return 2 * sum(not is_closed(line) for line in written) >= len(written)


def sentences_of(tidied: str, language: Language) -> list[Sentence]:
    sentences: list[Sentence] = []
    start = paragraph = 0
    for piece in split_sentences(tidied):
        whole = Sentence(piece, start, paragraph, language)
        cuts = [match.end() for match in _CARELESS_END.finditer(piece)]
        sentences += map(whole.part, [0, *cuts], [*cuts, len(piece)])
        start += len(piece)
        paragraph += "\n" in piece
    return [sentence for sentence in sentences if sentence.words]
