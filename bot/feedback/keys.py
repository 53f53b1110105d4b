"""A correction of a key: which set problem or quiz question it is about, and the re-marking."""

import re
from dataclasses import dataclass

from sqlalchemy import Connection

from agents.lessons.likeness import is_copy, is_rewording
from agents.maths.keys import read_key
from agents.maths.problem import read_problem
from agents.maths.units import unit_named
from agents.quizzes.choosing import chosen
from agents.quizzes.question import LETTERS, Question
from agents.tools.terms import units
from bot.feedback.corrections import KeyOf
from bot.feedback.exchanges import letters
from bot.messages import Outgoing
from bot.quizzes import catalogue, results
from bot.school import assignments, people
from bot.school.command import Request, after, tell
from bot.school.people import SchoolClass
from bot.store.tables.quizzes import questions

_ROUND_A_KEY = re.compile(r"answer|key|答案|应该|等于|个", re.I)


@dataclass(frozen=True)
class Keyed:
    """A question that has a key."""

    kind: KeyOf
    id: int
    question: str
    options: tuple[str, ...] = ()
    # A set problem's label, if its key is a figure or an expression.
    worked_out: str = ""

    def key_in(self, request: Request, answer: str, *, is_labelled: bool) -> str:
        """Her answer as the key is kept: for a quiz, the option's letter."""
        # Taken for the key, a remark would turn the whole class's right answers wrong.
        is_key = _is_worked_out(answer, self.question) and (
            is_labelled or not _says_more(answer, self.question)
        )
        if self.worked_out and not is_key and self.worked_out not in request.argument:
            raise request.refusal("corrections.not_a_key", label=self.worked_out)
        if not self.options:
            return answer
        if (place := chosen(answer, self.options)) is None:
            lettered = zip(LETTERS, self.options, strict=False)
            raise request.refusal("corrections.which_option", options=lettered)
        return LETTERS[place]


@dataclass(frozen=True)
class Remarked:
    previous: str
    now_right: list[str]
    now_wrong: list[str]
    notices: list[Outgoing]


def problem_named(tx: Connection, school_class: SchoolClass, text: str) -> tuple[Keyed, str] | None:
    """The set problem whose label `text` starts with, and the rest of it."""
    problems = assignments.problems_of_classes(tx, [school_class.id])
    for problem in sorted(problems, key=lambda each: -len(each.label)):
        if (rest := after(problem.label, text)) is not None:
            return _keyed(problem), rest
    return None


def find(tx: Connection, request: Request, school_class: SchoolClass, text: str) -> Keyed | None:
    """The class's set problem or quiz question that `text` holds. Blocks."""
    problems = assignments.problems_of_classes(tx, [school_class.id])[::-1]
    embedder = request.services.toolkit.embedder
    copies = [each for each in problems if is_copy(text, read_problem(each.problem))]
    # A short problem may lie within a longer one.
    copies.sort(key=lambda each: -len(each.problem))
    for problem in copies or (
        each for each in problems if is_rewording(text, read_problem(each.problem), embedder)
    ):
        return _keyed(problem)
    asked = [
        stored
        for quiz in catalogue.approved(tx, [school_class.id])
        for stored in quiz.questions
        if _asks(text, stored.question)
    ]
    if len({stored.question.stem for stored in asked}) > 1:
        raise request.refusal("corrections.which_question")
    for stored in asked[-1:]:
        return Keyed("quiz", stored.id, stored.question.stem, stored.question.options)
    return None


def _keyed(problem: assignments.SetProblem) -> Keyed:
    label = problem.label if _is_worked_out(problem.answer, problem.problem) else ""
    return Keyed("problem", problem.id, problem.problem, worked_out=label)


def _is_worked_out(answer: str, problem: str) -> bool:
    return bool(read_key(answer, read_problem(problem)).parts)


def _says_more(answer: str, problem: str) -> bool:
    """As "on 12 March" and "see step 2" do, where "27 apples" and "x = 4" do not."""
    own = set(units(_ROUND_A_KEY.sub(" ", answer))).difference(units(problem))
    return any(
        word.isalpha() and not unit_named(word) and (len(word) > 1 or not word.isascii())
        for word in own
    )


def _asks(text: str, question: Question) -> bool:
    """One of its lines ends with the stem, which a number or a label may precede."""
    stem = letters(question.stem).casefold()
    return any(letters(line).casefold().endswith(stem) for line in [text, *text.splitlines()])


def change(tx: Connection, kind: KeyOf, target: int, key: str) -> Remarked | None:
    """None if the question is gone. No notice names the key, which may still be locked."""
    return _change_problem(tx, target, key) if kind == "problem" else _change_quiz(tx, target, key)


def _change_problem(tx: Connection, problem_id: int, key: str) -> Remarked | None:
    if (done := assignments.change_key(tx, problem_id, key)) is None:
        return None
    right, wrong = ([pupil.name for pupil in side] for side in (done.now_right, done.now_wrong))
    return Remarked(done.old_answer, right, wrong, done.notices())


def _change_quiz(tx: Connection, question_id: int, key: str) -> Remarked | None:
    for quiz in catalogue.load(tx, questions.c.id == question_id):
        done = results.change_key(tx, question_id, LETTERS.index(key))
        right, wrong = (people.with_ids(tx, side) for side in (done.now_right, done.now_wrong))
        stem = quiz.questions[0].question.stem
        notices = [
            tell(pupil, "corrections.quiz_remarked", stem=stem, is_right=pupil in right)
            for pupil in (*right, *wrong)
        ]
        now_right, now_wrong = ([pupil.name for pupil in side] for side in (right, wrong))
        return Remarked(LETTERS[done.old_key], now_right, now_wrong, notices)
    return None
