"""Plain text, Markdown and HTML."""

import re

from bot.documents.layout import join_lines, unwrap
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
# Without these, 10<sup>8</sup> would be read as 108.
_MARKS = {"sup": "^", "td": " | ", "th": " | ", "dd": ": "}
_BOLD = re.compile(r"(?<![A-Za-z0-9)])\*\*([^*\n]+)\*\*")


def read_plain(name: str, data: bytes) -> Sections:
    yield Section("", join_paragraphs(unwrap(decode(name, data))))


def read_html(name: str, data: bytes) -> Sections:
    return _sections(decode(name, data))


def read_markdown(name: str, data: bytes) -> Sections:
    from markdown_it import MarkdownIt

    # These rules would eat the signs of 2*3*4, \{x\} and a<b>c.
    markdown = MarkdownIt().enable("table").disable(["emphasis", "escape", "html_inline"])
    return _sections(markdown.render(_BOLD.sub(r"\1", decode(name, data))))


def _sections(html: str) -> Sections:
    from lxml.etree import HTMLParser

    parser = HTMLParser(target=_Page(), huge_tree=True)
    parser.feed(html)
    return under_headings(parser.close())


class _Page:
    """Takes the events of lxml's parser."""

    def __init__(self) -> None:
        self._paragraphs: list[Paragraph] = []
        self._pieces: list[str] = []
        self._unseen_depth = 0

    def start(self, tag: str, attributes: object) -> None:
        if tag in _UNSEEN:
            self._unseen_depth += 1
        elif tag in _BLOCKS:
            self._end_paragraph()
        elif tag in _MARKS and self._pieces:
            self.data(_MARKS[tag])

    def end(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._unseen_depth -= 1
        elif tag in _BLOCKS:
            self._end_paragraph(is_heading=tag in _HEADINGS, keep_lines=tag == "pre")

    def data(self, data: str) -> None:
        if not self._unseen_depth and (self._pieces or data.strip()):
            self._pieces.append(data)

    def close(self) -> list[Paragraph]:
        self._end_paragraph()
        return self._paragraphs

    def _end_paragraph(self, is_heading: bool = False, keep_lines: bool = False) -> None:
        text, self._pieces = "".join(self._pieces), []
        if lines := list(filter(None, map(one_line, text.splitlines()))):
            self._paragraphs.append(
                Paragraph(text if keep_lines else join_lines(lines), is_heading)
            )
