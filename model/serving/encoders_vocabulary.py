"""Text as token numbers."""

import hashlib
import threading
from abc import ABC, abstractmethod
from pathlib import Path

SENTENCEPIECE = "sentencepiece.bpe.model"
TOKENIZER = "tokenizer.json"
BYTE_PAIRS = ("vocab.json", "merges.txt")
# No ordinary text has longer tokens on average, so what lies beyond would be cut anyway.
CHARACTERS_PER_TOKEN = 8


class Vocabulary(ABC):
    start: int
    end: int
    between: tuple[int, ...]

    def encode(self, text: str, limit: int) -> list[int]:
        # Half a surrogate pair, which JSON can carry, cannot be written as UTF-8.
        whole = text[: limit * CHARACTERS_PER_TOKEN].encode(errors="ignore").decode()
        return self._encode(whole)[:limit]

    @abstractmethod
    def _encode(self, text: str) -> list[int]: ...


class _XlmRoberta(Vocabulary):
    """Read by SentencePiece itself: far quicker and smaller than from `tokenizer.json`."""

    start, end, between = 0, 2, (2, 2)
    _UNKNOWN = 3

    def __init__(self, file: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_file=str(file))

    def _encode(self, text: str) -> list[int]:
        # The model numbers each piece one higher than SentencePiece, whose 0 is unknown.
        return [piece + 1 if piece else self._UNKNOWN for piece in self._pieces.encode(text)]


class _WordPiece(Vocabulary):
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.start, self.end = self._tokenizer.encode("").ids
        self.between = tuple(self._tokenizer.encode("", "").ids[1:-1])

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


_loaded: dict[bytes, Vocabulary] = {}
_loading = threading.Lock()


def load_vocabulary(folder: Path) -> Vocabulary:
    """Models with the same vocabulary, as the default two have, share one copy of it."""
    pieces = (folder / SENTENCEPIECE).exists()
    file = folder / (SENTENCEPIECE if pieces else TOKENIZER)
    key = hashlib.sha256(file.read_bytes()).digest()
    with _loading:
        if key not in _loaded:
            _loaded[key] = _XlmRoberta(file) if pieces else _WordPiece(file)
        return _loaded[key]
