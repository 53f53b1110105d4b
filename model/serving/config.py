"""Which chat model to use, and where it turned out to be."""

from dataclasses import dataclass, field

from prompts import Language


@dataclass(frozen=True)
class ModelConfig:
    url: str | None = None
    name: str | None = None
    key: str | None = field(default=None, repr=False)
    adapter: str | None = None
    languages: frozenset[Language] | None = None
    slots: int | None = None
    timeout: float = 120
    hub_url: str | None = None


@dataclass(frozen=True)
class Endpoint:
    """A running server. What is None is worked out from the names that it lists."""

    url: str
    key: str | None = field(default=None, repr=False)
    model: str | None = None
    adapter: str | None = None
    languages: frozenset[Language] | None = None
    reads_tools: bool | None = None


def in_words(languages: frozenset[Language]) -> str:
    if len(languages) > 1:
        return "English and Chinese"
    return "English only" if "en" in languages else "Chinese only"
