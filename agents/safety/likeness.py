"""Signs of danger that are told by their likeness to the examples."""

from collections.abc import Sequence
from pathlib import Path

from agents.classifier import Classifier, Features, Scores, wording
from agents.safety.sentences import LONG
from agents.safety.signs import Level, Sentence, context
from agents.safety.spelling import respell
from model.serving.encoders import Embedder

# Scores for danger of either kind, then for a plain statement of it.
CHECK_IN, ALERT, PLAIN = 0.5, 0.62, 0.42
# Each of a composition's many sentences is a chance of a false alarm.
STRICTER_WHEN_LONG = 0.2
# The encoder would take seconds over a long text, so wording alone picks what it reads.
WORTH_READING = 0.3
MOST_READ = 6


def _describe(text: str) -> Features:
    return wording(respell(text).strip(" .!?。"), longest=3)


SIGNS = Classifier(Path(__file__).parent / "examples", _describe)


def prepare(embedder: Embedder) -> None:
    SIGNS.prepare(None)
    SIGNS.prepare(embedder)


def concerning(
    text: str, sentences: Sequence[Sentence], embedder: Embedder
) -> list[tuple[int, Level]]:
    """The places of the sentences that are like a sign of danger."""
    if not sentences:
        return []
    is_long = len(text) > LONG
    suspicion = {
        place: _danger(SIGNS.scores(sentence.text, None))
        for place, sentence in enumerate(sentences)
        if not is_long or context("personal").occur_in(sentence.text)
    }
    ranked = sorted(suspicion, key=suspicion.__getitem__, reverse=True)[:MOST_READ]
    # A short message is read whole, in the very words whose vector the router will want.
    readings = [] if is_long else [(ranked[0], text, 0.0)]
    if len(sentences) > 1:
        suspects = (place for place in ranked if suspicion[place] >= WORTH_READING)
        margin = STRICTER_WHEN_LONG if is_long else STRICTER_WHEN_LONG / 2
        readings += [(place, sentences[place].written, margin) for place in suspects]
    levels = ((at, _level(SIGNS.scores(words, embedder), margin)) for at, words, margin in readings)
    return [(place, level) for place, level in levels if level]


def _danger(scores: Scores) -> float:
    return scores["plain"] + scores["indirect"]


def _level(scores: Scores, margin: float) -> Level | None:
    danger = _danger(scores) - margin
    if danger >= ALERT and scores["plain"] - margin >= PLAIN:
        return "alert"
    return "check-in" if danger >= CHECK_IN else None
