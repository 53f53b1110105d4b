"""Citations and quotations, which code builds from the sources, and the labels around an answer."""

from collections.abc import Iterable
from functools import cache

from agents.outcome import Source
from agents.tools.excerpt import GAP
from prompts import LANGUAGES, Language, literal, phrase
from prompts.markup import unescape

_LABELS = ("quoting", "from_memory", "calculated", "no_answer", "cannot_write", "ask_teacher")


def citations(sources: Iterable[Source], language: Language) -> str:
    lines = (phrase("qa.source", language, source=s.source, locator=s.locator) for s in sources)
    return "\n".join(dict.fromkeys(lines))


def quotation(words: str) -> str:
    """Each line is an unbroken run of the source's words."""
    runs = (" ".join(run.split()) for run in words.split(GAP))
    return "\n".join(f"> {literal(run)}" for run in runs if run)


def cites(reply: str) -> bool:
    cited, _ = _fixed_words()
    return any(line.startswith(cited) for line in reply.splitlines())


def own_words(reply: str) -> str:
    """An earlier reply without its labels and citations, which the model would imitate."""
    cited, labels = _fixed_words()
    lines = (line for line in reply.splitlines() if not line.startswith(cited))
    kept = (line.removeprefix("> ") for line in lines if line and not line.endswith(labels))
    return unescape("\n".join(kept))


@cache
def _fixed_words() -> tuple[tuple[str, ...], tuple[str, ...]]:
    cited = (phrase("qa.source", language, source="", locator="") for language in LANGUAGES)
    labels = (phrase(f"qa.{name}", language) for name in _LABELS for language in LANGUAGES)
    return tuple(cited), tuple(labels)
