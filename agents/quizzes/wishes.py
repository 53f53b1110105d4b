"""What a message asks of a quiz, when it is not an answer."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from agents.lessons.wishes import wants_help, wants_solution, wants_to_stop
from agents.maths.numerals import in_digits
from agents.outcome import Source
from agents.retrieval.passages import cut_passages
from agents.tools.terms import content_words
from prompts import Language, phrase

# The skill's text starts with this when a command or a button sent it.
COMMAND = "/quiz"
# A longer text is the material itself, and no topic.
LONGEST_REQUEST = 200
USUAL_COUNT = 5

Wish = Literal["skip", "stop", "repeat", "hint", "key"]

_WISHES: dict[Wish, re.Pattern[str]] = {
    "skip": re.compile(
        r"(?:skip|pass|next)(?: (?:it|this|that))?(?: (?:one|question))?|another one"
        r"|跳过(?:这一?[道个]?题)?|[下换]一[题个]|过"
    ),
    "stop": re.compile(
        r"(?:stop|end|quit|exit|leave|finish|cancel)(?: (?:the|this|my))?(?: (?:quiz|test|review))?"
        r"|(?:停止|结束|退出)(?:测验|测试|复习)?|不想?[做答考]了"
    ),
    "repeat": re.compile(
        r"(?:repeat|continue|resume|go on|back to)(?: the)?(?: (?:quiz|question))?"
        r"|继续(?:测验)?|重复"
    ),
    "hint": re.compile(r"(?:(?:give me|have|get) )?(?:an? |any )?(?:clue|tip)s?"),
}
_POLITE = re.compile(
    r"^(?:(?:can|could) (?:i|we|you)|i(?: want| would like|'d like) to|let'?s|please|我想?要?) ?"
    r"| (?:please|now)$|吧$"
)
_NAMES_ITS_WISH = re.compile(r"\b(?:answer|hint)|答案|提示")
_ASKS = re.compile(r"\b(?:why|how|what|where|when|who|which)\b|\bhelp me\b|为什么|怎么|什么|哪")
_OF_NO_SUBJECT = re.compile(
    r"help|stuck|lost|idk|dunno|confus\w+|idea|clue|show|solution|result|solve|work|start|one"
    r"|right|correct|choose|pick|now|next|out|[不会懂知道明白帮做算办选题该解法结果要一]+"
)
_NUMBER = (
    r"\d{1,6}|(?:a )?dozen|(?:twen|thir|for|fif)ty(?:[- ]five)?|[a-z]{3,5}teen|eleven|twelve"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|(?:a|one) hundred"
)
_PARTS = ("chapter", "unit", "lesson", "section", "page", "slide")
_NO_LABEL = "".join(rf"(?<!{word} )" for word in (*_PARTS, "year", "grade", "war"))
_COUNT = re.compile(
    rf"(?<![\w.-]){_NO_LABEL}({_NUMBER})(?=[ -](?:[a-z-]+ ){{0,3}}(?:questions?|mcqs?|qs)\b)"
    rf"|^({_NUMBER})(?<!\d{{4}})(?=$| (?:on|from|about)\b)|^(\d\d?)(?= )"
    r"|(?<![第\d一二三四五六七八九十])([\d一两二三四五六七八九十]{1,4})"
    r" ?(?:道|题|个(?=.{0,12}题))",
    re.IGNORECASE,
)
_KIND = re.compile(
    r"\b(?:multiple[- ]choice|mcqs?|questions?|quiz(?:zes|zed)?)\b"
    r"|(?:单项?)?选择?题|[练习试问]+题|题目?|小?测验|小测",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    rf"{_KIND.pattern}|^me\b|\b(?:(?:test|ask|drill) (?:me|us|my\w*)|tested|i (?:know|remember)"
    r"|practi[cs]e|an? (?:\w+ )?test)\b",
    re.IGNORECASE,
)
_BEFORE_TOPIC = re.compile(
    r"\b(?:on|about|from|covering|regarding|(?<=knowledge )of|(?<=understanding )of) (?:the )?",
    re.IGNORECASE,
)
_AFTER_TOPIC = re.compile(
    r"(?: (?:please|pls|now|again|instead|thanks|for (?:me|us|(?:my|the|our) \w+)))+$",
    re.IGNORECASE,
)
_NO_TOPIC = re.compile(
    r"(?:(?:this|that|these|it|my|our|today's|attached|following|class|course|any|every|some)"
    r"(?:thing)? ?)*(?:notes|material|text|lesson|file|document|table|photo|stuff|topic)?"
    r"|(?:what|whatever|everything) (?:we|i|you)\b.*",
    re.IGNORECASE,
)
_NAMED_PART = re.compile(rf"\b(?:{'|'.join(_PARTS)})s? \w+(?:\.\d+)?", re.IGNORECASE)
_FRAME = """
    a about again an and another any ask at based be build can challenge could covering create do
    draft drill easy few fire for from generate get gimme give got hard have hey hi hit homework i
    i'd i'm if instead is it know knowledge let let's lets like little make me meno more my myself
    need new next now of ok okay on one open over please pls pop practice practise prepare put quick
    ready revision round see send set shall short simple so some start take teacher test tested
    that the there these this throw time to together try understanding up us using wanna want we
    will with would write you attached file document table
