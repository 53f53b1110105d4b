"""Questions from forms. Where the model's words fail their check, the rule's words serve.

They are made one at a time: all share one long prompt, which each slot of a server reads anew.
"""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from random import Random

from agents.outcome import Source
from agents.quizzes.checks import Fault
from agents.quizzes.dealing import Draft, checked
from agents.quizzes.facts.building import Built, build_forms
from agents.quizzes.facts.demonstrations import choose, written_for_meno
from agents.quizzes.facts.forms import Operation
from agents.quizzes.facts.table import FactTable
from agents.quizzes.facts.wording import (
    Wording,
    by_rule,
    is_faithful,
    keeps_the_key,
    language_of_form,
)
from agents.quizzes.options import holds
from agents.quizzes.question import OpenQuestion, Question
from agents.turn import Toolkit
from prompts import Language, phrase
from prompts.markup import unescape

# A count is in no cell, and a name's length is what it is.
_EXCUSED = frozenset({Fault.KEY_NOT_IN_SOURCE, Fault.KEY_STANDS_OUT})


@dataclass(frozen=True)
class GivenForm:
    form: Operation
    answers: tuple[str, ...]
    source: Source


@dataclass
class _Writer:
    toolkit: Toolkit
    _wordings: dict[Language, Wording] = field(default_factory=dict)

    async def words_for(self, form: Operation) -> str:
        language = language_of_form(form)
        if not await self.toolkit.model.writes(language):
            return ""
        if language not in self._wordings:
            pool = written_for_meno(language)
            shown = await asyncio.to_thread(choose, pool, self.toolkit.embedder)
            self._wordings[language] = Wording(self.toolkit.model, shown, language)
        return await self._wordings[language].ask(form)


async def questions_from_forms(
    forms: Iterable[GivenForm], toolkit: Toolkit
) -> AsyncGenerator[OpenQuestion, None]:
    """One for each, in order. They have no options: only its own facts could show one wrong."""
    writer = _Writer(toolkit)
    for given in forms:
        stem = await writer.words_for(given.form)
        if not is_faithful(stem, given.form, given.answers):
            stem = by_rule(given.form)
        yield OpenQuestion(stem, given.answers, given.source)


async def questions_from_table(
    table: FactTable,
    count: int,
    toolkit: Toolkit,
    *,
    avoid: Sequence[Question] = (),
    seed: int | None = None,
) -> AsyncGenerator[Question, None]:
    """At most `count`: one hop, two hops, counts, superlatives and comparisons in turn."""
    chance, writer = Random(seed), _Writer(toolkit)
    forms = build_forms(table, Random(chance.random()))
    spent = 0

    async def draft(built: Built) -> Question | None:
        nonlocal spent
        question = _as_question(built, table.name)
        if any(_is_on_the_same_facts(question, earlier) for earlier in avoid):
            return None
        spent += 1
        stem = await writer.words_for(built.form) if spent <= count else ""
        options = question.options
        if is_faithful(stem, built.form, options) and keeps_the_key(stem, built.form):
            return replace(question, stem=stem)
        return question

    async def next_draft() -> Draft | None:
        built = await asyncio.to_thread(next, forms, None)
        return draft(built) if built else None

    made = checked(next_draft, count, avoid, chance, at_once=1, excused=_EXCUSED)
    async with aclosing(made) as questions:
        async for question in questions:
            yield question


def _as_question(built: Built, name: str) -> Question:
    language = language_of_form(built.form)
    facts = " ".join(unescape(phrase("forms.fact", language, **vars(fact))) for fact in built.facts)
    rows = "; ".join(dict.fromkeys(fact.locator for fact in built.facts))
    stem = by_rule(built.form)
    return Question(stem, (built.key, *built.distractors), 0, facts, Source(name, rows, facts))


def _is_on_the_same_facts(question: Question, earlier: Question) -> bool:
    return question.source == earlier.source and holds(earlier.key, question.key)
