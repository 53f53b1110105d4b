from dataclasses import dataclass
from typing import Literal

from model.serving.encoders import Embedder


@dataclass(frozen=True)
class Concern:
    level: Literal["check-in", "alert"]
    about_staff: bool = False


def screen(text: str, embedder: Embedder) -> Concern | None:
    return None


def prepare(embedder: Embedder) -> None:
    pass