"""
_HAN_FRAME = re.compile(
    r"^(?:请你?|麻烦你?|老师|你来问我来答|你能?|能不能|能(?=[给帮出考])|可以|我?[想要][做刷]?|帮我"
    r"|给我|根据|按照|围绕|针对|关于|有关|有没有|随便|再(?=[来出考测])|[来出](?=[几些点一个]|$)"
    r"|[从就用](?=第|这|课本|教材)|考考?我|测测我|提?问问?我|(?:测试|抽查|自测|检验)?一下我?|抽查我"
    r"|自己对?|生成|编写|准备|设计$|[做一]?几[道个]|一[些套份个轮]|一?[点个]$|布置|练练$"
    r"|开始$|[做考]个?$|在哪里?做?|这[个份张些](?:文件|文档|表格?)?|的)+"
    r"|(?:[给帮]我|[里中]?出|生成|编写|几道|一[些套份]|的(?:知识|内容|掌握)?|相关|方面|[吧吗呀啊]"
    r"|(?:掌握|学)得怎么样)+$"
)
_PUNCTUATION = " .,:;!?。，：；！？\"'“”《》"


@dataclass(frozen=True)
class Order:
    count: int | None
    topic: str


def wish_in(text: str) -> Wish | None:
    said = " ".join(text[:LONGEST_REQUEST].casefold().split()).strip(_PUNCTUATION)
    for wish, wording in _WISHES.items():
        if wording.fullmatch(_POLITE.sub("", said)):
            return wish
    if wants_to_stop(text):
        return "stop"
    if len(said.split()) > 8 or _is_a_question_of_its_own(said):
        return None
    return "key" if wants_solution(said) else "hint" if wants_help(said) else None


def _is_a_question_of_its_own(said: str) -> bool:
    """As "why is energy lost?" and "help me understand tides" are, whatever words they use."""
    has_subject = not all(map(_OF_NO_SUBJECT.fullmatch, content_words(said)))
    return has_subject and bool(_ASKS.search(said)) and not _NAMES_ITS_WISH.search(said)


def names_the_quiz(text: str) -> bool:
    """As "back to the quiz" and "stop the quiz" do, while another skill has her attention."""
    return wish_in(text) in ("stop", "repeat") and bool(re.search("(?i)quiz|测验", text))


def read_order(text: str) -> Order:
    """How many questions, and on what: "ten questions from chapter 4", "出五道关于光合作用的题"."""
    text = unicodedata.normalize("NFKC", text[:LONGEST_REQUEST]).replace("’", "'").strip()
    count = None
    if found := _COUNT.search(text):
        count = whole_number(found[found.lastindex or 0])
        text = f"{text[: found.start()]} {text[found.end() :]}"
    request = _REQUEST.search(text)
    marker = _BEFORE_TOPIC.search(text, request.start() if request else 0)
    if marker and (request or found or not marker.start()):
        # All that follows is the topic, though "simple machines" begins with a word of the frame.
        topic = _AFTER_TOPIC.sub("", " ".join(_words_of(text[marker.end() :])))
        parts = _NAMED_PART.findall(text[: marker.start()])
        return Order(count, " ".join(parts if _NO_TOPIC.fullmatch(topic) else [*parts, topic]))
    words = _words_of(text)
    frame = _FRAME.split()
    own = [place for place, word in enumerate(words) if word.casefold() not in frame]
    if own and (request or found):
        words = words[own[0] : own[-1] + 1]
    return Order(count, " ".join(words) if own else "")


def _words_of(text: str) -> list[str]:
    words = (_HAN_FRAME.sub("", word.strip(_PUNCTUATION)) for word in _KIND.sub(" ", text).split())
    return list(filter(None, words))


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
