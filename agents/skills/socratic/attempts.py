"""What code can tell of a pupil's message, before any of it is said to her."""

import re
from collections.abc import Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from agents.lessons.state import Lesson, Plan
from agents.lessons.wishes import wants_help, wants_solution
from agents.maths.answers import stated_answer
from agents.maths.keys import Key
from agents.maths.marking import Mark, mark
from agents.maths.origins import is_made_to_fit
from agents.maths.problem import Problem, read_problem, words_in
from agents.maths.reading import Chain, expressions_in, numbers_in, read
from agents.maths.repairs import Repair, find_repair
from agents.maths.steps import (
    Fault,
    calculations_in,
    chains_in,
    first_fault,
    first_slip,
    follows_from,
    holds,
    results_in,
    shows_working,
)

_CONCLUDES = re.compile(
    r"\b(?:answer|so|therefore|thus|total|altogether)\b|答|所以|一共", re.IGNORECASE
)
_REASONS = re.compile(r"\b(?:because|since|so that|which means)\b.{8}|因为.{3}", re.IGNORECASE)
_SETS_A_SUM = re.compile(
    r"^\W*(?:(?:so|ok|and|but)\W+)?(?:what(?:'?s| is| does)|how much is|calculate|work out)\b"
    r"|(?:多少|等于几|是几|得几)\W*$",
    re.IGNORECASE,
)
_COMPARES = re.compile(r"\bthan\b|[<>]|[大小]于|比", re.IGNORECASE)
_ENOUGH_WORDS = 5


