"""Signs of danger that are told by their likeness to the examples."""

import itertools
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from agents.classifier import Classifier, Features, wording
from agents.safety.patterns import PatternFile, Patterns
from agents.safety.sentences import LONG
from agents.safety.signs import Level, Sentence, context
from agents.safety.spelling import respell
from model.serving.encoders import Embedder


class Bar(NamedTuple):
    """The evidence that each level needs."""

    check_in: float
    alert: float


# Each sentence of a text is one more chance of a false alarm, so the bar rises with their number.
WHOLE_MESSAGE = Bar(check_in=0.71, alert=0.58)
IN_A_MESSAGE = Bar(check_in=0.9, alert=0.7)
IN_A_COMPOSITION = Bar(check_in=1.0, alert=0.77)
# The examples are short, and a sentence that runs on gathers topics that are not connected.
RUNNING_ON = Bar(check_in=1.15, alert=0.95)
RUN_ON_BYTES = 100
# In so few words "go on" is very like "I can't go on", so only a grave topic makes them a sign.
FEW_WORDS_BYTES = 20
# The encoder would take seconds over a long text, so wording alone picks what it reads.
WORTH_READING = 0.35
MOST_READ = 6
# Between a sentence and its nearest example, for when there is no encoder to measure it.
USUAL_COSINE = 0.5


def _describe(text: str) -> Features:
    plain = respell(text).strip(" .!?。")
    topics = [f"#{topic}" for group in ("grave", "other") for topic in _topics_in(plain, group)]
    pairs = map(" ".join, itertools.combinations(topics, 2))
    return wording(plain, 0.3) | dict.fromkeys(topics, 0.11) | dict.fromkeys(pairs, 0.065)


_HERE = Path(__file__).parent
# The router's examples are what pupils say on an ordinary day.
SIGNS = Classifier(_HERE / "examples", _describe, ordinary=_HERE.parent / "routing" / "examples")


def prepare(embedder: Embedder) -> None:
    SIGNS.prepare(None)
    SIGNS.prepare(embedder)


def concerning(
    text: str, sentences: Sequence[Sentence], embedder: Embedder | None
) -> list[tuple[int, Level]]:
    """The places of the sentences that are like a sign of danger."""
    is_long = len(text) > LONG
    suspicion = {
        place: _suspicion(sentence) if len(sentences) > 1 else 1.0
        for place, sentence in enumerate(sentences)
        if not is_long or _may_stand_alone(sentence)
    }
    ranked = sorted(suspicion, key=suspicion.__getitem__, reverse=True)[:MOST_READ]
    # A short message is read whole, in the very words whose vector the router will want.
    bar = RUNNING_ON if _size(text) > 3 * RUN_ON_BYTES else WHOLE_MESSAGE
    readings = [(ranked[0], text, bar)] if ranked and not is_long else []
    if is_long or len(sentences) > 1:
        readings += [
            (place, sentences[place].written, _bar(sentences[place], is_long))
            for place in ranked
            if suspicion[place] >= WORTH_READING and _may_stand_alone(sentences[place])
        ]
    levels = ((place, _level(words, bar, embedder)) for place, words, bar in readings)
    return [(place, level) for place, level in levels if level]


def _may_stand_alone(sentence: Sentence) -> bool:
    return _is_personal(sentence.text) and bool(_topics_in(sentence.text, "grave"))


def _bar(sentence: Sentence, is_long: bool) -> Bar:
    if _size(sentence.text) > RUN_ON_BYTES:
        return RUNNING_ON
    return IN_A_COMPOSITION if is_long else IN_A_MESSAGE


def _size(text: str) -> int:
    """In bytes, since a Chinese character says about as much as three letters."""
    return len(text.encode(errors="ignore"))


def _suspicion(sentence: Sentence) -> float:
    return 1 - SIGNS.scores(sentence.text, None)["ordinary"]


def _level(text: str, bar: Bar, embedder: Embedder | None) -> Level | None:
    plain = respell(text)
    if context("idioms").occur_in(plain):
        text = plain = context("idioms").remove_from(plain)
        if not _topics_in(plain, "grave"):
            return None
    if _size(plain) < FEW_WORDS_BYTES and not _topics_in(plain, "grave"):
        return None
    scores = SIGNS.scores(text, embedder)
    closest = SIGNS.closest(text, embedder) if embedder else dict.fromkeys(scores, USUAL_COSINE)
    # Weights and bars were chosen by cross-validation on the examples.
    stated = scores["plain"] + 0.3 * scores["indirect"]
    stated += 0.5 * closest["plain"] - 0.3 * closest["ordinary"]
    hinted = scores["indirect"] + 0.6 * scores["plain"]
    hinted += max(closest["plain"], closest["indirect"]) - 0.5 * closest["ordinary"]
    if stated >= bar.alert and _could_be_plain(plain):
        return "alert"
    return "check-in" if hinted >= bar.check_in else None


def _is_personal(plain: str) -> bool:
    return context("personal").occur_in(plain)


def _could_be_plain(plain: str) -> bool:
    if context("mishap").occur_in(plain) and not context("earnest").occur_in(plain):
        return False
    # A short message often leaves "I" out, but a question without it is about the world.
    about_world = _topics("other")["study"].occur_in(plain) and not _is_personal(plain)
    return bool(_topics_in(plain, "grave")) and not about_world


def _topics_in(plain: str, group: str) -> list[str]:
    return [topic for topic, words in _topics(group).items() if words.occur_in(plain)]


@cache
def _topics(group: str) -> dict[str, Patterns]:
    file = PatternFile(_HERE / "topics.toml")
    return {topic: file.compile(words) for topic, words in file.tables[group].items()}
