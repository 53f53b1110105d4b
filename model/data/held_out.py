"""The questions of the evaluation sets, and whether a training text repeats one."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, model_validator

from model.data.jsonl import read_rows
from model.data.rows import AnyRow, TextRow

OVERLAPS = "overlaps an evaluation set"

_RUN = 5
# The share of a question's runs of words that gives it away. A short one must be there whole.
_SHARE, _FEW_RUNS = 0.7, 8
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[+*/=×÷^]")
_QUESTION_FIELDS = ("question", "problem", "query", "prompt", "essay", "text")


class _Question(BaseModel):
    text: str

    @model_validator(mode="before")
    @classmethod
    def _from_any_set(cls, given: Any) -> Any:
        fields = given if isinstance(given, dict) else {}
        for name in _QUESTION_FIELDS:
            if isinstance(fields.get(name), str):
                return {"text": fields[name]}
        row = AnyRow.model_validate(given).row
        asked = [] if isinstance(row, TextRow) else [m for m in row.messages if m.role == "user"]
        # A dialogue may open with a greeting that many others share.
        return {"text": max((message.content for message in asked), key=len, default="")}


class HeldOut:
    def __init__(self, questions: Iterable[str]) -> None:
        self.questions = [text for text in dict.fromkeys(questions) if _words(text)]
        self._whole = {_words(text) for text in self.questions}
        self._holders: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        self._needed: list[float] = []
        for place, text in enumerate(self.questions):
            runs = set(_runs(_words(text)))
            self._needed.append(len(runs) * (1 if len(runs) < _FEW_RUNS else _SHARE))
            for run in runs:
                self._holders[run].append(place)

    @classmethod
    def read(cls, paths: Sequence[Path]) -> Self:
        return cls(row.text for path in paths for row in read_rows(path, _Question))

    def is_in(self, text: str) -> bool:
        """Whatever stands around the question, and however it is spaced or capitalised."""
        if not self.questions:
            return False
        words = _words(text)
        shared = Counter(place for run in set(_runs(words)) for place in self._holders.get(run, ()))
        return words in self._whole or any(n >= self._needed[place] for place, n in shared.items())


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (words[start : start + _RUN] for start in range(len(words) - _RUN + 1))
