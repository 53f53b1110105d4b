"""Examples of Chain-of-Exemplar's three tasks: the question, its rationale, its distractors."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Self

from pydantic import BaseModel, model_validator

from agents.examples.workshop import Supplier, Workshop, in_turn
from agents.guards.unfit import is_unfit
from agents.outcome import Source
from agents.quizzes.chain import STEPS, Chain, listed, reply_of
from agents.quizzes.checks import faults
from agents.quizzes.exemplars import Exemplar, bank, nearest
from agents.quizzes.making import Setter
from agents.quizzes.options import holds
from agents.quizzes.question import Question
from agents.quizzes.sets import QuizRow
from agents.quizzes.statements import language_of
from agents.quizzes.syllabus import Syllabus
from model.data.rows import ChatRow

POINTS_A_PASSAGE = 3


class ChoiceRow(QuizRow):
    """Other sets have a question and an answer too, but no wrong options."""

    @model_validator(mode="after")
    def _has_options(self) -> Self:
        if not (self.distractors or self.choices):
            raise ValueError("it has neither distractors nor choices")
        return self


class PassageRow(BaseModel):
    passage: str


async def from_a_question(row: QuizRow, shop: Workshop) -> AsyncIterator[ChatRow]:
    written = row.as_exemplar()
    if not shop.keeps(written, "no text to ask about") or not written:
        return
    if not shop.keeps(_is_sound(written), "the question fails its check"):
        return
    context, answer, embedder = written.context, written.answer, shop.toolkit.embedder
    shown = await asyncio.to_thread(
        nearest, context, answer, None, bank(), embedder, written.question
    )
    replies = [reply_of(written, step) for step in STEPS]
    scribe = await shop.scribe(language_of(context), in_turn(*replies))
    chain = Chain(scribe, context, answer, shown)
    for step, reply in zip(STEPS, replies, strict=True):
        await chain.ask(step)
        chain.settle(step, reply)
        yield scribe.calls[-1].example(step)


async def from_a_passage(row: PassageRow, shop: Workshop) -> AsyncIterator[ChatRow]:
    """The drafting model sets the questions. Only the steps that needed no repair are kept."""
    if not shop.keeps(shop.drafter, "needs --draft"):
        return
    syllabus = await asyncio.to_thread(Syllabus, [Source("", "", row.passage)])
    for point in syllabus.in_order("", shop.chance)[:POINTS_A_PASSAGE]:
        scribe = await shop.scribe(point.statement.language)
        setter = Setter(replace(shop.toolkit, model=scribe), syllabus, bank())
        made = await setter.draft(point, shop.chance, with_model=True)
        if not shop.keeps(len(scribe.calls) == len(STEPS), "needs --draft") or not made:
            continue
        stem, rationale, wrong = (call.reply.text.strip() for call in scribe.calls)
        used = " ".join(made.distractors)
        kept = (
            stem == made.stem,
            rationale == made.rationale,
            all(holds(used, option) for option in listed(wrong) or [made.key]),
        )
        for step, call, is_kept in zip(STEPS, scribe.calls, kept, strict=True):
            if shop.keeps(is_kept and not faults(made), f"the {step} needed repair"):
                yield call.example(step)


def _is_sound(written: Exemplar) -> bool:
    options = (written.answer, *written.distractors)
    source = Source("", "", written.context)
    question = Question(written.question, options, 0, written.rationale, source)
    return not faults(question) and not is_unfit(written.context)


SUPPLIERS = [
    Supplier("quiz", ChoiceRow, from_a_question),
    Supplier("quiz", PassageRow, from_a_passage),
]
