"""How an essay's English reads to a language model, which many marks can teach Meno to weigh.

The embedder is trained to give a paraphrase the same vector, so it is blind to how a thing is put.
A model trained only to fill in missing words is not, but takes three times as long as all the rest.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from agents.essays.essay import Essay
from model.serving.encoders import Embedder

READER = "distilbert/distilroberta-base"
# With fewer marks it adds too little to be worth its time.
MARKS_FOR_STYLE = 150
# Style shows early: twice as many tokens told no more.
_TOKENS = 256


@cache
def reader(hub_url: str | None) -> Embedder:
    return Embedder(READER, hub_url)


def style_of(essay: Essay, hub_url: str | None) -> NDArray[np.float32]:
    counted = " ".join(sentence.text for sentence in essay.sentences)
    return np.asarray(reader(hub_url).embed([counted], _TOKENS)[0])
