"""What a person typed, from the text that Slack sends. A command comes without its slash."""

import re

from bot.school.commands import BY_NAME, COMMANDS

_MENTION_OR_LINK = re.compile(r"<([@#!][^<>|]+|[a-z]+:[^<>|]+)(?:\|([^<>]*))?>")
_ADDED_FOR_SLACK = re.compile("(/meno |@Meno )|[\u00ad\u200b]")
_BY_ALIAS = {command.chinese: command for command in COMMANDS}
_FIRST_WORD = re.compile(r"([^\s:：]+)[\s:：]*(.*)", re.DOTALL)

# These names also open ordinary sentences ("help me with fractions", "name three planets"), so
# each is a command only with the argument that it takes.
_CODE = r"(?:[\w-]+|[A-Z0-9 -]+)?"
_TAKES = {
    **dict.fromkeys(("help", "reset", "export", "progress"), ""),
    "forget": "(?i:confirm|确认)?[.。]?",
    "homework": r"[#＃]?[0-9.]*",
    "compare": r"(?is:(?:.{1,60} )?(?:hints?|summar(?:y|ies)|提示|摘要|总结)(?![a-z]).*)?",
    "join": _CODE,
    "start": r"[A-Z0-9 -]*",
    "name": r"\S+|(?:[^\Wa-z\d_]\S*(?: |$)){0,4}",
}
# After a mention, "talk about tides" and "correct this sentence" are requests in plain words.
_SENTENCE_GOES_ON = re.compile(
    r"(?:me|us|my|our|it|this|that|these|the|an?|about|of|with|for|to|in|is|are)\s"
)
_TAKE_A_SENTENCE = {"socratic", "teacher", "wrong"}


def as_typed(text: str) -> str:
    unlinked = _MENTION_OR_LINK.sub(_shown, text)
    return unlinked.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def as_written(mrkdwn: str) -> str:
    """One of Meno's own messages, with its commands and marks as they were before it was sent."""
    return _ADDED_FOR_SLACK.sub(lambda found: "/" if found[1] else "", as_typed(mrkdwn))


def after_slash(text: str) -> str:
    """The message that `/meno TEXT` stands for."""
    return _with_slash(text, may_be_prose=False) if text.strip() else "/help"


def after_mention(text: str) -> str:
    """The message that `@Meno TEXT` stands for."""
    return _with_slash(text, may_be_prose=True)


def _with_slash(text: str, *, may_be_prose: bool) -> str:
    words = _FIRST_WORD.match(text := text.strip())
    command = words and (BY_NAME.get(words[1].lower()) or _BY_ALIAS.get(words[1]))
    if not (words and command):
        return text
    if command.name in _TAKES:
        is_command = bool(re.fullmatch(_TAKES[command.name], words[2]))
    elif may_be_prose and command.name not in _TAKE_A_SENTENCE:
        is_command = not _SENTENCE_GOES_ON.match(words[2])
    else:
        is_command = True
    return f"/{text}" if is_command else text


def _shown(found: re.Match[str]) -> str:
    target, label = found.groups()
    if target[0] == "!":
        return label or f"@{target[1:]}"
    if target[0] in "@#":
        return target[0] + (label or target[1:])
    # Slack links whatever looks like an address, and keeps what she typed as the label.
    is_automatic = label and target.partition(":")[2].lstrip("/") in (label, f"{label}/")
    if label and not is_automatic and label != target:
        return f"{label} ({target})"
    return label or target
