"""Where a lesson's plan comes from: the teacher's key, algebra, the library or the model."""

import re

from agents.lessons.state import Lesson, Plan, Step
from agents.maths.algebra import solve
from agents.maths.answers import stated_answer
from agents.maths.expressions import written
from agents.maths.marking import Mark, mark
from agents.maths.problem import Problem, read_problem, words_in
from agents.maths.reading import read
from agents.maths.steps import calculations_in, recomputed
from agents.outcome import Source
from agents.skills.socratic.asking import messages_for
from agents.tools.lookup import Lookup
from agents.tools.terms import estimate_tokens
from agents.tools.working import MAX_TOKENS
from agents.turn import Turn

# Long enough for the request to leave in this turn; the question has been shown by then.
_HEAD_START_SECONDS = 0.1
_ANSWER_LINE = re.compile(r"(?:answer|答案)(?: is|是|[:：])\s*(.+)", re.IGNORECASE)
_ENDED = re.compile(r"answer|答|[.。!]\W*$", re.IGNORECASE)
_LAST_WORDS = 80
_MOST_STEPS = 10
_MOST_ANSWER_WORDS = 6


def plan_by_algebra(lesson: Lesson) -> Plan | None:
    problem = read_problem(lesson.problem)
    if (solution := solve(problem)) is None:
        return None
    steps = [Step(calculation=step) for step in solution.steps]
    return Plan(steps=steps, answer=solution.answer, proved=True)


def sound_plan(lesson: Lesson, turn: Turn) -> Plan | None:
    """The working that hints may steer by. What misses the teacher's key is of no use."""
    key = lesson.proof(turn)
    if key and key.has_working:
        steps = [Step(calculation=chain.shown) for chain in calculations_in(key.text)]
        return Plan(steps=steps, answer=key.parts[0].expression.text, proved=True)
    if key and lesson.plan:
        reaches_key = mark(lesson.plan.answer, key) is Mark.RIGHT
        return lesson.plan.model_copy(update={"proved": True}) if reaches_key else None
    return lesson.plan


async def begin_working(lesson: Lesson, turn: Turn) -> None:
    problem, toolkit = read_problem(lesson.problem), turn.toolkit
    key = lesson.proof(turn)
    needless = lesson.plan or (key and (key.has_working or not problem.is_numerical))
    if needless or lesson.stage != "solving" or not problem.asks or not turn.switches.inner_thought:
        return
    if await toolkit.model.writes(turn.language):
        messages = messages_for("working", lesson, turn, numerical=problem.is_numerical)
        toolkit.workings.begin(lesson.problem, toolkit.model, messages)
        await toolkit.workings.wait(lesson.problem, _HEAD_START_SECONDS)
        collect_working(lesson, turn)


def collect_working(lesson: Lesson, turn: Turn) -> None:
    if lesson.plan is None and (text := turn.toolkit.workings.finished(lesson.problem)) is not None:
        lesson.plan = read_working(text, read_problem(lesson.problem))


def read_working(text: str, problem: Problem) -> Plan:
    """The model's set-up, with its arithmetic done again by code."""
    if not problem.is_numerical:
        answer = (line[1] if (line := _ANSWER_LINE.search(text)) else text).strip(" .。*\n")
        usable = 0 < len(words_in(answer) - problem.words) <= _MOST_ANSWER_WORDS or answer.isdigit()
        return Plan(answer=answer if usable and "?" not in answer else "")
    lines, mended = recomputed(text)
    meanings = [s.written for s in read(text) for chain in s.chains if chain.is_calculation]
    steps = {
        line: Step(calculation=line, meaning=meaning)
        for line, meaning in zip(lines, meanings, strict=True)
        if line
    }
    said = stated_answer(text, problem, problem.unknowns)
    value = said[0].expression.value if len(said) == 1 else None
    # Cut off or rambling, it ends on a number that the problem gave.
    if value is None or (not steps and value in problem.usable):
        return Plan()
    # Stopped part of the way, its last result is only a step.
    is_cut = estimate_tokens(text) > MAX_TOKENS * 0.7 and not _ENDED.search(text[-_LAST_WORDS:])
    answer = "" if is_cut else written(mended.get(value, value))
    return Plan(steps=list(steps.values())[:_MOST_STEPS], answer=answer)


async def helpful_passage(question: str, turn: Turn) -> Source | None:
    return next(iter(await Lookup(turn, question).in_library()), None)
