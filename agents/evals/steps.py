"""How often code finds the step that a teacher marked as the first wrong one."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from agents.maths.problem import read_problem
from agents.maths.steps import first_fault, first_slip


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
        if row.student_correct_solution:
            tally["sound_workings"] += 1
            slip = first_slip([row.student_correct_solution], problem)
            tally["sound_workings_called_a_slip"] += slip is not None
    commonest = Counter(row.first_wrong_step for row in rows).most_common(1)
    return {**tally, "always_the_commonest_step": commonest[0][1] if commonest else 0}
