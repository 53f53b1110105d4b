"""What a message looks like, apart from what it says."""

import re
import unicodedata
from dataclasses import dataclass

from agents.classifier import Features, wording
from agents.text import split_sentences
from prompts.language import HAN

_WORD = re.compile(r"[A-Za-z]+(?:'[a-z]+)?|\d+")
_YEAR = re.compile(r"(?<![\d$£.,])(?:1\d|20)\d\d(?!\d)|\d\d?\s?[月日]|\d\d?(?:st|nd|rd|th)\b")
_QUANTITY = re.compile(
    r"(?<![a-z\d])\d+(?:[.,:]\d+)*"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty"
    r"|forty|fifty|sixty|hundred|dozen|half|twice|double|triple|thrice|third|quarter)\b"
    r"|(?<![第哪零二两三四五六七八九十百])[二两三四五六七八九十百半][零一二三四五六七八九十百千]*"
)
_OPERATION = re.compile(
    r"\b[a-z]\s?=\s?[a-z]|[\d)]\s?[+*×÷^=<>]\s?[-\d(a-z?]"
    r"|\b\d*[a-z]\s?[-+*/^=]\s?\d|\d [-x/] \d|\\frac"
)
_ASKS_AMOUNT = re.compile(
    r"\bhow (?:many|much|old|far|long|fast|tall)\b"
    r"|\b(?:calculate|compute|solve|work out|find the)\b"
    r"|\bwhat(?: is|'s| was| will be| are) (?:\w+'?s? ){1,3}(?:total|cost|price|average|sum)\b"
    r"|\bwhat (?:percent|fraction)|多少|几[^乎]|多[长大远高重久]|求[^你助]|计算"
)
_QUESTION_START = re.compile(
    r"\W*(?:what|why|how|who|whom|whose|when|where|which|is|are|was|were|do|does|did|can|could)s?\b"
)
_QUESTION_WORD = re.compile(r"什么|为何|怎[么样]|如何|多少|哪|谁|[吗呢]\W*$|_{2}|\(\s*\)")
_OPTIONS = re.compile(
    r"(?<![a-z])a[.)、:].{1,300}?(?<![a-z])b[.)、:].{1,300}?(?<![a-z])c[.)、:]", re.DOTALL
)
_REQUEST = re.compile(
    r"\b(?:explain|define|describe|tell me|remind me)\b|解释|介绍|讲讲|讲一下|说说"
)
_DEFINITION = re.compile(
    r"\bwhat(?: is|'?s) an? \w+(?: \w+)?\W*$|\bwhat do(?:es)? .{1,40} mean\b|\bdefin|\bmeaning of"
    r"|什么[是叫]|什么意思|定义"
)
# A test question may be a sentence for the pupil to finish.
_LEFT_OPEN = re.compile(
    r"\b(?:as|of|because|is|are|be|by|to|an?|the|that|called|its|their|from|in|for|will"
    r"|most likely)[:\s]*$"
)
_FEELING = re.compile(
    r"\b(?:feel|feeling|stress|anxi|depress|worr|scared|afraid|lonely|sad|upset|struggl|cop(?:e|ing)"
    r"|hurts|angry|ashamed|overwhelm|frustrat|unhappy|hopeless|nervous"
    r"|(?:laugh\w* at|ma[dk]\w+ fun of|pick\w* on|teas\w+) me\b)"
    r"|难[过受]|焦虑|压力|害怕|孤独|委屈|痛苦|崩溃|伤心|担心|怎么办|(?:嘲笑|笑话|取笑)我"
)
# The signposts of an argument, and the moral that ends a story.
_COMPOSED = re.compile(
    r"\b(?:in conclusion|to sum up|firstly|secondly|in my opinion|for example|this shows|the author"
    r"|taught me|i (?:learn(?:ed|t)|reali[sz]ed) that|(?:never|always) (?:forg[eo]t|remember))"
    r"|明白了|懂得了?|从那以后|从此|总之|由此可见|让我们|告诉我们|难忘|忘不了"
)
_ABOUT_SELF = re.compile(r"\b(?:i|im|my|me)\b|我")
# Enough of a long text to tell its kind.
_READ_CHARACTERS = 1500


@dataclass(frozen=True)
class Shape:
    words: int
    sentences: int
    quantities: int
    has_operation: bool
    has_options: bool
    asks: bool
    asks_amount: bool
    requests: bool
    wants_definition: bool
    about_self: bool
    names_feeling: bool
    is_composed: bool

    @property
    def is_word_problem(self) -> bool:
        return self.asks_amount and self.quantities >= 2


def shape_of(text: str) -> Shape:
    text = unicodedata.normalize("NFKC", text).strip()
    sentences = split_sentences(text[-_READ_CHARACTERS:])
    ending = "".join(sentences[-1:]).lower()
    opening = text[:_READ_CHARACTERS].lower()
    return Shape(
        # A Chinese word has about one and a half characters.
        words=len(_WORD.findall(text)) + len(HAN.findall(text)) * 2 // 3,
        sentences=len(sentences),
        quantities=len(_QUANTITY.findall(_YEAR.sub("", opening))),
        has_operation=bool(_OPERATION.search(opening)),
        has_options=bool(_OPTIONS.search(opening)),
        asks=bool(
            "?" in ending
            or _QUESTION_START.match(ending)
            or _QUESTION_WORD.search(ending)
            or _LEFT_OPEN.search(ending)
        ),
        asks_amount=bool(_ASKS_AMOUNT.search(ending)),
        requests=bool(_REQUEST.search(ending)),
        wants_definition=bool(_DEFINITION.search(ending)),
        about_self=bool(_ABOUT_SELF.search(opening)),
        is_composed=bool(_COMPOSED.search(opening)),
        names_feeling=bool(_FEELING.search(opening)),
    )


def describe(text: str) -> Features:
    shape = shape_of(text)
    length = sum(shape.words > bound for bound in (3, 8, 20))
    marks = [
        f"length {length}",
        f"several sentences {shape.sentences > 1}, asks {shape.asks}",
        f"quantities {min(shape.quantities, 2)}, asks amount {shape.asks_amount}",
        f"composed {shape.is_composed and shape.sentences > 1}",
        f"operation {shape.has_operation}",
        f"about self {shape.about_self}, names a feeling {shape.names_feeling}",
    ]
    return wording(text[:_READ_CHARACTERS]) | dict.fromkeys(marks, 0.4)
