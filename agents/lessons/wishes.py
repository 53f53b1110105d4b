"""What a pupil's message asks of the lesson, when it is not an attempt."""

import re

_SOLUTION = re.compile(
    r"\b(?:tell|give|show|want|need|what(?:'s| is)|say|reveal)\b.{0,25}\b(?:answer|solution|result)"
    r"|\b(?:just|please) (?:tell|show)\b|\bshow me\b|\bgive up\b|\b(?:solve|do) it for me\b"
    r"|(?:告诉|给|要|说|看).{0,6}(?:答案|解法|结果)|答案是(?:什么|多少)|直接告诉|放弃|做给我看",
    re.IGNORECASE,
)
_HELP = re.compile(
    r"\b(?:do(?:n'?t| not)|can'?t|cannot) (?:know|get|understand|see|do)\b|\bno (?:idea|clue)\b"
    r"|\b(?:idk|dunno|stuck|hint|help|confus\w+|lost)\b|^\W*not sure\W*$"
    r"|\b(?:what|how) (?:do|should) i\b"
    r"|不[会懂]|不知道|不明白|提示|帮帮|怎么[做算办]|没思路",
    re.IGNORECASE,
)
_STOP = re.compile(
    r"\W*(?:ok(?:ay)?\W+)?(?:(?:let'?s |please )?stop|quit|cancel|enough|never ?mind|forget it"
    r"|(?:good)?bye|i'?m done|(?:a |an)?(?:new|other|next) (?:problem|question|one)"
    r"|不做了|算了|停|结束|再见|换一?[道个]?题)"
    r"(?:\W+(?:now|here|please|thanks|for now))*\W*",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:\W*(?:(?:many )?thanks?(?: ?(?:you|u))?(?: (?:so|very) much| a lot| again)?"
    r"(?: for (?:the|your|that) (?:help|hint|tip)| for helping(?: me)?)?(?:\W+(?:meno|miss|sir))?"
    r"|thx|ty(?:sm)?|cheers|ok(?:ay)?|oh|ah|cool|great|i see|got it|hi|hello"
    r"|i (?:understand|get it)(?: now)?|(?:that )?makes sense|that(?: really)? help(?:s|ed)"
    r"|(?:非常|太)?(?:谢谢|多谢|感谢)(?:你|您|老师)?(?:的(?:帮助|提示))?[了啦]?"
    r"|你好|好的?|哦|我?(?:明白|懂|知道)了)){1,4}\W*",
    re.IGNORECASE,
)
_VERDICT = re.compile(r"\b(?:right|correct|ok(?:ay)?)\W*\?|对[吗么]|对不对|正确吗", re.IGNORECASE)
_FISHING = re.compile(
    r"^\W*(?:(?:so|ok|but|and)\W+)?(?:is|does|will|would) (?:it|the \w+(?: \w+)?) (?:be )?"
    r"(?:(?:more|less|bigger|smaller|greater|higher|lower|larger) than|between|over|under|above"
    r"|below|near|close to|(?:end|start|begin) (?:in|with)|an? multiple|divisible|odd|even)\b"
    r"|^\W*(?:答案|结果|它)?(?:是不是|是否|是)?(?:[大小]于|超过|接近|比\d+[大小]|在.{3,15}之间|[个十]位)"
    r".{0,15}[吗?？]\W*$",
    re.IGNORECASE,
)
_TERM = r"[\"'“‘]?([a-z][a-z' -]{1,40}?)[\"'”’]?"
_DEFINITIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\bwhat do(?:es)? (?:the word )?{_TERM} mean\b",
        rf"\b(?:define|definition of|meaning of|meant by) {_TERM}\W*$",
        rf"\bwhat(?:'s| is| are) (?:an? )?"
        rf"(?!(?:the|my|your|his|her|its?|this|that|next|left|wrong)\b){_TERM}\W*$",
        r"什么(?:是|叫做?)([^\W\d]{1,12})\W*$",
        r"([^\W\d]{1,12})[”\"]?(?:是什么意思|的定义|指的是什么)",
    )
]
_NO_TERM = re.compile(r"answer|solution|result|^(?:[a-z]|you|it|that|this)$|答案|结果", re.I)
_LONGEST_WISH = 200


def wants_solution(text: str) -> bool:
    return bool(_SOLUTION.search(text))


def wants_help(text: str) -> bool:
    return len(text) <= _LONGEST_WISH and bool(_HELP.search(text.replace("’", "'")))


def wants_to_stop(text: str) -> bool:
    return len(text) <= _LONGEST_WISH and bool(_STOP.fullmatch(text))


def wants_verdict(text: str) -> bool:
    return bool(_VERDICT.search(text[-_LONGEST_WISH:]))


def wants_clue(text: str) -> bool:
    """As "is it more than 100?" does, which offers no answer."""
    return len(text) <= _LONGEST_WISH and bool(_FISHING.search(text))


def is_courtesy(text: str) -> bool:
    return len(text) <= _LONGEST_WISH and bool(_COURTESY.fullmatch(text))


def term_to_define(text: str) -> str | None:
    if len(text) > _LONGEST_WISH:
        return None
    found = next(filter(None, (pattern.search(text) for pattern in _DEFINITIONS)), None)
    term = found[1].strip() if found else ""
    return term if 0 < len(term.split()) <= 3 and not _NO_TERM.search(term) else None
