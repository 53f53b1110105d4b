r"""The small markup that replies are written in, and how to keep other text out of it.

Replies may hold **bold**, `code`, fenced code, lines quoted with "> ", and LaTeX between
\( \), \[ \] or dollar signs. A model's "## headings" and *emphasis* are shown as bold.
All else is plain text, and a link is its bare address.
"""

import re

_SPECIAL = re.compile(r"[\\*`$]|^>|^#(?=#{0,5} )", re.MULTILINE)
ESCAPE = re.compile(r"\\([\\*`$>#])")


def literal(text: str) -> str:
    """Escape a person's or a source's words, so that every channel shows them unchanged."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def unescape(markup: str) -> str:
    return ESCAPE.sub(r"\1", markup)
