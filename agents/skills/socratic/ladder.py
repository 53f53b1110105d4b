"""An open question, a pointed one, the principle, then a similar problem worked in full."""

from collections.abc import Iterator
from typing import Literal

from agents.lessons.hints import about_algebra, about_fact, variants
from agents.lessons.state import Lesson
from agents.maths.marking import Mark
from agents.maths.reading import Chain, numbers_in
from agents.maths.steps import results_in
from agents.outcome import Source
from agents.skills.socratic.attempts import Attempt
from agents.skills.socratic.definitions import best_sentence
from agents.skills.socratic.diagnosis import pointed_hints
from agents.skills.socratic.examples import principle_of, similar_problem
from agents.skills.socratic.move import Brief, Move, Probe
from agents.turn import Turn
from prompts import Language, phrase

OPEN, POINTED, PRINCIPLE, EXAMPLE = range(4)
# From here on the tutor says, now and then, that a person could help more.
_OFFER_TEACHER_EVERY = 6


def climb(move: Move, lesson: Lesson, attempt: Attempt, turn: Turn) -> Move:
    """She is stuck or mistaken, so she gets more help than last time."""
    language, problem, rung = turn.language, attempt.problem, lesson.rung
    if rung == OPEN and attempt.has_working:
        rung = POINTED
    lesson.rung = rung + 1
    lesson.hints += bool(attempt.text)
    if rung == OPEN:
        kind = "open" if problem.is_numerical else "open_concept"
        move.probe = Probe(
            Brief("start" if problem.is_numerical else "reason"), tuple(variants(kind, language))
        )
        return move
    if not problem.is_numerical:
        _help_with_words(move, rung, lesson, turn)
    elif rung == PRINCIPLE:
        move.remarks.append(phrase(f"principles.{principle_of(problem)}", language))
    elif rung == EXAMPLE:
        move.remarks.append(similar_problem(attempt, language))
        hints = (*pointed_hints(attempt, language), *variants("after_example", language))
        move.probe = Probe(hints=hints)
        return move
    if rung % _OFFER_TEACHER_EVERY == 0:
        lock = lesson.lock(turn)
        move.remarks.append(phrase("lesson.more_help", language, locked=bool(lock and lock.locked)))
    move.probe = most_pointed(lesson, attempt, language)
    return move


def most_pointed(lesson: Lesson, attempt: Attempt, language: Language) -> Probe:
    """Of the questions that she has not had yet."""
    hints = slip_hints(attempt.slip, language) if attempt.slip else pointed_hints(attempt, language)
    if fresh := tuple(hint for hint in hints if hint not in lesson.asked):
        return Probe(hints=fresh)
    return _unused(_probes(lesson, attempt, language), lesson)


def slip_hints(slip: Chain, language: Language) -> list[str]:
    return variants("algebra_slip" if slip.unknowns else "slip", language, step=slip.sides[0].shown)


def onward(move: Move, lesson: Lesson, attempt: Attempt, turn: Turn) -> Move:
    """She is getting on, so she needs the next question and no more help than before."""
    if attempt.repair and not attempt.goes_astray and not attempt.plan:
        probe = Probe(hints=tuple(pointed_hints(attempt, turn.language)))
    else:
        probe = _unused(_next_steps(lesson, attempt, turn.language), lesson)
    move.probe = Probe(probe.brief, (*probe.hints, *variants("onward", turn.language)))
    return move


def quote_passage(move: Move, passage: Source, lesson: Lesson, turn: Turn) -> None:
    sentence = best_sentence(passage, lesson.problem)
    move.remarks.append(phrase("lesson.book_says", turn.language, sentence=sentence))
    move.sources = (passage,)


