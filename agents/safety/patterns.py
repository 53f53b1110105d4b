"""Regular expressions kept in TOML, where `<name>` stands for an entry under `[words]`."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from prompts.language import HAN

_NAME = re.compile(r"<([a-z_]+)>")


class Patterns:
    """Any of several expressions. An English one matches whole words only."""

    def __init__(self, sources: Iterable[str]) -> None:
        sources = list(sources)
        english = "|".join(source for source in sources if not HAN.search(source))
        chinese = "|".join(source for source in sources if HAN.search(source))
        self._english = re.compile(rf"\b(?:{english})\b", re.ASCII) if english else None
        self._chinese = re.compile(chinese) if chinese else None

    def find_all(self, text: str) -> list[re.Match[str]]:
        return [found for pattern in self._for(text) for found in pattern.finditer(text)]

    def occur_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._for(text))

    def remove_from(self, text: str) -> str:
        for pattern in self._for(text):
            text = pattern.sub("", text)
        return text

    def _for(self, text: str) -> list[re.Pattern[str]]:
        usable = (self._english, None if text.isascii() else self._chinese)
        return [pattern for pattern in usable if pattern]


class PatternFile:
    def __init__(self, path: Path) -> None:
        self.tables: dict[str, Any] = tomllib.loads(path.read_text("utf-8"))

    def compile(self, sources: Iterable[str]) -> Patterns:
        return Patterns(map(self._expand, sources))

    def _expand(self, source: str) -> str:
        return _NAME.sub(lambda name: f"(?:{self._expand(self.tables['words'][name[1]])})", source)
