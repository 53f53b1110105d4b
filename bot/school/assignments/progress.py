"""Where each pupil stands with an assignment. The status, reminders and gradebook all read this."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select

from agents.lessons.records import ASKED, ATTEMPTED, FOUND, GUESSED
from bot.quizzes import catalogue
from bot.quizzes.results import results_of
from bot.school import people
from bot.school.assignments.records import Assignment, problems_in
from bot.school.people import Person
from bot.store.tables.assignments import handed_essays
from bot.store.tables.quizzes import quizzes
from bot.store.tables.school import learning_events

State = Literal["done", "stuck", "started", "silent"]
STATES: tuple[State, ...] = ("done", "stuck", "started", "silent")

# She is stuck on an unsolved problem after this many wrong answers, or this many of Meno's hints.
WRONG_WHEN_STUCK = 2
HINTS_WHEN_STUCK = 4


@dataclass(frozen=True)
class Standing:
    pupil: Person
    state: State
    # What she had right by the due time, or her essay's approved mark, which may be a letter.
    score: int | str | None = None
    out_of: int | str | None = None
    # How many more she got right after the due time; 1 for an essay that came after it.
    late: int = 0
    finished_at: float | None = None
    # The places of problems in their set.
    solved: tuple[int, ...] = ()
    stuck_on: tuple[int, ...] = ()


def standings(
    tx: Connection, assignment: Assignment, pupils: Sequence[Person] | None = None
) -> list[Standing]:
    """Of these pupils, or else of the whole class."""
    if pupils is None:
        pupils = people.pupils_of(tx, [assignment.school_class.id])
    read = {"problems": _with_problems, "quiz": _with_quiz, "essay": _with_essay}[assignment.kind]
    return read(tx, assignment, pupils)


def _with_problems(
    tx: Connection, assignment: Assignment, pupils: Sequence[Person]
) -> list[Standing]:
    problems = {str(each.id): each for each in problems_in(tx, assignment)}
    event = learning_events.c
    rows = select(
        event.person_id,
        event.about,
        event.kind,
        event.details["verdict"].as_string(),
        event.created_at,
    ).where(
        event.person_id.in_([pupil.id for pupil in pupils]),
        event.kind.in_([ASKED, ATTEMPTED, FOUND, GUESSED]),
        event.about.in_(problems),
    )
    found: dict[int, dict[str, float]] = defaultdict(dict)
    counts: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    for person, about, kind, verdict, at in tx.execute(rows):
        counts[person][about, verdict or kind] += 1
        if kind == FOUND:
            found[person][about] = min(at, found[person].get(about, at))

    def standing(pupil: Person) -> Standing:
        solved, count = found[pupil.id], counts[pupil.id]
        late = sum(at > problems[about].opens_at for about, at in solved.items())
        stuck_on = tuple(
            problem.place
            for about, problem in problems.items()
            if about not in solved
            and (
                count[about, "wrong"] >= WRONG_WHEN_STUCK or count[about, ASKED] >= HINTS_WHEN_STUCK
            )
        )
        is_done = len(solved) == len(problems)
        return Standing(
            pupil,
            "done" if is_done else "stuck" if stuck_on else "started" if count else "silent",
            score=len(solved) - late if count else None,
            out_of=len(problems),
            late=late,
            finished_at=max(solved.values()) if is_done else None,
            solved=tuple(sorted(problems[about].place for about in solved)),
            stuck_on=stuck_on,
        )

    return list(map(standing, pupils))


def _with_quiz(tx: Connection, assignment: Assignment, pupils: Sequence[Person]) -> list[Standing]:
    """She has one try at each question, so she cannot be stuck on one."""
    # It may have been withdrawn since, and their marks stand.
    (quiz,) = catalogue.load(tx, quizzes.c.id == assignment.quiz_id)
    results, in_time = results_of(tx, quiz), results_of(tx, quiz, until=assignment.due_at)

    def standing(pupil: Person) -> Standing:
        if not (result := results.get(pupil.id)):
            return Standing(pupil, "silent", out_of=len(quiz.questions))
        score = in_time[pupil.id].right if pupil.id in in_time else 0
        return Standing(
            pupil,
            "done" if result.finished_at else "started",
            score=score,
            out_of=len(quiz.questions),
            late=result.right - score,
            finished_at=result.finished_at,
        )

    return list(map(standing, pupils))


def _with_essay(tx: Connection, assignment: Assignment, pupils: Sequence[Person]) -> list[Standing]:
    essay = handed_essays.c
    rows = select(essay.person_id, essay.handed_at, essay.score, essay.top_score).where(
        essay.assignment_id == assignment.id
    )
    handed = {row.person_id: row for row in tx.execute(rows)}
    return [
        Standing(
            pupil,
            "done",
            score=row.score,
            out_of=row.top_score,
            late=int((row.handed_at or 0) > assignment.due_at),
            finished_at=row.handed_at,
        )
        if (row := handed.get(pupil.id))
        else Standing(pupil, "silent")
        for pupil in pupils
    ]
