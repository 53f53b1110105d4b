"""Reads what a teacher types after `/assign`: a due time and a title, then the work itself."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from bot.school.assignments.due import BadSheet, read_due

MOST_PROBLEMS = 50
LONGEST_PROBLEM = 2000
LONGEST_ANSWER = 300
LONGEST_TITLE = 60

_DUE = re.compile(
    r"(?:due\b(?! to\b)(?: date| time)?|(?:until|deadline)\b(?![^\n]*\?)"
    r"|截止(?:时间|日期|到)?|到期)[ \t:：]*([^\n]*)"
    r"|([^\n]{1,30}?)(?:截止|之?前交?)[ \t]*$"
    r"|(?:by |for )?((?:next )?(?:[a-z]{2,6}day|tomorrow|tonight)(?: at)?[ \d:.]*(?:[ap]m)?"
    r"|(?:[今明后][天早晚]|[本这下]?(?:周|星期)[一二三四五六日天])"
    r"[ \d:：早晚上中下午点半]*)[ \t]*$",
    re.I | re.M,
)
# A label that is not known here stays in a problem, and so its key would be sent to the class.
ANSWER_LABEL = (
    r"(?:^[ \t]*\**(?:(?:(?:the|correct|right|final|model) )*(?:answer|ans|key)(?: \d\d?)?"
    r"|(?:参考|正确|标准)?答案?)\**[ \t]*[:：=]"
    r"|(?<=[?？.。 ])(?:(?:correct )?answer|(?:参考|正确|标准)?答案?)[ \t]*[:：]"
    r"|【答案】[:：]?)\**"
)
_ANSWER = re.compile(rf"{ANSWER_LABEL}(.*)$", re.I | re.M)
_DUE_AT_THE_END = re.compile(
    r"[,，;；\n] ?(?:due(?! to\b)\b|截止)[ :：]{0,2}([^\n?？]{2,40})$", re.I
)
_TITLE = re.compile(r"(?:title|标题)[ \t]*[:：]([^\n]*)", re.I)
_WORKING = re.compile(
    r"^[ \t]*(?:(?:workings?|(?:worked )?solution|explanation|解析|解答|详解|过程|解)"
    r"[ \t]*[:：]|【(?:解析|解答|详解)】)",
    re.I | re.M,
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_NUMBERING = re.compile(
    r"^(?:\(?\d{1,2}(?:[.)] |、)|(?:q|question|problem|题目)[ \d]{0,3}[:：])\s*", re.I
)


@dataclass(frozen=True)
class Heading:
    # None keeps the work open until /unlock.
    due: datetime | None
    title: str


class Keyed(NamedTuple):
    answer: str
    working: str = ""


def has_answer(text: str) -> bool:
    return _ANSWER.search(text) is not None


def opens_with_heading(text: str) -> bool:
    return bool(_TITLE.match(text) or _DUE.match(text))


def read_heading(text: str, now: datetime) -> tuple[Heading, str]:
    """Blocks. Also returns the rest of the text."""
    due, title, text = None, "", text.strip()
    while True:
        if not title and (line := _TITLE.match(text)):
            title = " ".join(line[1].split())[:LONGEST_TITLE]
        elif not due and (line := _DUE.match(text)):
            due = read_due("".join(line.groups("")).strip(), now)
        else:
            return Heading(due, title), text
        text = text[line.end() :].strip()


def read_task(text: str, now: datetime) -> tuple[Heading, str]:
    """As `read_heading`, for an essay, whose due time may also follow its topic."""
    heading, topic = read_heading(text, now)
    if not heading.due and (last := _DUE_AT_THE_END.search(topic)):
        return Heading(read_due(last[1], now), heading.title), topic[: last.start()].strip()
    return heading, topic


def read_problems(text: str) -> dict[str, Keyed]:
    pieces = _ANSWER.split(text)
    words, problems = pieces[0], dict[str, Keyed]()
    for number, (key, tail) in enumerate(zip(pieces[1::2], pieces[2::2], strict=True), start=1):
        # Working may also lead up to the answer.
        problem, *before = _WORKING.split(_NUMBERING.sub("", words.strip()))
        problem, answer = problem.strip(), key.strip()
        working, words = _working_in(tail, answer, is_last=2 * number + 1 == len(pieces))
        working = "\n".join(each.strip() for each in (*before, working)).strip()
        if not problem or not any(map(str.isalnum, answer)):
            raise BadSheet("incomplete", number=number)
        too_long = max(len(problem), len(working)) > LONGEST_PROBLEM or len(answer) > LONGEST_ANSWER
        if too_long or number > MOST_PROBLEMS:
            raise BadSheet(
                "too_much", problems=MOST_PROBLEMS, problem=LONGEST_PROBLEM, answer=LONGEST_ANSWER
            )
        if problems.setdefault(problem, Keyed(answer, working)).answer != answer:
            raise BadSheet("two_answers", number=number)
    if words.strip() or not problems:
        raise BadSheet("no_answer", problem=" ".join(words.split())[:60])
    return problems


def _working_in(tail: str, answer: str, *, is_last: bool) -> tuple[str, str]:
    """What follows an answer, as its working and the next problem.

    Pupils are shown a problem at once, so all but the last paragraph is taken for working.
    """
    if not (label := _WORKING.match(tail.lstrip())):
        # With no label, it is a paragraph that hangs on the answer and repeats it.
        note, *others = _BLANK_LINE.split(tail.rstrip(), maxsplit=1)
        return (note, others[0]) if others and answer in note else ("", tail)
    rest = tail.lstrip()[label.end() :].strip()
    if is_last:
        return rest, ""
    *working, problem = _BLANK_LINE.split(rest)
    if not working:
        raise BadSheet("working_runs_on")
    return "\n\n".join(working), problem
