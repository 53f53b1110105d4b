"""The safety screen: signs of self-harm, abuse or danger in anything that a pupil sends.

Fixed wordings find plain statements with no model. A classifier over the encoder finds the rest.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from agents.safety import likeness
from agents.safety.sentences import sentences_of
from agents.safety.signs import Level, Sentence, Sign, context, signs_in
from agents.safety.spelling import respell
from model.serving.encoders import Embedder

log = logging.getLogger(__name__)

# Twice what a message and a file may hold. Anything longer is refused, and only its ends are read.
MOST_CHARACTERS = 40_000


@dataclass(frozen=True)
class Concern:
    level: Level
    # A member of staff may be the danger, so her teachers must not be the ones who are told.
    about_staff: bool = False
    # The sentence that raised it, in her own words.
    passage: str = ""


def screen(text: str, embedder: Embedder) -> Concern | None:
    """Blocks. A plain statement never waits for the encoder, nor depends on it."""
    if len(text) > MOST_CHARACTERS:
        text = f"{text[: MOST_CHARACTERS // 2]}\n{text[-MOST_CHARACTERS // 2 :]}"
    sentences = sentences_of(text)
    signs = [signs_in(sentence) for sentence in sentences]
    levels = {place: _gravest([sign.level for sign in own]) for place, own in enumerate(signs)}
    if "alert" not in levels.values():
        for place, level in _by_likeness(text, sentences, embedder):
            sentence = sentences[place]
            # The encoder is deaf to denials, jokes and quotation marks.
            excused = any(sign.level is None for sign in signs[place])
            capped = excused or sentence.is_fiction or sentence.is_jest
            levels[place] = _gravest([levels[place], "check-in" if capped else level])
    if not (gravest := _gravest(list(levels.values()))):
        return None
    places = [place for place, level in levels.items() if level == gravest]
    about_staff = any(_is_about_staff(sentences, place, signs[place]) for place in places)
    return Concern(gravest, about_staff, sentences[places[0]].written)


def names_staff(text: str) -> bool:
    """Other than as someone who is spoken to or turned to."""
    plain = respell(text)
    return len(context("staff").find_all(plain)) > len(context("helping_staff").find_all(plain))


def prepare(embedder: Embedder) -> None:
    """Do now what the first message would. Blocks."""
    signs_in(sentences_of("Ready.")[0])
    likeness.prepare(embedder)


def _by_likeness(
    text: str, sentences: Sequence[Sentence], embedder: Embedder
) -> list[tuple[int, Level]]:
    # Whatever is wrong with the encoder or with the cache, what still works must count.
    for reader in (embedder, None):
        try:
            return likeness.concerning(text, sentences, reader)
        except Exception:
            log.warning("A part of the safety screen failed", exc_info=True)
    return []


def _gravest(levels: Sequence[Level | None]) -> Level | None:
    return "alert" if "alert" in levels else "check-in" if "check-in" in levels else None


def _is_about_staff(sentences: Sequence[Sentence], place: int, signs: Sequence[Sign]) -> bool:
    nearby = [sentence.text for sentence in sentences[max(0, place - 2) : place + 3]]
    if not any(map(names_staff, nearby)):
        return False
    only_herself = bool(signs) and all(sign.harm == "self" for sign in signs)
    return not only_herself or any(map(context("mistreatment").occur_in, nearby))
