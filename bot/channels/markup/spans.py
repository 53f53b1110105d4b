"""Reply markup as runs of styled text, from which each platform builds its own format."""

import re
from collections.abc import Iterator, Sequence
from enum import Flag, auto
from itertools import groupby
from typing import NamedTuple

from bot.channels.markup.maths import is_command, readable
from bot.messages import Reply
from prompts.language import HAN


class Style(Flag):
    PLAIN = 0
    BOLD = auto()
    CODE = auto()
    # Fenced code, on lines of its own.
    BLOCK = auto()
    # Whole lines, without their "> ". It may go with BOLD or with CODE.
    QUOTE = auto()


class Span(NamedTuple):
    """Text exactly as the reader should see it: it holds no markup and no escapes."""

    text: str
    style: Style = Style.PLAIN


# Each search for a closing mark ends at the next opening one, which keeps the whole linear.
_MARK = re.compile(
    r"""
      \\(?P<escaped>[\\*`$>\#])
    | ^[ ]{0,8}```[^`\n]*+\n(?P<block>.*?)(?:\n?^[ ]{0,8}```[ ]*+$|```[ ]*+$|\Z)
    | (?P<ticks>`{1,3})(?P<code>[^`\n]++)(?P=ticks)
    | \\\((?P<inline>(?:[^\\]|\\[^()])*+)\\\)
    | \\\[(?P<display>(?:[^\\]|\\[^\[\]])*+)\\\]
    | \$\$(?P<dollars>(?:[^$\\]|\\.)++)\$\$
    | (?<![A-Za-z0-9])\$(?P<dollar>(?:[^$\\\n]|\\.)++)\$(?!\d|(?!th\b|s\b)[A-Za-z])
    | (?P<environment>\\begin\{[a-zA-Z*]++\}(?:[^\\]|\\(?!begin|end).)*+\\end\{[a-zA-Z*]++\})
    | (?P<path>\b[A-Z]:(?:\\\w++)++)
    | (?P<bare>\\(?P<name>[A-Za-z]++))
    | ^(?P<heading>\#{2,6}[ ]|\#[ ](?=[A-Z\u3400-\u9fff]))
    | (?P<bold>\*{2,}+)
    | (?P<emphasis>\*)
    | ^(?P<quote>>(?:[ ]|$))
    | (?P<newline>\n)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ROOT_INDEX = re.compile(r"\[\w{1,3}\]")
_PROSE = re.compile(r"[ ][a-z]{2,}\b[ ,.]|[,.;][ ][A-Za-z]{2}")
# What opens and what closes bold, and then emphasis. A single star may be a product, as in
# 长*宽*高, so it needs more room around it.
_STARS = {
    "bold": (
        re.compile(r"(?<![A-Za-z0-9)\]])\*{2,3}[^\s*]"),
        re.compile(r"(?<=\S)\*{2,3}(?![A-Za-z0-9*])|(?<=[:：])\*\*"),
    ),
    "emphasis": (
        re.compile(r"(?<![^\s(“\"（：，。])\*(?:[^\W\d_]|[“\"])"),
        re.compile(r"(?<=[^\s(])\*(?![\w(*])"),
    ),
}


def parse(markup: str) -> list[Span]:
    """Neighbours differ in style, and none is empty. A mark that is never closed is text."""
    spans: list[Span] = []
    quoted, in_heading = Style.PLAIN, False
    # For each kind of stars that is open, the span that holds them.
    opened: dict[str, int] = {}
    for kind, text, place in _pieces(markup):
        if kind == "quote":
            quoted = Style.QUOTE
            if len(spans) > 1 and spans[-1].text == "\n" and Style.QUOTE in spans[-2].style:
                spans[-1] = Span("\n", quoted)
            spans.append(Span("", quoted))
        elif kind == "newline":
            quoted, in_heading, opened = Style.PLAIN, False, {}
            spans.append(Span(text))
        elif kind == "heading":
            in_heading = True
        elif kind in opened and _STARS[kind][1].match(markup, place):
            start = opened.pop(kind)
            spans[start:] = map(_emboldened, [Span(""), *spans[start + 1 :]])
        else:
            # In a quotation a single star is the quoted person's own.
            may_open = kind == "bold" or (kind == "emphasis" and not quoted)
            if may_open and _STARS[kind][0].match(markup, place):
                opened[kind] = len(spans)
            style = {"code": Style.CODE, "block": Style.BLOCK}.get(kind, Style.PLAIN)
            span = Span(text, style | quoted)
            spans.append(_emboldened(span) if in_heading else span)
    runs = groupby((span for span in spans if span.text), key=lambda span: span.style)
    return [Span(text_of(list(run)), style) for style, run in runs]


def text_of(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans)


def plain(spans: Sequence[Span]) -> str:
    """For a client with no formatting. Only quotations stay marked."""
    runs = groupby(spans, key=lambda span: Style.QUOTE in span.style)
    texts = ((quoted, text_of(list(run))) for quoted, run in runs)
    return "".join("> " + text.replace("\n", "\n> ") if quoted else text for quoted, text in texts)


def plain_text(reply: Reply) -> str:
    buttons = (f"{button.label}: {button.command}" for button in reply.buttons)
    return "\n".join([plain(parse(reply.text)), *buttons])


def _emboldened(span: Span) -> Span:
    return span if Style.CODE in span.style else Span(span.text, span.style | Style.BOLD)


def _pieces(markup: str) -> Iterator[tuple[str, str, int]]:
    """The kind of each piece, the text that it shows, and where it starts."""
    done = 0
    closers = _brace_pairs(markup) if "{" in markup else {}
    while mark := _MARK.search(markup, done):
        if mark.start() > done:
            yield "text", markup[done : mark.start()], done
        kind, done = str(mark.lastgroup), mark.end()
        text = mark[kind]
        if kind == "dollar" and _is_money(text):
            text, done = "$", mark.start() + 1
        elif kind == "bare" and is_command(mark["name"]):
            done = _end_of_arguments(markup, done, closers)
            text = readable(markup[mark.start() : done])
            # A mixed number.
            if "frac" in mark["name"] and markup[mark.start() - 1 : mark.start()].isdecimal():
                text = f" {text}"
        elif kind in ("inline", "display", "dollars", "dollar", "environment"):
            text = readable(text)
        yield kind, text, mark.start()
    yield "text", markup[done:], done


def _is_money(between_dollars: str) -> bool:
    """Whether two dollar signs are two prices, and what lies between them is a sentence."""
    text = between_dollars
    if text[0].isspace() != text[-1].isspace():
        return True
    could_be_price = "\\" not in text and not (text[0].isascii() and text[0].isalpha())
    return could_be_price and bool(HAN.search(text) or _PROSE.search(text))


def _brace_pairs(markup: str) -> dict[int, int]:
    """For each brace that is closed, where its group ends."""
    pairs, opened = {}, []
    for brace in _BRACE.finditer(markup):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            pairs[opened.pop()] = brace.end()
    return pairs


def _end_of_arguments(markup: str, place: int, closers: dict[int, int]) -> int:
    if index := _ROOT_INDEX.match(markup, place):
        place = index.end()
    while place in closers:
        place = closers[place]
    return place