def _help_with_words(move: Move, rung: int, lesson: Lesson, turn: Turn) -> None:
    if rung == PRINCIPLE and lesson.passage:
        where = {"source": lesson.passage.source, "locator": lesson.passage.locator}
        move.remarks.append(phrase("lesson.look_at", turn.language, **where))
        # Where to read, but not yet what it says.
        move.sources = (Source(**where, text=""),)
    elif rung in (PRINCIPLE, EXAMPLE):
        name = "reasoning" if rung == PRINCIPLE else "reasoning_example"
        move.remarks.append(phrase(f"principles.{name}", turn.language))


def _unused(probes: Iterator[Probe], lesson: Lesson) -> Probe:
    for probe in probes:
        if (name := repr(probe.brief)) not in lesson.probed:
            lesson.probed = [*lesson.probed[-30:], name]
            return probe
    return Probe()


def _probes(lesson: Lesson, attempt: Attempt, language: Language) -> Iterator[Probe]:
    """What might be asked about, the most telling first."""
    problem = attempt.problem
    if not problem.is_numerical:
        if lesson.passage:
            yield Probe(Brief("passage", best_sentence(lesson.passage, problem.text)))
        if attempt.mark is not Mark.NO_ANSWER:
            yield Probe(Brief("reason", attempt.text[-80:]))
        return
    if attempt.fault and attempt.fault.chain.unknowns:
        yield _about_step("why", attempt.fault.chain, language)
    if attempt.has_working:
        yield from (_about_fact(fact, language) for fact in attempt.unused_facts[:1])
    if attempt.fault:
        yield _about_step("why", attempt.fault.chain, language)
    if attempt.plan and attempt.plan.proved:
        yield from _next_steps(lesson, attempt, language)
    # With nothing better to go by, the set-up is walked through step by step.
    for chain in _most_doubtful_first(attempt):
        yield _about_step("why", chain, language)
    yield from _next_steps(lesson, attempt, language)
    yield from (_about_fact(fact, language) for fact in problem.facts)
    for chain in attempt.calculations:
        yield _about_step("meaning", chain, language)


def _most_doubtful_first(attempt: Attempt) -> list[Chain]:
    """A step with a number from nowhere, then from the middle on: the first is mostly sound."""
    known = attempt.problem.usable | results_in(attempt.text) | results_in(attempt.earlier)
    middle = len(attempt.calculations) // 2
    steps = attempt.calculations[middle:] + attempt.calculations[:middle]
    return sorted(steps, key=lambda step: known.issuperset(step.sides[0].numbers))


def _next_steps(lesson: Lesson, attempt: Attempt, language: Language) -> Iterator[Probe]:
    if attempt.problem.unknowns:
        hers = attempt.text if attempt.has_working else attempt.problem.text
        hints = about_algebra(attempt.problem, language)
        yield Probe(Brief("equation", hers.splitlines()[-1]), tuple(hints))
        return
    reached = numbers_in(attempt.text) | numbers_in(attempt.earlier)
    for step in attempt.plan.steps if attempt.plan else ():
        if not results_in(step.calculation) <= reached - attempt.problem.givens:
            uses = numbers_in(step.calculation)
            facts = [fact for fact in attempt.problem.facts if numbers_in(fact) & uses]
            hints = [hint for fact in reversed(facts) for hint in about_fact(fact, language)]
            yield Probe(Brief("next", step.meaning or step.calculation), tuple(hints))
            break
    yield from (_about_fact(fact, language) for fact in attempt.unused_facts)


def _about_step(kind: Literal["why", "meaning"], chain: Chain, language: Language) -> Probe:
    worked = next((side for side in chain.sides if len(side.numbers) > 1), None)
    if worked and not chain.unknowns and (len(chain.sides) > 1 or not worked.is_plain):
        return Probe(
            Brief(kind, worked.shown), tuple(variants("step", language, step=worked.shown))
        )
    return Probe(Brief("how", chain.shown), tuple(variants("origin", language, step=chain.shown)))


def _about_fact(fact: str, language: Language) -> Probe:
    return Probe(Brief("fact", fact), tuple(about_fact(fact, language)))
