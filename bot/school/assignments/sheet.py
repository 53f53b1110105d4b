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
    r"(?:due\b(?! to\b)|(?:until|deadline)\b(?![^\n]*\?)|截止(?:时间|到)?|到期)[ \t:：]*([^\n]*)"
    r"|([^\n]{1,30}?)(?:截止|之?前交?)[ \t]*$"
    r"|(?:by |for )?((?:next )?(?:[a-z]{3,6}day|tomorrow)(?: at)?[ \d:.]*(?:[ap]m)?)[ \t]*$",
    re.I | re.M,
)
_ANSWER = re.compile(
    r"(?:^[ \t]*(?:answer|ans|key|答案|答)|(?<=[?？.。 ])(?:answer|答案))[ \t]*[:：](.*)$",
    re.I | re.M,
)
_DUE_AT_THE_END = re.compile(
    r"[,，;；\n] ?(?:due(?! to\b)\b|截止)[ :：]{0,2}([^\n?？]{2,40})$", re.I
)
_TITLE = re.compile(r"(?:title|标题)[ \t]*[:：]([^\n]*)", re.I)
_WORKING = re.compile(r"\s*(?:working|solution|解析|解答|过程|解)[ \t]*[:：]", re.I)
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
        problem, answer = _NUMBERING.sub("", words.strip()), key.strip()
        working, words = _working_in(tail, is_last=2 * number + 1 == len(pieces))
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


def _working_in(tail: str, *, is_last: bool) -> tuple[str, str]:
    """What follows an answer, as its working and the next problem.

    Pupils are shown a problem at once, so all but the last paragraph is taken for working.
    """
    if not (label := _WORKING.match(tail)):
        return "", tail
    rest = tail[label.end() :].strip()
    if is_last:
        return rest, ""
    *working, problem = _BLANK_LINE.split(rest)
    if not working:
        raise BadSheet("working_runs_on")
    return "\n\n".join(working), problem
