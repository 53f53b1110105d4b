"""Small models that judge text. Their methods block: call them off the event loop."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


class Embedder:
    def __init__(self, name: str = EMBEDDER, hub_url: str | None = None) -> None:
        self.name = name

    def load(self) -> None:
        """Download, convert and load now what the first call would."""

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector a text."""
        raise NotImplementedError

    def embed_one(self, text: str) -> NDArray[np.float32]:
        """Cached, since the screen, the router and the library all ask about the same message."""
        raise NotImplementedError


class Reranker:
    def __init__(self, name: str = RERANKER, hub_url: str | None = None) -> None:
        self.name = name

    def load(self) -> None:
        """Download, convert and load now what the first call would."""

    def score(self, query: str, passages: Sequence[str]) -> NDArray[np.float32]:
        """A logit for each passage: how well it answers the query."""
        raise NotImplementedError
