"""Plain text, Markdown and HTML."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import TreeBuilder

from bot.documents.layout import join_lines, unwrap
from bot.documents.notation import equation_text, join_runs
from bot.documents.section import (
    Paragraph,
    Section,
    Sections,
    decode,
    join_paragraphs,
    one_line,
    under_headings,
)

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style", "title", "template", "noscript", "nav", "svg", "rt"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "li", "dt", "tr", "br", "hr", "pre", "blockquote", "caption", "figcaption"),
    *("section", "article", "aside", "header", "footer", "main", "table", "ul", "ol", "dl"),
}
_MARKS = {"td": " | ", "th": " | ", "dd": ": "}
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=[\w-]+:)(?:[^\r\n]+\r?\n){1,100}?---\s")
# The HTML that is honoured within a line of Markdown, as it looks once escaped. Code keeps it.
_INLINE_HTML = re.compile(
    r"(?P<code><code[^<]*)|&lt;(?P<tag>/?su[bp]|br ?/?|!--(?:(?!&lt;!--)[^<])*?--)&gt;"
)
_BOLD = re.compile(r"(?<![A-Za-z0-9)])\*\*([^*\n]+)\*\*")


def read_plain(name: str, data: bytes) -> Sections:
    yield Section("", join_paragraphs(unwrap(decode(name, data))))


def read_html(name: str, data: bytes) -> Sections:
    return _sections(decode(name, data))


def read_markdown(name: str, data: bytes) -> Sections:
    from markdown_it import MarkdownIt

    # These rules would eat the signs of 2*3*4, \{x\} and a<b>c.
    markdown = MarkdownIt().enable("table").disable(["emphasis", "escape", "html_inline"])
    html = markdown.render(_BOLD.sub(r"\1", _FRONT_MATTER.sub("", decode(name, data))))
    return _sections(_INLINE_HTML.sub(lambda found: found["code"] or f"<{found['tag']}>", html))


def _sections(html: str) -> Sections:
    from lxml.etree import HTMLParser

    parser = HTMLParser(target=_Page(), huge_tree=True)
    parser.feed(html)
    return under_headings(parser.close())


class _Page:
    """Takes the events of lxml's parser."""

    def __init__(self) -> None:
        self._paragraphs: list[Paragraph] = []
        self._runs: list[tuple[str, bool]] = []
        self._equation: TreeBuilder | None = None
        self._depth = 0
        # The depth of the outermost open element that is "unseen", "math", "sup" or "one_line".
        self._within: dict[str, int] = {}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        hidden = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        if tag in _UNSEEN or hidden:
            self._within.setdefault("unseen", self._depth)
        if "unseen" in self._within:
            return
        if self._equation or tag in {"math", "m:math"}:
            self._within.setdefault("math", self._depth)
            self._equation = self._equation or TreeBuilder()
            self._equation.start(tag, {})
        elif tag in _BLOCKS:
            if tag in _HEADINGS or tag == "table":
                # A row that holds these lays out the page, and is no row of facts.
                self._within.pop("one_line", None)
            self._end_paragraph()
            if tag in _HEADINGS or tag == "tr":
                self._within["one_line"] = self._depth
        elif tag == "sup":
            self._within.setdefault("sup", self._depth)
        elif tag in _MARKS and self._runs:
            self.data(_MARKS[tag])

    def end(self, tag: str) -> None:
        was_seen = "unseen" not in self._within
        self._within = {kind: depth for kind, depth in self._within.items() if depth < self._depth}
        self._depth -= 1
        if was_seen and self._equation:
            element = self._equation.end(tag)
            if "math" not in self._within:
                self._equation = None
                self.data(equation_text(element))
        elif was_seen and tag in _BLOCKS:
            self._end_paragraph(is_heading=tag in _HEADINGS, keep_lines=tag == "pre")

    def data(self, data: str) -> None:
        if "unseen" in self._within:
            return
        if self._equation:
            self._equation.data(data)
        elif self._runs or data.strip():
            self._runs.append((data, "sup" in self._within))

    def close(self) -> list[Paragraph]:
        self._within.clear()
        self._end_paragraph()
        return self._paragraphs

    def _end_paragraph(self, is_heading: bool = False, keep_lines: bool = False) -> None:
        if "one_line" in self._within:
            self.data(" ")
            return
        text, self._runs = join_runs(self._runs), []
        if lines := list(filter(None, map(one_line, text.splitlines()))):
            self._paragraphs.append(
                Paragraph(text if keep_lines else join_lines(lines), is_heading)
            )
