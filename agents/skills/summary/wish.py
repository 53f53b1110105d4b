"""What a message asks to have summarised, and at what length."""

import math
import re
from dataclasses import dataclass
from typing import ClassVar

from agents.conversation import Memory
from agents.maths.numerals import in_digits
from prompts.language import HAN

SHORT, USUAL, LONG = 2, 4, 8
MOST_SENTENCES = 15
# A Chinese character counts as a word, as it does in "100字".
WORDS_A_SENTENCE = 20
FEWEST_WORDS = 5
LONGEST_WISH = 200

_NUMBER = (
    r"\d{1,6}|(?:a\s)?single|(?:(?:a|one|two|three)\s)?hundred|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|twelve|fifteen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|[一二两三四五六七八九十百]{1,5}"
)
_COUNT = rf"""
    (?P<count>{_NUMBER}|a(?=\s(?:sentence|line|paragraph))) [\s-]?
    (?: (?P<words>words?\b|个?[字词]) | (?P<paragraphs>paragraphs?\b|段话?)
      | (?:(?:short|key|main|bullet)\s)? (?:sentences?|lines?|points?|bullets?)\b
      | 句话?|[个条]?要?点|[条行] )"""
_SHORT = r"(?:short(?:er|ly)?|brief(?:ly)?|quick(?:ly)?|tl;?dr)\b|简[短要单]地?|短一?[点些]"
_LONG = r"(?:long(?:er)?|detail(?:ed)?|full|thorough)\b|详细地?一?点?|长一?[点些]"
_LESSON = r"""
      (?:(?:the|this|our|my|today['’]?s)\s)? (?:lesson|conversation|chat|session)\b
    | what\s(?:we|I)(?:['’]ve|\shave)?\s(?:did|done|learn\w+|covered|discussed|talked\sabout)\b
    | so\sfar\b | (?:今天|这节|本节|这堂)的?课程?
    | (?:我们)?(?:刚才|今天)(?:[学讲聊说做]过?[的了]?)?的?(?:内容|什么|对话)?"""
_VERB = r"""(?:summari[sz]e|summary|sum\s(?:(?:it|this)\s)?up|recap|gist|(?:main|key)\spoints)\b
    | 总结|概括|归纳|摘要|概述|回顾"""
_FILLER = r"""
      (?:the|this|these|my)\s(?:(?:following|attached)\s)?
      (?:text|passage|article|chapter|file|document|notes|story|paragraph|book|following)\b
    | (?:please|can\syou|could\syou|give\sme|for\sme|write|make|it|this|an?|of|in|into|to|with
       |about|around|under|at\smost|no\smore\sthan|max|or\sless|or\sfewer|medium|below|today)\b
    | (?:这|下面|以下|上面)的?这?[篇段个份些]?(?:文章|文字|课文|内容|文件|材料|话)?
    | 请你?|帮我|给我|一下|[用把写成在]|以内|之内|左右|不超过|大约"""
_ANY_COUNT = re.sub(r"\?P<\w+>", "?:", _COUNT)
_PART = rf"(?>{_ANY_COUNT}|{_SHORT}|{_LONG}|{_LESSON}|{_VERB}|{_FILLER}) [ \t,，]*+"
# A wish ends at a stop, or where the text's capital follows its lower case: not in "Long Island".
# "3 sentences" is a wish whatever follows it.
_OPENING = re.compile(
    rf"""\s* (?: (?:{_PART}){{1,16}} (?: [:：\n.。?？!！—]+ | -\s | $ )
               | (?:{_PART}){{0,15}} (?-i:(?![A-Z])) (?!an?\s) {_PART}
                 (?<=\s) (?-i:(?=[A-Z\d"“\u3400-\u9fff]))
               | (?:in\s)? (?:{_NUMBER}) (?:\s(?:sentences?|words)\s|句话) )""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENING_VERB = re.compile(rf"\s*(?:{_PART}){{0,6}}(?:{_VERB})(?:\s(?:of|on)\b|一下)?", re.X | re.I)
_SIZES = {
    name: re.compile(pattern, re.VERBOSE | re.IGNORECASE)
    for name, pattern in {"count": _COUNT, "short": _SHORT, "long": _LONG}.items()
}
_NAMES_THE_LESSON = re.compile(_LESSON, re.VERBOSE | re.IGNORECASE)
_LAST_SENTENCE = re.compile(r"(?<=[\n.。!！])[^\n.。!！]+[.。!！]?$")
_BARE_NUMBER = re.compile(r"\s*(\d{1,3})[ \t]*(?:\n|$)")


class Length(Memory):
    """Kept while Meno waits for the text."""

    key: ClassVar[str] = "summary_length"

    sentences: int = USUAL
    words: int | None = None

    def allows(self, sentences: list[str]) -> bool:
        few_enough = self.words is None or sum(map(count_words, sentences)) <= self.words
        return few_enough and len(sentences) <= self.sentences


@dataclass(frozen=True)
class Wish:
    text: str
    length: Length | None
    names_the_lesson: bool


def read_wish(message: str) -> Wish:
    """The wish may stand before the text, or as its last sentence."""
    message = message.strip()
    if bare := _BARE_NUMBER.match(message):
        count = int(bare[1])
        return Wish(message[bare.end() :].strip(), _length(count, count > MOST_SENTENCES), False)
    opening = message[:LONGEST_WISH]
    wished = ""
    if found := _OPENING.match(opening) or _OPENING_VERB.match(opening):
        wished, message = found[0], message[found.end() :].strip()
    last = _LAST_SENTENCE.search(message, max(0, len(message) - LONGEST_WISH))
    if last and _OPENING_VERB.match(last[0]) and _OPENING.fullmatch(last[0]):
        wished, message = f"{wished} {last[0]}", message[: last.start()].strip()
    return Wish(message, _length_in(wished), _NAMES_THE_LESSON.search(wished) is not None)


def count_words(text: str) -> int:
    spaced = HAN.sub(r" \g<0> ", text)
    return sum(any(letter.isalnum() for letter in word) for word in spaced.split())


def _length_in(wished: str) -> Length | None:
    if found := _SIZES["count"].search(wished):
        spelt = re.sub(r"^(?:a )?(?=hundred)", "one ", found["count"].lower())
        digits = re.search(r"\d+", in_digits(f"{spelt}个" if HAN.match(spelt) else spelt))
        count = int(digits[0]) if digits else 1
        return _length(count * (USUAL if found["paragraphs"] else 1), bool(found["words"]))
    if _SIZES["short"].search(wished):
        return Length(sentences=SHORT)
    return Length(sentences=LONG) if _SIZES["long"].search(wished) else None


def _length(count: int, in_words: bool) -> Length:
    sentences = math.ceil(count / WORDS_A_SENTENCE) if in_words else count
    words = max(count, FEWEST_WORDS) if in_words else None
    return Length(sentences=min(max(sentences, 1), MOST_SENTENCES), words=words)
