"""The principle behind a problem, and a similar problem worked with other numbers."""

import re
from fractions import Fraction

from agents.guards.leak.mentions import states_answer
from agents.lessons.state import Plan
from agents.maths.expressions import written
from agents.maths.problem import Problem
from agents.maths.reading import numbers_in
from agents.maths.steps import calculations_in, replay
from agents.skills.socratic.attempts import Attempt
from prompts import Language, phrase

# Each has a phrase and a worked example in principles.toml. The first that fits is taken.
_IN_SYMBOLS = {
    "expanding": r"expand|simplif|展开|化简",
    "quadratic": r"\^ ?2|factor|分解",
    "system": r"=.*=",
    "equation": r"",
}
_IN_WORDS = {
    "percentage": r"%|percent|百分|折",
    "ratio": r"\bratio\b|\d ?: ?\d(?!\d)|的比|比是",
    "average": r"\baverage\b|\bmean\b|平均(?:数|成绩|身高)",
    "area": r"\barea\b|perimeter|面积|周长",
    "fraction": r"\d/\d",
    "speed": r"\bmph\b|km/h|(?:miles|km|kilomet\w+) (?:per|an) hour|速度|每小?时行",
    "times": r"\btimes\b|twice|doubl|tripl|倍",
    "sharing": r"equally|\bshar\w+|\bsplit|\bdivid|平均",
    "comparing": r"(?:more|less|fewer|older|younger|longer|shorter)\b.{0,25}\bthan\b"
    r"|比.{0,12}[多少大小高长短]",
    "groups": r"\b(?:each|per|every|an? \w+ (?:costs|holds|weighs))\b|\w+s of \d|每",
    "changes": r"",
}
_SAMPLES = ((6, 4), (8, 5), (7, 3), (12, 9), (14, 11))
# Where the answer is not known, an example could hold it by chance. Answers are seldom like these.
_RARE_SAMPLES = ((29, 17), (41, 23), (43, 19))
_FIGURE = re.compile(r"(?<![\d.,/])\d{1,3}(?:,\d{3})+(?![\d/%])|(?<![\d.,/])\d+(?![/%\d]|[.,]\d)")
_LONGEST_TWIN = 350


def principle_of(problem: Problem) -> str:
    text = " ".join(sentence.text for sentence in problem.sentences)
    if (
        not problem.unknowns
        and len(problem.words) < 3
        and not all(e.is_plain for e in problem.expressions)
    ):
        return (
            "percentage" if "%" in text else "fractions" if re.search(r"\d/\d", text) else "order"
        )
    cues = _IN_SYMBOLS if problem.unknowns else _IN_WORDS
    return next(name for name, cue in cues.items() if re.search(cue, text, re.IGNORECASE))


def similar_problem(attempt: Attempt, language: Language) -> str:
    """Her own problem with other numbers if its working is proved, else a stock one of its kind."""
    problem, plan, key = attempt.problem, attempt.plan, attempt.key
    name = f"principles.{principle_of(problem)}_example"
    pool = _SAMPLES if attempt.is_proved else _RARE_SAMPLES
    samples = sorted(pool, key=lambda sample: not problem.givens.isdisjoint(sample))
    stock = [phrase(name, language, a=a, b=b) for a, b in samples]
    twins = _twins(problem, plan, language) if plan and plan.proved and problem.words else []
    safe = (text for text in (*twins, *stock) if not key or not states_answer(text, key, ()))
    return phrase(
        "lesson.similar", language, example=next(safe, phrase("principles.changes", language))
    )


def _twins(problem: Problem, plan: Plan, language: Language) -> list[str]:
    steps = calculations_in(plan.text)
    figures = [Fraction(figure.replace(",", "")) for figure in _FIGURE.findall(problem.text)]
    results = {step.sides[-1].value for step in steps}
    used = {number for step in steps for number in step.sides[0].numbers}
    # A number that has two meanings could not be changed for only one of them.
    changeable = [
        n
        for n in figures
        if n in used - results
        and n > 1
        and sum(n in numbers_in(s.written) for s in problem.sentences) == figures.count(n) == 1
    ]
    if not changeable or len(problem.text) > _LONGEST_TWIN or results & problem.usable:
        return []
    changes = [{n: n + more for n in changeable} for more in (2, 1, 4, 10)]
    # Scaling them all alike would let her read her answer off the example's.
    changes += [{n: n * (at + 2) for at, n in enumerate(sorted(changeable))}] * (
        len(changeable) > 1
    )
    return list(filter(None, (_twin(problem, plan, change, language) for change in changes)))


def _twin(
    problem: Problem, plan: Plan, change: dict[Fraction, Fraction], language: Language
) -> str:
    def changed(figure: re.Match[str]) -> str:
        new = change.get(Fraction(figure[0].replace(",", "")))
        return figure[0] if new is None else written(new)

    text, lines, carried = _FIGURE.sub(changed, problem.text), [], dict(change)
    for step in calculations_in(plan.text):
        line, value = replay(step.sides[0], carried)
        before = step.sides[-1].value
        if value is None or before is None or value <= 0 or value.denominator > before.denominator:
            return ""
        carried[before] = value
        lines.append(f"{line.replace('*', '×')} = {written(value)}")
    return phrase(
        "lesson.twin",
        language,
        problem=" ".join(text.split()).replace("?", ":").replace("？", "："),
        steps=lines,
    )
