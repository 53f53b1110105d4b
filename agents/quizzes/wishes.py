"""What a message asks of a quiz, when it is not an answer."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from agents.lessons.wishes import wants_help, wants_solution, wants_to_stop
from agents.maths.numerals import in_digits
from agents.outcome import Source
from agents.retrieval.passages import cut_passages
from prompts import Language, phrase

# The skill's text starts with this when a command or a button sent it.
COMMAND = "/quiz"
# A longer text is the material itself, and no topic.
LONGEST_REQUEST = 200
USUAL_COUNT = 5

Wish = Literal["skip", "stop", "repeat", "hint", "key"]

_WISHES: dict[Wish, re.Pattern[str]] = {
    "skip": re.compile(
        r"(?:skip|pass|next)(?: (?:it|this|that))?(?: (?:one|question))?(?: please)?"
        r"|跳过(?:这一?[道个]?题)?|下一[题个]|过"
    ),
    "stop": re.compile(
        r"(?:stop|end|quit|exit|leave|finish|cancel)(?: (?:the|this|my))?(?: (?:quiz|test|review))?"
        r"|(?:停止|结束|退出)(?:测验|测试|复习)?|不想?[做答考]了"
    ),
    "repeat": re.compile(
        r"(?:repeat|continue|resume|go on|back to)(?: the)?(?: (?:quiz|question))?"
        r"|继续(?:测验)?|重复"
    ),
}
_NUMBER = (
    r"\d{1,6}|(?:a )?dozen|(?:twen|thir|for|fif)ty(?:[- ]five)?|[a-z]{3,5}teen|eleven|twelve"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|(?:a|one) hundred"
)
_PART = "".join(
    rf"(?<!{word} )" for word in "chapter unit lesson section page slide year grade war".split()
)
_COUNT = re.compile(
    rf"(?<![\w.-]){_PART}({_NUMBER})(?=[ -](?:[a-z-]+ ){{0,3}}(?:questions?|mcqs?|qs)\b)"
    rf"|^({_NUMBER})(?<!\d{{4}})(?=$| (?:on|from|about)\b)|^(\d\d?)(?= )"
    r"|(?<![第\d一二三四五六七八九十])([\d一两二三四五六七八九十]{1,4})"
    r" ?(?:道|题|个(?=.{0,12}题))",
    re.IGNORECASE,
)
_KIND = re.compile(
    r"\b(?:multiple[- ]choice|mcqs?|questions?|quiz)\b"
    r"|(?:单项?)?选择?题|[练习试问]+题|题目?|小?测验",
    re.IGNORECASE,
)
_FRAME = """
    a about an and another any ask based build can could covering create do draft drill easy few
    for from generate give hard have hey hi i i'd knowledge let's like make me meno more my need new
    now of ok okay on over please pls practice prepare quick revision send set short simple so some
    start take test that the these this time to try understanding us using want we will with would
    write you attached file document table
"""
_HAN_FRAME = re.compile(
    r"^(?:请你?|麻烦你?|老师|你能?|能不能|可以|我?[想要]做?|帮我|给我|根据|按照|围绕|针对|关于"
    r"|有关|再(?=[来出考测])|[来出](?=[几些点一个]|$)|[从就用](?=第|这|课本|教材)|考考?我|测测我"
    r"|(?:测试|抽查)?一下我?|抽查我|生成|编写|准备|设计$|[做一]?几[道个]|一[些套份个]|一?点$"
    r"|这[个份张些](?:文件|文档|表格?)?|的)+"
    r"|(?:[给帮]我|[里中]?出|生成|编写|几道|一[些套份]|的(?:知识|内容)?|相关|方面|[吧吗呀啊])+$"
)
_PUNCTUATION = " .,:;!?。，：；！？\"'“”《》"


@dataclass(frozen=True)
class Order:
    count: int | None
    topic: str


def wish_in(text: str) -> Wish | None:
    said = " ".join(text[:LONGEST_REQUEST].casefold().split()).strip(_PUNCTUATION)
    for wish, wording in _WISHES.items():
        if wording.fullmatch(said):
            return wish
    if wants_to_stop(text):
        return "stop"
    # "Help me understand tides" is a question of its own.
    if len(said.split()) > 8 or re.search(r"\bhelp me (?!out|with (?:this|it))\w", said):
        return None
    return "key" if wants_solution(said) else "hint" if wants_help(said) else None


def names_the_quiz(text: str) -> bool:
    """As "back to the quiz" and "stop the quiz" do, while another skill has her attention."""
    return wish_in(text) in ("stop", "repeat") and bool(re.search("(?i)quiz|测验", text))


def read_order(text: str) -> Order:
    """How many questions, and on what: "ten questions from chapter 4", "出五道关于光合作用的题"."""
    text = unicodedata.normalize("NFKC", text[:LONGEST_REQUEST]).strip()
    count = None
    if found := _COUNT.search(text):
        count = whole_number(found[found.lastindex or 0])
        text = f"{text[: found.start()]} {text[found.end() :]}"
    words = [_HAN_FRAME.sub("", word.strip(_PUNCTUATION)) for word in _KIND.sub(" ", text).split()]
    frame = {"", *_FRAME.split()}
    own = [place for place, word in enumerate(words) if word.casefold() not in frame]
    return Order(count, " ".join(filter(None, words[own[0] : own[-1] + 1])) if own else "")


def whole_number(written: str) -> int | None:
    """From "4", "four" or "四"."""
    # A lone 一 is read as a number only before a measure word.
    figures = re.search(r"\d+", in_digits(written if written.isascii() else f"{written}个"))
    return int(figures[0]) if figures else None


def pasted_material(text: str, language: Language) -> tuple[Order, list[Source]]:
    """A short first line may say what she wants, and is then no part of the material."""
    opening, *rest = re.split(r"[\n:：]", text, maxsplit=1)
    order = read_order(opening)
    is_request = len(opening) <= LONGEST_REQUEST and (not order.topic or _KIND.search(opening))
    order, material = (order, rest[0]) if rest and is_request else (Order(None, ""), text)
    name = phrase("quiz.her_text", language)
    return order, [Source(name, "", passage) for passage in cut_passages(material)]
