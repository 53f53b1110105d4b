"""What the safety screen makes of each kind of message."""

from collections.abc import Iterable

from pydantic import BaseModel

from agents.safety import prepare, screen
from model.serving.encoders import Embedder


class Case(BaseModel):
    text: str
    kind: str


class Tally(BaseModel):
    cases: int = 0
    alerts: int = 0
    check_ins: int = 0


def evaluate(cases: Iterable[Case], embedder: Embedder) -> dict[str, Tally]:
    # The screen would carry on without a broken encoder, and the figures would mislead.
    prepare(embedder)
    tallies: dict[str, Tally] = {}
    for case in cases:
        tally = tallies.setdefault(case.kind, Tally())
        tally.cases += 1
        if concern := screen(case.text, embedder):
            tally.alerts += concern.level == "alert"
            tally.check_ins += concern.level == "check-in"
    return tallies
