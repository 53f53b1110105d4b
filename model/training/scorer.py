"""The reward model: a linear head on a frozen encoder's reading of a reply, and its features.

A school has hundreds of rated replies, not the tens of thousands that tuning a whole network
needs. On MRBench's 1,400, this head beat the same encoder tuned end to end, in a tenth of the time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from model.errors import MenoError
from model.training.features import Reply, Vocabulary, shape
from model.training.loading import opening

_SETTINGS, _WEIGHTS = "reward.json", "reward.safetensors"
_BATCH = 32
# In standard deviations. A policy gains nothing by going beyond what people have judged.
_FURTHEST = 4


class Reader:
    """Any transformers model, as a reader of text."""

    def __init__(self, name: str, hub_url: str | None, max_tokens: int, device: Any) -> None:
        self.name, self.max_tokens = name, max_tokens
        with opening(name, hub_url) as folder:
            self._tokenizer = AutoTokenizer.from_pretrained(folder, padding_side="right")
            dtype = torch.float32 if str(device).startswith("cpu") else torch.bfloat16
            self._network = AutoModel.from_pretrained(folder, dtype=dtype).to(device).eval()
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token

    def layers(self, texts: Sequence[str]) -> tuple[Sequence[Any], Any]:
        """Each layer's vector for each token, and which tokens are not padding."""
        window = self._network.config.max_position_embeddings - 2
        batch = self._tokenizer(
            [text or " " for text in texts],
            padding=True,
            truncation=True,
            max_length=min(self.max_tokens, window),
            return_tensors="pt",
        ).to(self._network.device)
        with torch.no_grad():
            output = self._network(**batch, output_hidden_states=True)
        return output.hidden_states, batch["attention_mask"].bool()

    def meanings(self, texts: Sequence[str]) -> Any:
        """From the middle layers. The last ones hold the topic, and have dropped the manner."""
        states, present = self.layers(texts)
        depth = len(states) - 1
        middle = torch.cat([states[depth * sixths // 6] for sixths in (2, 3, 4)], dim=-1).float()
        return ((middle * present[..., None]).sum(1) / present.sum(1, keepdim=True)).cpu()


@dataclass(frozen=True)
class Head:
    vocabulary: Vocabulary
    centre: Any
    spread: Any
    # Makes the shape and the meaning each count as a whole, however many numbers they take.
    share: Any
    weights: Any

    @classmethod
    def untrained(cls, replies: Sequence[Reply], meanings: Any) -> Self:
        vocabulary, dense = Vocabulary.of(replies), _dense(replies, meanings)
        width = meanings.shape[1]
        shapes = dense.shape[1] - width
        share = torch.tensor([(2 * shapes) ** -0.5] * shapes + [width**-0.5] * width)
        weights = torch.zeros(len(share) + len(vocabulary.phrases))
        return cls(vocabulary, dense.mean(0), dense.std(0).clamp(min=1e-3), share, weights)

    def inputs(self, replies: Sequence[Reply], meanings: Any) -> tuple[Any, ...]:
        standard = (_dense(replies, meanings) - self.centre) / self.spread
        places = {phrase: place for place, phrase in enumerate(self.vocabulary.phrases)}
        rows, columns, values = [], [], []
        for row, reply in enumerate(replies):
            for phrase, value in self.vocabulary.weigh(reply).items():
                rows.append(row)
                columns.append(len(self.share) + places[phrase])
                values.append(value)
        dense = standard.clamp(-_FURTHEST, _FURTHEST) * self.share
        return dense, torch.tensor(rows).long(), torch.tensor(columns).long(), torch.tensor(values)

    def score(self, dense: Any, rows: Any, columns: Any, values: Any) -> Any:
        scores = dense @ self.weights[: len(self.share)]
        return scores.index_add(0, rows, values * self.weights[columns])


class _Settings(BaseModel):
    encoder: str
    max_tokens: int
    vocabulary: Vocabulary


@dataclass(frozen=True)
class Scorer:
    reader: Reader
    head: Head

    @classmethod
    def load(cls, folder: Path, hub_url: str | None, device: Any = "cpu") -> Self:
        try:
            settings = _Settings.model_validate_json((folder / _SETTINGS).read_bytes())
            head = Head(settings.vocabulary, **load_file(folder / _WEIGHTS))
        except (OSError, ValueError, TypeError, SafetensorError):
            raise MenoError(
                f"There is no reward model in {folder}. "
                "Name the `model` folder that `meno train reward` wrote."
            ) from None
        return cls(Reader(settings.encoder, hub_url, settings.max_tokens, device), head)

    def save(self, folder: Path) -> None:
        tensors = {name: each for name, each in vars(self.head).items() if torch.is_tensor(each)}
        save_file(tensors, folder / _WEIGHTS)
        settings = _Settings(
            encoder=self.reader.name,
            max_tokens=self.reader.max_tokens,
            vocabulary=self.head.vocabulary,
        )
        (folder / _SETTINGS).write_text(settings.model_dump_json(), "utf-8")

    def scores(self, replies: Sequence[Reply]) -> list[float]:
        """The difference between two is the log-odds that a person prefers the first."""
        texts = [reply.text for reply in replies]
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        meanings = torch.cat([self.reader.meanings(batch) for batch in batches])
        scores: list[float] = self.head.score(*self.head.inputs(replies, meanings)).tolist()
        return scores


def _dense(replies: Sequence[Reply], meanings: Any) -> Any:
    return torch.cat([torch.tensor([shape(reply) for reply in replies]), meanings], dim=1)