@dataclass
class Attempt:
    text: str
    problem: Problem
    # The key that may give a verdict, else the model's own answer.
    key: Key | None
    is_proved: bool
    plan: Plan | None
    earlier: str

    @classmethod
    def at(cls, lesson: Lesson, text: str, proof: Key | None, plan: Plan | None) -> "Attempt":
        problem = read_problem(lesson.problem)
        return cls(text, problem, proof or lesson.belief, bool(proof), plan, "\n".join(lesson.said))

    @cached_property
    def calculations(self) -> list[Chain]:
        return calculations_in(self.text)

    @cached_property
    def value(self) -> Fraction | None:
        said = stated_answer(self.text, self.problem, self.problem.unknowns)
        return said[0].expression.value if len(said) == 1 else None

    @cached_property
    def mark(self) -> Mark:
        """With no key at all, any one answer counts as another than ours."""
        asks = (wants_help(self.text) or wants_solution(self.text)) and not self.calculations
        if not self.text or (asks and numbers_in(self.text) <= self.problem.usable):
            return Mark.NO_ANSWER
        if self._sets_a_sum:
            return Mark.NO_ANSWER
        found = mark(self.text, self.key) if self.key else self._unkeyed_mark
        return Mark.NO_ANSWER if found is not Mark.RIGHT and self._only_retells else found

    @property
    def _unkeyed_mark(self) -> Mark:
        if not self.problem.is_numerical:
            return Mark.OTHER_WORDS if words_in(self.text) else Mark.NO_ANSWER
        said = stated_answer(self.text, self.problem, self.problem.unknowns)
        return Mark.SEVERAL if len(said) > 1 else Mark.WRONG if said else Mark.NO_ANSWER

    @property
    def _sets_a_sum(self) -> bool:
        """To ask "what is 3 x 9?" is not to have found 27."""
        found = expressions_in(self.text)
        is_one_sum = len(found) == 1 and not found[0].is_plain and not found[0].unknowns
        return is_one_sum and bool(_SETS_A_SUM.search(self.text))

    @property
    def _only_retells(self) -> bool:
        """As "there are 3 bags of 9" does."""
        found = expressions_in(self.text)
        given = all(each.is_plain and each.value in self.problem.usable for each in found)
        return given and len(found) > 1 and bool(words_in(self.text)) and "=" not in self.text

    @cached_property
    def has_working(self) -> bool:
        if not self.problem.is_numerical:
            own = words_in(self.text) - self.problem.words
            # Chinese terms are overlapping pairs of characters, so a sentence has twice as many.
            enough = _ENOUGH_WORDS if self.text.isascii() else 2 * _ENOUGH_WORDS
            # "Twice as big as 7" has one number, and still takes a sum.
            calculates = self.calculations and shows_working(self.text, self.problem, self.earlier)
            return bool(calculates or _REASONS.search(self.text)) or len(own) >= enough
        reasons = (
            self._is_prose and len(numbers_in(self.text)) > 2 and self.mark is not Mark.SEVERAL
        )
        return reasons or shows_working(self.text, self.problem, self.earlier)

    @property
    def is_list(self) -> bool:
        return (
            self.mark is Mark.SEVERAL
            and not self.has_working
            and not _COMPARES.search(self.text)
            and (not self.problem.is_numerical or len(words_in(self.text)) < 3)
        )

    @property
    def _is_prose(self) -> bool:
        """Sentences on the problem's own subject, not a number with a few words around it."""
        words = words_in(self.text)
        return len(words) >= _ENOUGH_WORDS and len(words & self.problem.words) > 1

    @property
    def is_bare(self) -> bool:
        """An answer that her working does not lead to is a guess, whatever stands beside it."""
        if not self.has_working:
            return True
        if self.value is None or self.problem.unknowns:
            return False
        sums = self.calculations or any(not each.is_plain for each in expressions_in(self.text))
        if sums and not self._is_prose and is_made_to_fit(self.value, self._chains, self.problem):
            return True
        if not self.problem.is_numerical:
            return False
        worked = {
            side.value for s in read(self.text) for side in s.expressions if not side.is_plain
        }
        results = results_in(self.text)
        rounds = any(abs(result - self.value) < 1 and result.denominator > 1 for result in results)
        if self.value in results | worked or rounds:
            return False
        # The last step may have been done in her head.
        start = results or numbers_in(self.text) - {self.value}
        return not follows_from(self.value, start, self.problem) and not self._is_prose

    @property
    def is_planned_step(self) -> bool:
        """She has reached a result on the way, most often because she was asked for it."""
        if self.plan is None or self.mark is Mark.RIGHT or self.fault:
            return False
        steps = calculations_in(self.plan.text)[:-1]
        operands = {number for chain in self.calculations[-1:] for number in chain.sides[0].numbers}
        return any(
            step.sides[-1].value == self.value
            and (not operands or operands & set(step.sides[0].numbers))
            for step in steps
        )

    @property
    def may_be_a_step(self) -> bool:
        """She does not call it her answer, and it may be a sound part of one."""
        if self.value is None or self.problem.unknowns or self.concludes:
            return False
        if self._counts_up:
            return True
        if self.calculations:
            return any(_is_unused(fact, self._rests_on) for fact in self.problem.facts)
        if len(self.problem.givens) < 3 and not (self.plan and len(self.plan.steps) > 1):
            return False
        at_hand = self.problem.givens | results_in(self.earlier)
        return self.value in at_hand or follows_from(self.value, at_hand, self.problem)

    @property
    def _counts_up(self) -> bool:
        """As 9 + 9 and then 18 + 9 do, on the way to five nines."""
        if not self.calculations or self.value is None or self.concludes:
            return False
        last, givens = self.calculations[-1].sides[0], self.problem.givens
        added, wanted = givens.intersection(last.numbers), self.wanted
        if len(added) != 1 or not wanted or last.value != sum(last.numbers):
            return False
        (each,) = added
        is_a_count = any(wanted == each * groups for groups in givens - added)
        return is_a_count and 0 < self.value < wanted and all(n % each == 0 for n in last.numbers)

    @property
    def concludes(self) -> bool:
        return bool(_CONCLUDES.search(self.text))

    @property
    def moves_on(self) -> bool:
        """She has worked out something new, and soundly."""
        return self.arithmetic_holds and not results_in(self.text) <= results_in(self.earlier)

    @property
    def _rests_on(self) -> set[Fraction]:
        """Her numbers, and those that went into them. She may have given up her other steps."""
        used = set(numbers_in(self.text))
        for chain in reversed(calculations_in(self.earlier)):
            if chain.sides[-1].value in used:
                used.update(chain.sides[0].numbers)
        return used

    @property
    def wanted(self) -> Fraction | None:
        """The proved answer, if it is one number."""
        parts = self.key.parts if self.key and self.is_proved else ()
        return parts[0].expression.value if len(parts) == 1 else None

    @cached_property
    def repair(self) -> Repair | None:
        is_story = len(self.problem.words) > 2 and not self.problem.unknowns
        if not is_story or self.mark is not Mark.WRONG or self.slip or self._counts_up:
            return None
        if self.wanted is None or self.value is None:
            return None
        return find_repair(self._chains, self.value, self.wanted, self.problem)

    @property
    def goes_astray(self) -> bool:
        """There is reason to doubt a step that she wrote, and not just to want more of them."""
        if self.repair:
            return self.repair.change != "go_on"
        return bool(self.fault) and not self._counts_up

    @cached_property
    def fault(self) -> Fault | None:
        solution = self.plan.text if self.plan and not self.problem.unknowns else ""
        return first_fault(self._steps, self.problem, solution)

    @cached_property
    def slip(self) -> Chain | None:
        found = first_slip(self._steps, self.problem, self.key if self.is_proved else None)
        return found.chain if found else None

    @property
    def arithmetic_holds(self) -> bool:
        return bool(self.calculations) and all(map(holds, self.calculations))

    @cached_property
    def unused_facts(self) -> list[str]:
        used = numbers_in(self.text) | numbers_in(self.earlier)
        return [fact for fact in self.problem.facts if _is_unused(fact, used)]

    @property
    def _chains(self) -> list[Chain]:
        return chains_in(self.earlier) + chains_in(self.text)

    @property
    def _steps(self) -> list[str]:
        return [sentence.written for sentence in read(self.text)]


def _is_unused(fact: str, used: Set[Fraction]) -> bool:
    """20% is used as 20 or 0.2, and as 0.8 or 1.2 too; a half by dividing by 2."""
    for given in expressions_in(fact):
        forms = {given.value, *given.numbers} - {1}
        if given.value is not None and given.value < 1:
            forms |= {1 - given.value, 1 + given.value, 100 - 100 * given.value}
        if forms and not forms & used:
            return True
    return False
