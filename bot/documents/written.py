"""Plain text, Markdown and HTML."""

from collections.abc import Iterator
from html.parser import HTMLParser

from bot.documents.layout import join_lines, unwrap
from bot.documents.section import (
    Paragraph,
    Section,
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


def read_plain(name: str, data: bytes) -> Iterator[Section]:
    yield Section("", join_paragraphs(unwrap(decode(name, data))))


def read_html(name: str, data: bytes) -> Iterator[Section]:
    return _sections(decode(name, data))


def read_markdown(name: str, data: bytes) -> Iterator[Section]:
    from markdown_it import MarkdownIt

    # With emphasis on, 2*3*4 would lose its signs; a stray asterisk does less harm.
    markdown = MarkdownIt().enable("table").disable(["emphasis", "escape"])
    return _sections(markdown.render(decode(name, data).replace("**", "")))


def _sections(html: str) -> Iterator[Section]:
    page = _Page()
    page.feed(html)
    page.close()
    page.end_paragraph()
    return under_headings(page.paragraphs)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[Paragraph] = []
        self._pieces: list[str] = []
        self._unseen_depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen_depth += 1
        elif tag in _BLOCKS:
            self.end_paragraph()
        elif tag in _MARKS and self._pieces:
            self.handle_data(_MARKS[tag])

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._unseen_depth = max(0, self._unseen_depth - 1)
        elif tag in _BLOCKS:
            self.end_paragraph(is_heading=tag in _HEADINGS, keep_lines=tag == "pre")

    def handle_data(self, data: str) -> None:
        if not self._unseen_depth and (self._pieces or data.strip()):
            self._pieces.append(data)

    def end_paragraph(self, is_heading: bool = False, keep_lines: bool = False) -> None:
        text, self._pieces = "".join(self._pieces), []
        if lines := list(filter(None, map(one_line, text.splitlines()))):
            self.paragraphs.append(Paragraph(text if keep_lines else join_lines(lines), is_heading))
