"""Small models that judge text. Their methods block: call them off the event loop."""

import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.errors import MenoError
from model.serving.defaults import EMBEDDER, RERANKER, VERIFIER
from model.serving.encoders_runtime import Network, converted
from model.serving.encoders_vocabulary import CHARACTERS_PER_TOKEN

MOST_TOKENS = 512
# The length that the embedder was trained on.
EMBEDDED_TOKENS = 128
QUERY_TOKENS = 128
ANSWER_TOKENS = 40
# Enough that in a rush a message's vector lasts from the screen until its turn.
RECENT_TEXTS = 4096
# A hub that cannot be reached is slow to fail, and no message should wait for that again.
RETRY_SECONDS = 60
_MARKS_IN_TEXT, _MARKS_IN_PAIR = 2, 4


class _Encoder:
    def __init__(self, name: str, hub_url: str | None) -> None:
        self.name = name
        self.hub_url = hub_url
        self._loading = threading.Lock()
        self._loaded: Network | None = None
        self._failure, self._retry_at = "", 0.0

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    def load(self) -> None:
        """Download, convert and load now what the first call would."""
        self._network()

    def _network(self) -> Network:
        with self._loading:
            if self._loaded is None:
                if time.monotonic() < self._retry_at:
                    raise MenoError(self._failure)
                try:
                    self._loaded = Network(converted(self.name, self.hub_url))
                except MenoError as error:
                    self._failure, self._retry_at = str(error), time.monotonic() + RETRY_SECONDS
                    raise
            return self._loaded


class Embedder(_Encoder):
    def __init__(self, name: str = EMBEDDER, hub_url: str | None = None) -> None:
        super().__init__(name, hub_url)
        self._recent = lru_cache(maxsize=RECENT_TEXTS)(self._shared_vector)

    def embed(self, texts: Sequence[str], max_tokens: int = EMBEDDED_TOKENS) -> NDArray[np.float32]:
        """One unit vector a text, from its first `max_tokens` tokens."""
        network = self._network()
        limit = min(max_tokens, MOST_TOKENS) - _MARKS_IN_TEXT
        vectors = np.empty((len(texts), network.size), np.float32)
        for row, text in enumerate(texts):
            vector = network.run(network.vocabulary.encode(text, limit))
            vectors[row] = vector / np.linalg.norm(vector)
        return vectors

    def embed_one(self, text: str) -> NDArray[np.float32]:
        """Cached, since the screen, the router and the library all ask about the same message."""
        return self._recent(text[: EMBEDDED_TOKENS * CHARACTERS_PER_TOKEN])

    def _shared_vector(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self.embed([text])[0]
        vector.flags.writeable = False
        return vector


class Reranker(_Encoder):
    def __init__(self, name: str = RERANKER, hub_url: str | None = None) -> None:
        super().__init__(name, hub_url)

    def score(
        self, query: str, passages: Sequence[str], max_tokens: int = MOST_TOKENS
    ) -> NDArray[np.float32]:
        """A logit for each passage: how well it answers the query. Time grows with the tokens."""
        network = self._network()
        room = min(max_tokens, MOST_TOKENS) - _MARKS_IN_PAIR
        asked = network.vocabulary.encode(query, min(QUERY_TOKENS, room // 2))
        pieces = (network.vocabulary.encode(passage, room - len(asked)) for passage in passages)
        return np.array([network.run(asked, passage)[0] for passage in pieces], np.float32)


class Finding(NamedTuple):
    """The sentences in which the likeliest answer starts and ends."""

    first: int
    last: int
    # By how many logits it beats there being no answer.
    margin: float


class Reader(_Encoder):
    def __init__(self, name: str = VERIFIER, hub_url: str | None = None) -> None:
        super().__init__(name, hub_url)

    def find(self, question: str, sentences: Sequence[str]) -> Finding:
        network = self._network()
        words = network.vocabulary
        asked = words.encode(question, QUERY_TOKENS)
        room = MOST_TOKENS - _MARKS_IN_PAIR - len(asked)
        pieces = [words.encode(f" {sentence.strip()}", room) for sentence in sentences]
        tokens = [token for piece in pieces for token in piece][:room]
        if not tokens:
            return Finding(0, 0, -np.inf)
        logits = network.run(asked, tokens).reshape(-1, 2)
        starts, ends = logits[-len(tokens) - 1 : -1].T
        lengths = np.arange(len(tokens)) - np.arange(len(tokens))[:, None]
        spans = np.where(
            (lengths >= 0) & (lengths < ANSWER_TOKENS), starts[:, None] + ends, -np.inf
        )
        owners = np.repeat(range(len(pieces)), [len(piece) for piece in pieces])
        first, last = owners[list(np.unravel_index(spans.argmax(), spans.shape))]
        return Finding(int(first), int(last), float(spans.max() - logits[0].sum()))
