"""What kind of mistake she made: for the school's records, and for the question to ask her."""

from agents.lessons.hints import variants
from agents.lessons.records import JudgedAttempt, Misconception, Verdict
from agents.maths.answers import stated_answer
from agents.maths.expressions import written
from agents.maths.reading import numbers_in
from agents.maths.repairs import Change
from agents.maths.units import unit_named
from agents.skills.socratic.attempts import Attempt
from prompts import Language, phrase

_KEPT_WORDS = 500
_KEPT_ANSWER = 100
_MISCONCEPTIONS: dict[Change, Misconception] = {
    "drop": Misconception.EXTRA_STEP,
    "operation": Misconception.WRONG_OPERATION,
    "go_on": Misconception.STOPPED_EARLY,
    "scale": Misconception.UNIT_OR_SCALE,
    "insert": Misconception.UNUSED_QUANTITY,
    "swap": Misconception.WRONG_QUANTITY,
}


def judged(attempt: Attempt, verdict: Verdict, hints: int) -> JudgedAttempt:
    repair, fault = attempt.repair, attempt.fault
    step = attempt.slip
    if verdict == "wrong" and not step:
        step = repair.chain if repair else fault.chain if fault else None
    return JudgedAttempt(
        problem=attempt.problem.text,
        verdict=verdict,
        answer=_answer_alone(attempt)[:_KEPT_ANSWER],
        said=attempt.text[-_KEPT_WORDS:],
        step=step.shown if step else "",
        misconception=_misconception(attempt) if verdict == "wrong" or attempt.slip else None,
        hints=hints,
    )


def pointed_hints(attempt: Attempt, language: Language) -> list[str]:
    """Questions on the change that would mend her working, each more direct than the last."""
    repair = attempt.repair
    if repair is None or attempt.value is None:
        return []
    if repair.change == "scale":
        return variants("scale", language)
    if repair.number is None:
        return variants("onward", language)
    if repair.chain:
        step = next(s for s in repair.chain.sides if len(s.numbers) > 1 and not s.unknowns)
        # What is left of her last step would be the answer, so that step is not repeated to her.
        is_last = repair.change == "drop" and step.value == attempt.value
        shown = phrase("hints.last_step", language) if is_last else step.shown
        values = {"step": shown, "number": written(repair.number), "sign": repair.sign}
        hints = variants(repair.change, language, **values)
        return [hint for hint in hints if attempt.wanted not in numbers_in(hint)]
    if repair.change == "operation":
        return variants("unseen_operation", language)
    if fact := attempt.problem.fact_with(repair.number):
        return variants(repair.change, language, fact=fact, answer=written(attempt.value))
    return []


def _answer_alone(attempt: Attempt) -> str:
    """In a form that can be marked again if the teacher mends her key."""
    key, problem = attempt.key, attempt.problem
    if not problem.is_numerical or (key and (key.choice or len(key.parts) > 1)):
        return attempt.text
    said = [part.expression for part in stated_answer(attempt.text, problem, problem.unknowns)]
    if len(said) != 1:
        return attempt.text
    # 1 hour 30 minutes is read as one amount, which has no figures of its own.
    figure = written(said[0].value) if said[0].value and not said[0].numbers else said[0].shown
    return f"{figure} {said[0].unit}" if unit_named(said[0].unit) else figure


def _misconception(attempt: Attempt) -> Misconception | None:
    if attempt.slip:
        in_symbols = attempt.slip.unknowns
        return Misconception.ALGEBRA_SLIP if in_symbols else Misconception.ARITHMETIC_SLIP
    if attempt.repair:
        return _MISCONCEPTIONS[attempt.repair.change]
    if not attempt.problem.is_numerical:
        return None
    if not attempt.has_working:
        return Misconception.NO_WORKING
    return Misconception.UNUSED_QUANTITY if attempt.unused_facts else Misconception.SET_UP
