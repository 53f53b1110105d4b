"""The part of a book that a request names: a chapter, a section, or some pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from agents.outcome import Source
from agents.quizzes.wishes import whole_number

_NUMBER = (
    r"\d{1,4}|(?:[a-z]{3,5}teen|twenty|eleven|twelve|one|two|three|four|five|six|seven|eight|nine"
    r"|ten)\b|[一二三四五六七八九十]{1,3}"
)
_KINDS = {
    "chapter": r"chapters?|chap|ch|章",
    "unit": r"units?|modules?|单元",
    "lesson": r"lessons?|课(?!时|本)",
    "page": r"pages?|pp?|slides?|页|张",
}
_KIND = "|".join(_KINDS.values())
_SPAN = (
    rf"(?P<first>{_NUMBER})(?:\ ?(?P<link>-|–|to|and|&|,|到|至|和|、)\ ?第?(?P<last>{_NUMBER}))?"
)
_REQUESTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:(?:section|chapter) |第|^)(?P<first>\d\d?)\.(?P<section>\d\d?)(?!\d)节?",
        rf"(?<![a-z])(?P<kind>{_KIND})[. _-]{{0,2}}{_SPAN}",
        rf"第 ?{_SPAN} ?(?P<kind>{_KIND})",
    )
]
# Each starts a line. "Chapter 2 showed that" is prose, and "4.5 kg" an amount.
_HEADING = re.compile(
    rf"""^[^\S\n]* (?:
        (?i:(?P<kind>chapter|unit|module|lesson)\ (?P<number>{_NUMBER})) (?![,\d]|\ [a-z]|\.\d)
      | 第\ ?(?P<han_number>{_NUMBER})\ ?(?P<han_kind>章|单元|课) (?=[^\n。，]{{0,30}}$)
      | (?P<chapter>\d\d?)\.(?P<section>\d\d?)
        (?=\.?\ +(?:[A-Z][a-z]{{2}}|[\u3400-\u9fff])[^\n.。]{{0,100}}$) )""",
    re.VERBOSE | re.MULTILINE,
)
_NUMBERED = re.compile(r"(\d\d?)(?:\.(\d\d?))?(?:[.、 _-]|$)")
_PAGE = re.compile(r"(?:p\.|slide) (\d+)$")
# A passage with this many headings is a table of contents.
_CONTENTS = 4


@dataclass(frozen=True)
class Part:
    kind: str
    numbers: Sequence[int]
    section: int | None = None

    def is_named_by(self, file_name: str) -> bool:
        """As "Chapter 4.pdf", "ch04.docx" and "4.2 Inertia.md" are."""
        stem = PurePath(file_name).stem
        if (numbered := _NUMBERED.match(stem)) and self.kind != "page":
            return self._holds(int(numbered[1]), numbered[2])
        own, _ = read_part(stem)
        if own is None or own.kind != self.kind or own.section != self.section:
            return False
        return set(own.numbers) <= set(self.numbers)

    def within(self, passages: Sequence[Source]) -> list[Source]:
        """`passages` are one document's, in order."""
        if self.kind == "page":
            pages = ((_PAGE.search(each.locator), each) for each in passages)
            return [each for page, each in pages if page and int(page[1]) in self.numbers]
        return list(self._under_headings(passages)) or list(self._under_numbers(passages))

    def _under_headings(self, passages: Sequence[Source]) -> Iterator[Source]:
        inside = is_named = False
        for passage in passages:
            headings = list(_HEADING.finditer(passage.text))
            if len(headings) >= _CONTENTS and len(passage.text) < 80 * len(headings):
                inside = False
                continue
            start = 0
            for heading in headings:
                now = self._begins_at(heading, is_named=is_named)
                is_named |= _kind_of(heading["kind"] or heading["han_kind"]) == self.kind
                if now is None or now == inside:
                    continue
                if inside and passage.text[start : heading.start()].strip():
                    yield replace(passage, text=passage.text[start : heading.start()].strip())
                inside, start = now, heading.start()
            if inside:
                yield replace(passage, text=passage.text[start:].strip())

    def _begins_at(self, heading: re.Match[str], *, is_named: bool) -> bool | None:
        """None if it changes nothing. Where headings say "Chapter", "4.1" may be anything."""
        if heading["chapter"]:
            if is_named and self.section is None:
                return None
            return self._holds(int(heading["chapter"]), heading["section"])
        if _kind_of(heading["kind"] or heading["han_kind"]) != self.kind:
            return None
        number = _value(heading["number"] or heading["han_number"])
        # A page's running head repeats the chapter's name in the middle of a section.
        return None if self.section is not None and number in self.numbers else self._holds(number)

    def _under_numbers(self, passages: Sequence[Source]) -> Iterator[Source]:
        inside = False
        for passage in passages:
            if numbered := _NUMBERED.match(passage.locator):
                inside = self._holds(int(numbered[1]), numbered[2])
            if inside:
                yield passage

    def _holds(self, number: int, section: str | None = None) -> bool:
        is_its_section = self.section is None or (section and int(section) == self.section)
        return number in self.numbers and bool(is_its_section)


def read_part(words: str) -> tuple[Part | None, str]:
    """And the words that are left."""
    found = next(filter(None, (pattern.search(words) for pattern in _REQUESTS)), None)
    if found is None:
        return None, words
    said, rest = found.groupdict(), f"{words[: found.start()]} {words[found.end() :]}".strip()
    first = _value(said["first"])
    if "section" in said:
        return Part("chapter", [first], int(said["section"])), rest
    last = _value(said["last"] or said["first"])
    is_pair = said["link"] in ("and", "&", ",", "和", "、")
    numbers = [first, last] if is_pair else range(min(first, last), max(first, last) + 1)
    return Part(_kind_of(said["kind"]), numbers), rest


def _kind_of(word: str | None) -> str:
    fits = (kind for kind, words in _KINDS.items() if re.fullmatch(words, word or "", re.I))
    return next(fits, "")


def _value(number: str) -> int:
    return whole_number(number) or 0
