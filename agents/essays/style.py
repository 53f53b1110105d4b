"""How an essay's English reads to a language model, which many marks can teach Meno to weigh.

The embedder is trained to give a paraphrase the same vector, so it is blind to how a thing is put.
A model trained only to fill in missing words is not, but takes three times as long as all the rest.
"""

from dataclasses import replace

from agents.essays.evidence import Evidence
from model.serving.encoders import Embedder
from prompts import Language

# With fewer marks it adds too little to be worth its time.
MARKS_FOR_STYLE = 150
# Style shows early: twice as many tokens told no more.
_TOKENS = 256


def is_worth_reading(language: Language, marks: int) -> bool:
    return language == "en" and marks >= MARKS_FOR_STYLE


def with_style(evidence: Evidence, reader: Embedder) -> Evidence:
    counted = " ".join(sentence.text for sentence in evidence.essay.sentences)
    return replace(evidence, style=reader.embed([counted], _TOKENS)[0])
