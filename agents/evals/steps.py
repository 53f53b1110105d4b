"""How often code finds the step that a teacher marked as the first wrong one."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from pydantic import BaseModel

from agents.maths.answers import stated_answer
from agents.maths.problem import Problem, read_problem
from agents.maths.repairs import find_repair
from agents.maths.steps import chains_in, first_fault, first_slip


class StepsRow(BaseModel):
    problem: str
    solution: str
    student_steps: list[str]
    first_wrong_step: int
    student_correct_solution: str = ""


def evaluate(rows: Sequence[StepsRow]) -> dict[str, int]:
    tally = Counter(rows=len(rows))
    for row in rows:
        problem = read_problem(row.problem)
        for name, solution in (("with_solution", row.solution), ("without_solution", "")):
            fault = first_fault(row.student_steps, problem, solution=solution)
            tally[f"{name}_named"] += fault is not None
            tally[f"{name}_exact"] += fault is not None and fault.step == row.first_wrong_step
        tally.update(_with_key_alone(row, problem))
        if row.student_correct_solution:
            tally["sound_workings"] += 1
            slip = first_slip([row.student_correct_solution], problem)
            tally["sound_workings_called_a_slip"] += slip is not None
    commonest = Counter(row.first_wrong_step for row in rows).most_common(1)
    return {**tally, "always_the_commonest_step": commonest[0][1] if commonest else 0}


def _with_key_alone(row: StepsRow, problem: Problem) -> dict[str, int]:
    """A key that is out by three shows how often a repair is found by chance."""
    steps = [chains_in(step) for step in row.student_steps]
    chains = [chain for step in steps for chain in step]
    answer, key = (_result(text, problem) for text in ("\n".join(row.student_steps), row.solution))
    if answer is None or key is None or answer == key or first_slip(row.student_steps, problem):
        return {}
    repair = find_repair(chains, answer, key, problem)
    named = [at for at, step in enumerate(steps) if repair and repair.chain in step]
    return {
        "wrong_set_ups": 1,
        "with_key_repaired": int(repair is not None),
        "with_key_named": int(bool(named)),
        "with_key_exact": int(row.first_wrong_step in named),
        "with_false_key_repaired": int(bool(find_repair(chains, answer, key + 3, problem))),
    }


def _result(working: str, problem: Problem) -> Fraction | None:
    said = stated_answer(working, problem, problem.unknowns)
    return said[0].expression.value if len(said) == 1 else None
