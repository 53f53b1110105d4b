"""All that scoring needs to know of one essay. It depends on no other essay."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from agents.essays.digression import gist
from agents.essays.essay import Essay, read_essay
from agents.essays.features import measure
from agents.essays.prior import Vector, prior
from agents.essays.scrambling import is_scrambled
from agents.essays.wording import Wording, wording
from model.serving.encoders import Embedder


@dataclass(frozen=True, eq=False)
class Evidence:
    essay: Essay
    measures: Vector
    meaning: NDArray[np.float32]
    wording: Wording
    scrambled: bool
    # Empty until `with_style` reads it.
    style: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))

    @property
    def is_readable(self) -> bool:
        return bool(self.essay.words) and not self.scrambled


def examine(text: str, embedder: Embedder) -> Evidence:
    """Blocks for about a tenth of a second."""
    essay = read_essay(text, embedder)
    return Evidence(
        essay=essay,
        measures=prior(essay.language).standardise(measure(essay)),
        meaning=embedder.embed([gist(essay.sentences)])[0],
        wording=wording(essay),
        scrambled=is_scrambled(essay),
    )
