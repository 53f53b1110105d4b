"""Replies as Slack messages, in which no text can ping anyone or change the formatting."""

import html
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from agents.outcome import Button
from bot.channels.markup import Span, Style, parse, split, utf8_length
from bot.channels.slack import dialogs
from bot.messages import Reply
from bot.school.commands import BY_NAME, COMMANDS
from prompts import LANGUAGES, Language, detect_language, phrase

# A section holds 3,000 characters, and an edit is refused at 4,000 bytes.
MAX_BYTES = 3000
MAX_LABEL = 75
MAX_BUTTONS = 25

# Slack has no escape for its marks. It ignores one that a soft hyphen, unseen, stands beside.
_SOFT_HYPHEN = "\u00ad"
# A zero-width space lets a mark work in the middle of a word, as in Chinese.
_GAP = "\u200b"
_MAY_OPEN = re.compile(r"https?://[^\s`]+|(?<![A-Za-z0-9])([*_~])(?=\S)|(`|^>)", re.MULTILINE)
_SLASHED = re.compile(r"(?<![A-Za-z0-9/.:=~-])/([a-z]+(?![\w/])|[\u4e00-\u9fff]+)")
_ALIASES = {command.chinese for command in COMMANDS}
_CLASS_CODE = re.compile(r"^/join ([\w-]+)$", re.MULTILINE)


class Text(NamedTuple):
    mrkdwn: str
    buttons: tuple[Button, ...] = ()

    def in_thread(self) -> "Text":
        """No slash command works there. The two spellings are equally long."""
        return self._replace(mrkdwn=self.mrkdwn.replace("/meno ", "@Meno "))

    def without_buttons(self) -> "Text":
        lines = (f"{each.label}: {_in_slack_syntax(each.command)}" for each in self.buttons)
        return Text("\n".join([self.mrkdwn, *map(_as_text, lines)]))

    def blocks(self) -> list[dict[str, Any]]:
        if not self.buttons:
            return []
        buttons = [_element(*each) for each in enumerate(self.buttons[:MAX_BUTTONS])]
        # Unless verbatim, "@channel" in a block pings.
        words = {"type": "mrkdwn", "text": self.mrkdwn, "verbatim": True}
        return [{"type": "section", "text": words}, {"type": "actions", "elements": buttons}]


def _element(number: int, button: Button) -> dict[str, Any]:
    form = dialogs.packed(button)
    return {
        "type": "button",
        "action_id": f"{dialogs.CALLBACK if form else 'command'}-{number}",
        "text": {"type": "plain_text", "text": button.label[:MAX_LABEL]},
        "value": form or button.command,
    }


def messages_of(reply: Reply) -> list[Text]:
    language = detect_language(reply.text)
    spans = [_naming_commands(span, language) for span in parse(reply.text)]
    for each in LANGUAGES:
        if reply.text.startswith(phrase("general.help_intro", each)):
            spans += parse("\n\n" + phrase("slack.ways_to_command", each))
    parts = split(spans, lambda part: utf8_length(_mrkdwn(part)) <= MAX_BYTES)
    buttons = (*(reply.poll.buttons if reply.poll else ()), *reply.buttons)
    return [
        Text(_mrkdwn(part), buttons if number == len(parts) else ())
        for number, part in enumerate(parts, 1)
    ]


def _naming_commands(span: Span, language: Language) -> Span:
    """A class's code stands on a line of its own, for pupils on every channel, so that stays."""
    if span.style not in (Style.PLAIN, Style.BOLD):
        return span
    pieces = _CLASS_CODE.split(span.text)
    here = phrase("slack.join_here", language) if pieces[1:] else ""
    pieces[::2] = map(_in_slack_syntax, pieces[::2])
    pieces[1::2] = (f"/join {code}\n{here} /meno join {code}" for code in pieces[1::2])
    return span._replace(text="".join(pieces))


def _in_slack_syntax(text: str) -> str:
    return _SLASHED.sub(
        lambda word: f"/meno {word[1]}" if word[1] in BY_NAME or word[1] in _ALIASES else word[0],
        text,
    )


def _mrkdwn(spans: Sequence[Span]) -> str:
    shown = []
    for quoted, run in groupby(spans, key=lambda span: Style.QUOTE in span.style):
        text = _styled(list(run))
        shown.append("> " + text.replace("\n", "\n> ") if quoted else text)
    return "".join(shown)


def _styled(spans: Sequence[Span]) -> str:
    shown = []
    has_bold = any(Style.BOLD in span.style for span in spans)
    for place, (text, style) in enumerate(spans):
        if Style.BLOCK in style:
            code = html.escape(text, quote=False).replace("`", f"`{_GAP}")
            shown.append(f"```\n{code}\n```")
        elif style & (Style.BOLD | Style.CODE) and text.strip():
            before = spans[place - 1].text[-1:] if place else ""
            after = spans[place + 1].text[:1] if place + 1 < len(spans) else ""
            shown += [_gap(before), _marked(text, style), _gap(after)]
        else:
            shown.append(_as_text(text, beside_bold=has_bold))
    return "".join(shown)


def _marked(text: str, style: Style) -> str:
    """The marks must touch the words."""
    words = text.strip()
    before, _, after = text.partition(words)
    if Style.CODE in style:
        return f"{before}`{html.escape(words, quote=False)}`{after}"
    return f"{before}*{_as_text(words).replace('*', '∗')}*{after}"


def _gap(neighbour: str) -> str:
    return "" if not neighbour.strip() or neighbour in "(.,:;!?)" else _GAP


def _as_text(text: str, *, beside_bold: bool = False) -> str:
    """A mark is disarmed only if it could pair with another, so most text goes out unchanged."""
    could_pair = {mark for mark in "*_~" if text.count(mark) > 1} | {"`", ">"}
    if beside_bold:
        could_pair.add("*")

    def disarmed(found: re.Match[str]) -> str:
        mark = found[1] or found[2]
        return f"{_SOFT_HYPHEN}{mark}{_SOFT_HYPHEN}" if mark in could_pair else found[0]

    return html.escape(_MAY_OPEN.sub(disarmed, text), quote=False)
