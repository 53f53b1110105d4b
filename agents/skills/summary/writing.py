"""The model words the key sentences. Where its words fail the check, the text's own stand in."""

import math
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from itertools import islice

from langchain_core.messages import HumanMessage

from agents.guards.references import Known
from agents.skills.qa.speaking import spoken_sentences
from agents.skills.summary.checking import grounds_in
from agents.skills.summary.choosing import Sentence, Text, by_importance
from agents.skills.summary.wish import Length, count_words
from agents.tools.terms import estimate_tokens
from agents.turn import Turn
from model.errors import ModelError
from prompts import render

# With the limit on a summary's sentences, this bounds the calls at three.
SENTENCES_A_CALL = 5
TOKENS_A_SENTENCE = 45
CANDIDATES = 60


@dataclass(frozen=True)
class Notes:
    """What one call of the model is to cover, and the further sentences that it may read."""

    key: Sequence[Sentence]
    read: Sequence[Sentence]


@dataclass(frozen=True, order=True)
class Point:
    place: int
    text: str


def take_notes(
    text: Text, length: Length, tokens: int, avoid: Iterable[Sentence] = ()
) -> list[Notes]:
    """Blocks. Sentences in `avoid` come last, and are read only if they are needed."""
    avoided = set(avoid)
    fresh = [sentence for sentence in text.sentences if sentence not in avoided]
    ranked = list(islice(by_importance(text, fresh), CANDIDATES))
    key: list[Sentence] = []
    for sentence in [*ranked, *sorted(avoided)]:
        if length.allows([each.text for each in (*key, sentence)]):
            key.append(sentence)
    key = sorted(key or [_cut(ranked[0] if ranked else min(avoided), length)])
    size = math.ceil(len(key) / math.ceil(len(key) / SENTENCES_A_CALL))
    groups = [key[start : start + size] for start in range(0, len(key), size)]
    borders = [0, *(group[0].place for group in groups[1:]), len(text.sentences)]
    return [
        Notes(group, _with_more(group, (s for s in ranked if start <= s.place < end), tokens))
        for group, start, end in zip(groups, borders, borders[1:], strict=False)
    ]


def quoted(notes: Notes) -> list[Point]:
    return [Point(sentence.place, sentence.text) for sentence in notes.key]


async def worded(notes: Notes, text: Text, spare_words: int | None, turn: Turn) -> list[Point]:
    """As many points as there are key sentences, in the text's order."""
    allowed = sum(count_words(each.text) for each in notes.key) + (spare_words or 0)
    length = Length(sentences=len(notes.key), words=None if spare_words is None else allowed)
    points: list[Point] = []
    covered: set[int] = set()

    def add(point: Point, places: set[int]) -> None:
        if not places <= covered and length.allows([each.text for each in (*points, point)]):
            points.append(point)
            covered.update(places)

    with suppress(ModelError):
        async with aclosing(_written(notes, length, turn)) as sentences:
            async for sentence in sentences:
                if grounds := grounds_in(sentence, notes.read, text):
                    add(Point(grounds[0].place, sentence), {each.place for each in grounds})
    for point in quoted(notes):
        add(point, {point.place})
    return sorted(points)


async def _written(notes: Notes, length: Length, turn: Turn) -> AsyncGenerator[str, None]:
    texts = [sentence.text for sentence in notes.read]
    prompt = render("summary/points", turn.language, sentences=texts, length=length)
    most = length.sentences
    spoken = spoken_sentences(
        turn, [HumanMessage(prompt)], Known.from_texts(texts), TOKENS_A_SENTENCE * (most + 1), most
    )
    async with aclosing(spoken) as sentences:
        async for sentence in sentences:
            yield sentence.strip().lstrip("-*• ")


def _with_more(key: Sequence[Sentence], more: Iterable[Sentence], tokens: int) -> list[Sentence]:
    chosen = {sentence.place: sentence for sentence in key}
    tokens -= sum(estimate_tokens(sentence.text) for sentence in key)
    for sentence in more:
        if sentence.place not in chosen and (tokens := tokens - estimate_tokens(sentence.text)) > 0:
            chosen[sentence.place] = sentence
    return sorted(chosen.values())


def _cut(sentence: Sentence, length: Length) -> Sentence:
    """When no whole sentence is short enough."""
    text = sentence.text
    while not length.allows([text]):
        text = text.rpartition(" ")[0] if text[-1].isascii() and " " in text else text[:-1]
    return replace(sentence, text=f"{text}…")
