"""Questions from passages. Code picks each key from the text; the model words the rest."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from random import Random

from agents.outcome import Source
from agents.quizzes.chain import Chain, listed, odds_of_key
from agents.quizzes.dealing import MOST_QUESTIONS, Draft, checked
from agents.quizzes.distractors import FEWEST, choose_distractors
from agents.quizzes.exemplars import Exemplar, bank, nearest
from agents.quizzes.options import holds, in_one_case, wording
from agents.quizzes.pictures import Picture, can_see, look_at
from agents.quizzes.points import Kind, Point
from agents.quizzes.question import Question
from agents.quizzes.stems import vetted_rationale, vetted_stem
from agents.quizzes.syllabus import Syllabus
from agents.turn import Toolkit
from prompts import Language, phrase

__all__ = ["MOST_QUESTIONS", "Setter", "make_questions", "shortfall"]

# The model is asked about one point more for every five questions. Code alone makes any further
# ones that dropped drafts call for, which bounds the tokens whatever the model returns.
SPARE_DRAFT_EVERY = 5
MOST_PICTURES = 10
_MOST_POINTS = 6 * MOST_QUESTIONS
# With the picture in view, the model must be this sure of the key that it read there.
SEEN_AGAIN = 0.6
# Of a quiz's questions, the share that may be of a kind before the others have run out.
_SHARE = {Kind.MEANING: 0.25, Kind.YEAR: 0.2, Kind.QUANTITY: 0.3, Kind.CONTRAST: 0.3}


async def make_questions(
    sources: Sequence[Source],
    count: int,
    toolkit: Toolkit,
    *,
    approved: Sequence[Question] = (),
    avoid: Sequence[Question] = (),
    topic: str = "",
    pictures: Sequence[Picture] = (),
    seed: int | None = None,
) -> AsyncGenerator[Question, None]:
    """At most `count`, each as soon as it has passed. `approved` join the exemplars."""
    images = await _seen(pictures[:MOST_PICTURES], toolkit)
    syllabus = await asyncio.to_thread(Syllabus, [*sources, *images])
    chance = Random(seed)
    ordered = await asyncio.to_thread(syllabus.in_order, topic, chance)
    setter = Setter(toolkit, syllabus, await asyncio.to_thread(bank, approved), images)
    points = enumerate(_varied(ordered, count, avoid))

    async def next_draft() -> Draft | None:
        if not (found := await asyncio.to_thread(next, points, None)):
            return None
        number, point = found
        with_model = number < count + count // SPARE_DRAFT_EVERY
        return setter.draft(point, Random(chance.random()), with_model=with_model)

    async with aclosing(checked(next_draft, count, avoid, chance)) as questions:
        async for question in questions:
            yield question


def shortfall(made: int, asked: int, language: Language) -> str:
    return phrase("setting.shortfall", language, made=made, asked=asked) if made < asked else ""


@dataclass(frozen=True)
class Setter:
    toolkit: Toolkit
    syllabus: Syllabus
    exemplars: Sequence[Exemplar]
    images: Mapping[Source, str] = field(default_factory=dict)

    async def draft(self, point: Point, chance: Random, *, with_model: bool) -> Question | None:
        """Each step that fails its check is repaired from the material's own words."""
        statement, toolkit = point.statement, self.toolkit
        stem, rationale, suggested = point.blanked, statement.text, []
        image = self.images.get(statement.source)
        # A contrast has its options already, and a blank asks for it best.
        if with_model and not point.rivals and await toolkit.model.writes(statement.language):
            chain = Chain(
                toolkit.model, statement.text, point.key, await self._exemplar(point), image=image
            )
            written = await chain.ask("question")
            vetted = await asyncio.to_thread(vetted_stem, written, point, toolkit)
            stem = vetted or stem
            chain.settle("question", stem)
            rationale = vetted_rationale(await chain.ask("rationale"), point) or rationale
            chain.settle("rationale", rationale)
            suggested = listed(await chain.ask("distractors"))
        distractors = await asyncio.to_thread(
            choose_distractors, point, stem, suggested, self.syllabus, toolkit.embedder, chance
        )
        if len(distractors) < FEWEST:
            return None
        options = in_one_case([point.key, *distractors])
        question = Question(stem, options, 0, rationale, statement.source)
        if image:
            odds = await odds_of_key(question.shuffled(chance), toolkit.model, image=image)
            return question if odds >= SEEN_AGAIN else None
        return question

    async def _exemplar(self, point: Point) -> Exemplar | None:
        context, embedder = point.statement.text, self.toolkit.embedder
        return await asyncio.to_thread(
            nearest, context, point.key, point.kind, self.exemplars, embedder
        )


async def _seen(pictures: Sequence[Picture], toolkit: Toolkit) -> dict[Source, str]:
    if not pictures or not await can_see(toolkit.model):
        return {}
    looks = await asyncio.gather(*(look_at(picture, toolkit.model) for picture in pictures))
    return {seen.source: seen.image for seen in looks if seen}


def _varied(ordered: Sequence[Point], count: int, avoid: Sequence[Question]) -> Iterator[Point]:
    """One point for each statement and each term, with no kind crowding out the rest."""
    used: list[Point] = []
    kinds: list[Kind] = []
    for has_limits in (True, False):
        for point in ordered[:_MOST_POINTS]:
            is_crowding = kinds.count(point.kind) >= _SHARE.get(point.kind, 1) * count
            if (has_limits and is_crowding) or any(_teach_the_same(point, p) for p in used):
                continue
            used.append(point)
            if not any(_was_asked(point, earlier) for earlier in avoid):
                kinds.append(point.kind)
                yield point


def _teach_the_same(one: Point, other: Point) -> bool:
    """A summary says again, and may call heat conduction just conduction."""
    ours, theirs = (set(wording(point.statement.text)) for point in (one, other))
    shared = len(ours & theirs) / min(len(ours), len(theirs))
    if not (one.about and other.about):
        # With nearly all their words in common, the stem of one would hold the key of the other.
        return shared > (0.6 if wording(one.key) == wording(other.key) else 0.9)
    is_within = holds(one.about, other.about) or holds(other.about, one.about)
    return wording(one.about) == wording(other.about) or (is_within and shared >= 0.5)


def _was_asked(point: Point, earlier: Question) -> bool:
    """Also the other way round: a term's meaning gives away the question on that term."""
    if point.about and wording(earlier.key) in (wording(point.key), wording(point.about)):
        return True
    text = point.statement.text
    is_from_here = point.statement.sentence in " ".join(earlier.source.text.split())
    return (
        is_from_here
        and holds(text, earlier.key)
        and holds(f"{earlier.stem} {earlier.key}", point.key)
    )
