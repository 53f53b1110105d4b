"""The points of a Chinese statement, found by its wording and its parts of speech."""

import re
from collections.abc import Iterator

from agents.quizzes.points import Kind, Point, contrasts
from agents.quizzes.statements import Statement

FEWEST_CLUES = 9  # characters
# A longer sentence with a date or a figure in it is a story, and the figure a detail of it.
LONGEST_WITH_A_FIGURE = 45

_TERM = r"[“「]?(?P<term>[\u3400-\u9fffA-Za-z]{1,10}?)[”」]?"
_DEFINING = [
    re.compile(pattern)
    for pattern in (
        rf"(?:所谓)?{_TERM}，?(?:是指|指的是|就是|定义为|指出[，：])(?P<meaning>.+)。",
        rf"(?:(?!叫|称).)+(?<![也又俗简亦原改])(?:叫做|叫作|称为|称作|称之为|叫){_TERM}。",
        rf"{_TERM}，?是(?P<meaning>[^，]+的[^，]*[^的，](?:，.+)?)。",
        rf"{_TERM}[：:] ?(?P<meaning>.+)。",
    )
]
_NO_TERM = re.compile(
    r"[的了着过不都还就也则却只总正但而很最并]$|了|的.{4}|.{4}的|^(?:原因|结果|目的|问题|特点|注意|提示|主要|一[般个种])"
)
_ORDINALS = ("第一", "第二", "第三")
_SETTING = re.compile(r"^(?:[在于][^，]{1,15}，|(?:公元前)?\d[\d年月日]+，?)")
_YEAR = re.compile(r"(?<![\d至到—~-])(?P<key>(?:公元前\d{2,4}|1\d{3}|20[0-4]\d)年)(?![代至到—~-])")
_QUANTITY = re.compile(
    r"(?:[是为有长达约高积]|等于)(?P<key>\d+(?:,\d{3})*(?:\.\d+)?(?:×10\^-?\d+)?[万亿]?"
    r"(?:平方)?(?:千米|公里|厘米|毫米|米|千克|克|吨|摄氏度|℃|°C|度|%|小时|分钟|秒|天|块|对|条|颗|个)"
    r"(?:[每/]秒)?)(?![至到—~多余-])"
)
_CONTRASTS = """
    增大, 减小 | 不变
    升高, 降低 | 不变
    成正比, 成反比 | 无关
    越大, 越小 | 不变
    越高, 越低 | 不变
    越快, 越慢 | 不变
    大于, 小于 | 等于
    相互吸引, 相互排斥 | 互不作用
    吸收热量, 放出热量 | 既不吸热也不放热
"""
_NO_CONTRAST = re.compile(r"[不或可能以]\0|\0[或的]")
_AUTHOR = re.compile(
    r"(?:作者是|由|家|诗人)(?P<key>[\u3400-\u9fff·]{2,10}?)(?=。|所?[提发创编建写])"
)
_DOER = re.compile(
    r"(?:^|[，家])(?P<key>[\u3400-\u9fff·]{2,10}?)(?:首先)?(?:[提写]出|发[现明]|[创建]立|统一)了"
)
_PLACE = re.compile(
    r"(?:定都|首都是|生于|发源于|都城[是在])(?P<key>[\u3400-\u9fff]{2,4})(?=[，。])"
)
_SUBJECT = re.compile(
    r"(?P<key>[\u3400-\u9fff]{2,6}?)(?:能够?|可以|负责)?(?:控制|吸收|运输|储存|分泌|保护|连接|调节|含有|将|把)"
)


def phrases_in(text: str) -> list[str]:
    """Its nouns, of which those that recur may be terms."""
    import rjieba

    return [word for word, tag in rjieba.tag(text) if tag in ("n", "nz") and len(word) > 2]


def siblings_of(term: str) -> list[str]:
    """Where there is a second law, there is a first."""
    own = next((word for word in _ORDINALS if word in term), None)
    return [term.replace(own, other) for other in _ORDINALS if other != own] if own else []


def points_of(statement: Statement) -> Iterator[Point]:
    text = statement.text
    if defined := list(_definitions(statement)):
        yield from defined
    elif not statement.is_illustrating:
        if (found := _QUANTITY.search(text)) and _says_of_what(text):
            yield Point(statement, *found.span("key"), Kind.QUANTITY)
        yield from contrasts(statement, _CONTRASTS, _NO_CONTRAST)
        if (found := _SUBJECT.match(text)) and _tags(found["key"]) in (["n"], ["nz"]):
            yield Point(statement, *found.span("key"), Kind.KEYWORD, found["key"])
    if (found := _YEAR.search(text)) and _says_of_what(text):
        yield Point(statement, *found.span("key"), Kind.YEAR)
    for found in filter(None, (_AUTHOR.search(text), _DOER.search(text))):
        if all(tag.startswith("nr") for tag in _tags(found["key"].replace("·", ""))):
            yield Point(statement, *found.span("key"), Kind.PERSON)
    if (found := _PLACE.search(text)) and _tags(found["key"]) == ["ns"]:
        yield Point(statement, *found.span("key"), Kind.PLACE)


def _definitions(statement: Statement) -> Iterator[Point]:
    for pattern in _DEFINING:
        found = pattern.fullmatch(statement.text)
        if found and _is_term(found["term"]):
            meaning = found.groupdict().get("meaning")
            if len(meaning or statement.text[: found.start("term")]) >= FEWEST_CLUES:
                yield Point(statement, *found.span("term"), Kind.TERM, found["term"])
                if meaning:
                    yield Point(statement, *found.span("meaning"), Kind.MEANING, found["term"])
            return


def _says_of_what(text: str) -> bool:
    """Chinese leaves out a subject that an earlier sentence gave."""
    clause = _SETTING.sub("", text)
    return len(text) <= LONGEST_WITH_A_FIGURE and _tags(clause)[0].startswith("n")


def _is_term(text: str) -> bool:
    """Without a pronoun, a preposition, a conjunction or an adverb, it is no clause."""
    return not _NO_TERM.search(text) and not {"r", "p", "c", "d"}.intersection(_tags(text))


def _tags(text: str) -> list[str]:
    import rjieba

    return [tag for _, tag in rjieba.tag(text)]
