"""A page, reference or link reaches a pupil only if it came from somewhere other than the model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from agents.outcome import Source
from agents.text import split_sentences
from agents.turn import Turn
from prompts.markup import unescape

_ADDRESS = r"[!#-&*-;=?-\[^-~]"
_COUNT = (
    r"(?:\d{1,5}(?:\.\d{1,3})?(?:\s?[-–]\s?\d{1,5})?"
    r"|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-[a-z]+)?)\b)"
)
_HAN_COUNT = r"[\d一二三四五六七八九十百零]{1,6}(?:\s?[-–至到]\s?\d{1,5})?"
_AUTHOR = r"[A-Z][a-z]{1,20}(?:\s(?:and|&)\s[A-Z][a-z]{1,20})?"
_REFERENCE = re.compile(
    rf"""
      (?P<link>
          (?<![a-z]) (?i: [a-z]{{2,8}}:// | www\. | doi:\s? ) {_ADDRESS}+
        | (?<![A-Za-z0-9_.@-]) [A-Za-z0-9_.@-]{{1,100}} \.
          (?: (?: com|org|net|edu|gov|int|io|info|biz|xyz|app|dev
                | cn|uk|us|au|nz|ca|de|fr|eu|in|jp|kr|hk|tw|sg|ru|ly|me|tv|ai|co
                | site|online|example|test|pdf|docx?|pptx? ) (?![A-Za-z0-9_(]) (?:/{_ADDRESS}*)?
            | [a-z]{{2,12}} / {_ADDRESS}{{3,}} )
        | (?<![\d.]) 10\.\d{{4,9}}/[A-Za-z]{_ADDRESS}+
        | (?: ISBN | arXiv ) :? \s? [\d.-]{{6,20}} X? )
    | (?P<page>
          (?<![A-Za-z])
          (?: (?i:pages?) :? \s (?:number\s|no\.\s?)? | [pP][pg]? \.\s? | [pP][pg] \s?
            | (?: (?<=\b[Oo]n\s) | (?<=\b[Aa]t\s) | (?<=\b[Ss]ee\s) ) p \s? ) {_COUNT}
        | (?i: \b\d{{1,4}}(?:st|nd|rd|th) \s page \b )
        | 第 \s? {_HAN_COUNT} \s? 页
        | (?: 课本 | 教材 | 书上? | 见 ) \s? (?: {_HAN_COUNT}\s?页 | [Pp]\d+ ) )
    | (?P<part>
          \b (?: (?i:chapter|slide) \s {_COUNT} | (?:Unit|Lesson|Section) \s \d{{1,3}}(?!\.?\d)
               | (?i:section|table) \s \d+\.\d+
               | (?:Figure|Fig\.) \s \d+(?:\.\d+)? )
        | 第 \s? {_HAN_COUNT} \s? (?: 章 | 节(?!课|车) | 课(?!时) | 单元 | 张幻灯片 ) )
    | (?P<work>
          \b {_AUTHOR} \s et\sal\b \.? (?: ,? \s \(? \d{{4}} \)? )?
        | (?<=\() {_AUTHOR} ,? \s \d{{4}} (?=[,)])
        | (?: (?<=[Aa]ccording\sto\s) | (?<=[Ss]ee\s) | (?<=\bby\s) )
          {_AUTHOR} \s \( \d{{4}} \)
        | (?<=[Aa]ccording\sto\s) (?: (?:your|our)\s(?:text)?book | the\stextbook | Wikipedia ) \b
        | (?<=根据) (?: 课本 | 教材 | 维基百科 | 百度百科 ) (?=，)
        | (?: (?<=根据) | (?<=[参详]见) ) 《 [^《》]{{1,40}} 》 | \b \d\d?(?:st|nd|rd|th) \s edition
        | \b (?:[Yy]our|[Oo]ur) \s (?:text)?book \s (?:says|states)
        | \b (?: Journal\sof\s[A-Z]\w+ | [Vv]ol\.\s?\d+ ) )
    """,
    re.VERBOSE,
)
_MARKER = re.compile(
    r" ?(?:(?<!\\)(?<!\b[A-Za-z])\[\^?(?:(?i:source|ref)\s?)?[1-9]\d?(?:\s?[,–-]\s?\d\d?){0,5}\]"
    r"|【\d\d?(?:†[^】]{0,30})?】)"
)
# Where numbers in square brackets mean something else.
_MATHS_OR_CODE = re.compile(
    r"[=∈`$]|\\[(\[]|\b(?:interval|list|array|domain|range)|区间|列表|数组|[义值]域"
)
_SOURCE_LINE = re.compile(
    r"\W{0,6}(?:sources?|references?|citations?|来源|出处|参考(?:资料|文献|来源)?)\**\s?[:：]", re.I
)
_LIST_ITEM = re.compile(r"\s*(?:[-*•\[]|\d+[.)]|$)")
_NAMED_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(([^()\s]{1,500})\)")
_ASIDE = re.compile(r" ?[(（\[][^()（）\[\]]{1,300}[)）\]]")
_LEAD_IN = re.compile(
    r"(?:(?:According to|As|On|In|From|Per)\b|根据|据|在|如)"
    r"(?:[^,，]{1,100}[,，]\s?)(?:(?:pages?|pp?\.)\s?\d+,\s?)?"
)
_COUNTS_PAGES = re.compile(r"\d[\s-]?(?:pages?\b|页)")


@dataclass(frozen=True)
class Known:
    """The references that may be repeated, because a person or a source made them."""

    references: frozenset[str] = frozenset()
    source_names: tuple[str, ...] = ()
    # In a problem about the pages of a book, "page 55" is a step of the working.
    any_page: bool = False

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> Self:
        return cls(frozenset(key for text in texts for key in _references_in(text)))

    def invented_in(self, markup: str) -> bool:
        return any(
            _key(found) not in self.references and not (self.any_page and found["page"])
            for found in _REFERENCE.finditer(unescape(markup))
        )


# Every set problem is looked through again for each draft of a reply.
@lru_cache(maxsize=512)
def _references_in(text: str) -> tuple[str, ...]:
    return tuple(map(_key, _REFERENCE.finditer(text)))


def drop_invented(text: str, turn: Turn, sources: Sequence[Source] = ()) -> str:
    """Any skill's reply, without references that neither its sources nor a person gave."""
    said = [turn.text, *(past.pupil for past in turn.conversation.history)]
    said += [lock.problem for lock in turn.locks]
    cited = [part for source in sources for part in (source.source, source.locator, source.text)]
    known = Known(
        Known.from_texts([*said, *cited]).references,
        tuple(source.source for source in sources),
        any_page=any(_COUNTS_PAGES.search(words) for words in said),
    )
    return without_references(text, known)


def without_references(text: str, known: Known) -> str:
    """An aside or a lead-in that holds a reference is cut out; else its whole sentence goes."""
    lines, listing = [], False
    for line in text.split("\n"):
        listing = bool(_SOURCE_LINE.match(line) or (listing and _LIST_ITEM.match(line)))
        if listing and not any(name in unescape(line) for name in known.source_names):
            continue
        cleaned = "".join(_cleaned(sentence, known) for sentence in _sentences(line))
        if cleaned == line or cleaned.strip():
            lines.append(line if cleaned == line else cleaned.rstrip())
    kept = "\n".join(lines)
    return text if kept == text else kept.strip()


def has_link(text: str) -> bool:
    return any(found["link"] for found in _REFERENCE.finditer(text))


def _sentences(line: str) -> list[str]:
    """A full stop inside a reference, as in "p. 12" or "et al. (2019)", ends no sentence."""
    masked = _REFERENCE.sub(lambda found: re.sub(r"\.(?= )", "_", found[0]), line)
    sentences, start = [], 0
    for sentence in split_sentences(masked):
        sentences.append(line[start : start + len(sentence)])
        start += len(sentence)
    return sentences


def _cleaned(sentence: str, known: Known) -> str:
    if not _MATHS_OR_CODE.search(sentence) and not sentence.startswith(">"):
        sentence = _MARKER.sub("", sentence)
    if not known.invented_in(sentence):
        return sentence
    sentence = _NAMED_LINK.sub(lambda link: link[1], sentence)
    sentence = _ASIDE.sub(lambda aside: "" if known.invented_in(aside[0]) else aside[0], sentence)
    if (lead_in := _LEAD_IN.match(sentence)) and known.invented_in(lead_in[0]):
        rest = sentence[lead_in.end() :]
        sentence = rest[:1].upper() + rest[1:]
    return "" if known.invented_in(sentence) else sentence


def _key(found: re.Match[str]) -> str:
    """The same for "p. 12", "page 12" and "第12页"."""
    numbers = re.findall(r"\d+", found[0])
    if found["page"] and numbers:
        return f"page {'-'.join(numbers)}"
    return found[0].casefold().rstrip(".,;:!?*/")
