"""Puts a label such as [name] in the place of each personal detail."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from model.data.personal.details import Detail, Kind, details_in
from model.data.personal.names import is_a_chinese_word, is_word_problem, names_in
from model.data.personal.shapes import forms_of
from prompts import detect_language, phrase
from prompts.language import HAN

# Full-width forms as their plain twins, one for one, so that places in the text stay the same.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 32, 0xA0: 32}
_ALSO_WORDS = frozenset(
    "will may mark grace hope faith joy rose lily bill art max sum ray sky dawn june april summer"
    " long young white black brown green king page price bell hill wood park day he an so to do ma"
    " you can sun song user teacher pupil student".split()
)
# A roll's heading, and what stands in a name without being one.
_NO_NAMES = frozenset(
    "name names first last full surname class mr mrs ms miss dr van von de der del da la bin al"
    " 姓名 名字 班级 学号 性别 序号".split()
)
_LETTER = re.compile(r"[^\W\d_\u3400-\u9fff]")
_WORD_BEGINS = re.compile(rf"{HAN.pattern}|(?<!{_LETTER.pattern})[^\W_]")
_BEFORE_A_SURNAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+ $")
_AFTER_A_FIRST_NAME = re.compile(r" (?:[A-Z][a-z]+|[IVX]{2,4}\b|the [A-Z])")
# "The field" and "a stone" are not Amy Field and Ben Stone.
_BEFORE_A_NOUN = re.compile(r"(?i)\b(?:the|an?|each|its|[a-z]{3,}(?:ic|al))[ ]$")
_PROSE_GOES_ON = re.compile(rf"(?!同学|告诉|[今昨]天|[说问你他她又没]){HAN.pattern}")
_LABEL = r"\[(?:name|姓名)\](?:同学)?"
_CALLS_HER_FIRST = re.compile(
    rf"(?:^|(?<=[.!?] )|(?<=[。！？\n])){_LABEL}(?:[,，] ?|(?=你好))(?P<next>.)"
)
_CALLS_HER = re.compile(
    rf"[,，] ?{_LABEL}(?=[,.!?，。！？]|$)|(?:(?<=\b[Hh]i)|(?<=\b[Hh]ello)|(?<=\b[Hh]ey)) {_LABEL}"
    rf"|(?<=\b[Tt]hanks) {_LABEL}|^Dear {_LABEL},\s*"
)
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.!?\n] ?)$")


class Scrubber:
    """`names` are people known to be real, such as a class. Others are found by their context."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        names = list(names)
        self._roll = _Names(names)
        self._as_listed = {
            each for name in names for each in re.findall(r"\w+", "".join(name.split()))
        }
        self.removed: Counter[Kind] = Counter()

    def for_dialogue(self, texts: Sequence[str]) -> Callable[[str], str]:
        """Scrubs any of these texts. A name that one of them gives away goes from them all."""
        plain = [text.translate(_NARROW) for text in texts]
        given = [found["it"] for text in plain for found in names_in(text)]
        given += [name for text in plain for name in self._roll.whole_names_in(text)]
        spoken_of = _Names(given)

        def scrub(text: str) -> str:
            plain = text.translate(_NARROW)
            found = [
                *details_in(plain),
                *(Detail(*match.span("it"), "name") for match in names_in(plain)),
                *spoken_of.places_in(plain),
                *self._from_the_roll(plain),
            ]
            return self._without(found, text) if found else text

        return scrub

    def _from_the_roll(self, text: str) -> Iterator[Detail]:
        # The Tom who has three apples is not the Tom of this class.
        for found in () if is_word_problem(text) else self._roll.places_in(text):
            name = text[found.start : found.end]
            # Nor is the 文学 of 文学作品 the pupil 王文学.
            in_prose = _PROSE_GOES_ON.match(text, found.end) and name not in self._as_listed
            if not (in_prose and is_a_chinese_word(name)):
                yield found

    def _without(self, details: list[Detail], text: str) -> str:
        language, pieces, done = detect_language(text), [], 0
        for start, end, kind in sorted(details, key=lambda detail: (detail.start, -detail.end)):
            if start >= done:
                pieces += [text[done:start], phrase(f"personal.{kind}", language)]
                self.removed[kind] += 1
            done = max(done, end)
        return "".join([*pieces, text[done:]])


def unaddressed(reply: str) -> str:
    """Without the label where a scrubbed reply calls her by name, which a model would copy."""
    reply = _CALLS_HER_FIRST.sub(lambda found: found["next"].upper(), reply)
    return _CALLS_HER.sub("", reply)


class _Names:
    """Looked up word by word, so that a whole school costs no more than one name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._forms = {form.lower() for form in forms_of(set(names))} - _NO_NAMES
        self._lengths = sorted({len(form) for form in self._forms}, reverse=True)
        self._initials = {form[0] for form in self._forms}

    def whole_names_in(self, text: str) -> Iterator[str]:
        found = (text[start:end] for start, end in self._spans(text))
        return (name for name in found if " " in name or (HAN.match(name) and len(name) > 2))

    def places_in(self, text: str) -> Iterator[Detail]:
        for start, end in self._spans(text):
            if not self._is_someone_else(text, start, end):
                yield Detail(start, end, "name")

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for word in _WORD_BEGINS.finditer(text) if self._forms else ():
            start = word.start()
            for length in self._lengths if word[0].lower() in self._initials else ():
                end = start + length
                whole = HAN.match(word[0]) or not _LETTER.match(text, end)
                if end <= len(text) and whole and text[start:end].lower() in self._forms:
                    yield start, end
                    break

    def _is_someone_else(self, text: str, start: int, end: int) -> bool:
        """Isaac Newton is not the Isaac of this class, and "will" is no one."""
        name, before = text[start:end], text[max(0, start - 24) : start]
        if " " in name or HAN.match(name):
            return False
        if name.islower() and _BEFORE_A_NOUN.search(before):
            return True
        if name.lower() in _ALSO_WORDS and (name.islower() or _OPENS_A_SENTENCE.search(before)):
            return True
        beside = _BEFORE_A_SURNAME.search(before) or _AFTER_A_FIRST_NAME.match(text, end)
        return beside is not None and beside[0].strip().lower() not in self._forms
