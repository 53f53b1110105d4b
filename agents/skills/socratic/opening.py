"""Beginning a lesson: which problem it is on, and whether a teacher has set it."""

import re

from agents.lessons.hints import LISTED_CHARACTERS
from agents.lessons.likeness import has_givens, is_copy, is_rewording, restates
from agents.lessons.state import Lesson
from agents.maths.problem import read_problem
from agents.outcome import Button, Outcome
from agents.skills.socratic import photos, posing
from agents.skills.socratic.plans import plan_by_algebra
from agents.turn import Lock, Turn
from prompts import phrase

_OFFERED = 8
_PICK = re.compile(r"(?:#|no\.? ?|problem |第)?(\d{1,2}) ?题?[.。]?", re.IGNORECASE)


def invite(turn: Turn) -> Outcome:
    offered = _unsolved(turn)
    problems = [" ".join(lock.problem.split())[:LISTED_CHARACTERS] for lock in offered]
    question = phrase("lesson.which_problem", turn.language)
    text = phrase("lesson.set_problems", turn.language, problems=problems) if offered else question
    buttons = [Button(str(place), f"/socratic #{place}") for place in range(1, len(offered) + 1)]
    return Outcome(text, buttons=tuple(buttons), waiting_for=question)


def reopen(turn: Turn, lesson: Lesson) -> Outcome:
    problem = _quoting("reopened", lesson.problem, turn)
    return Outcome(f"{problem}\n\n{lesson.question}", waiting_for=lesson.question)


def lesson_for(turn: Turn, lesson: Lesson | None) -> tuple[Lesson | None, str, list[str]]:
    """The lesson that her message belongs to, her attempt in it, and any first remarks. Blocks."""
    text, from_photo = turn.text.strip(), turn.read_from == "photo"
    remarks = [_quoting("read_from_photo", text, turn)] if from_photo else []
    pick = _PICK.fullmatch(text)
    if pick and (lesson is None or text.startswith("#")):
        for lock in _unsolved(turn)[int(pick[1]) - 1 :][:1]:
            return _begin(lock.problem, turn, [_quoting("picked", lock.problem, turn)])
        return lesson, "", []
    if lesson is None:
        is_problem = posing.is_a_problem(read_problem(text))
        return _begin(text, turn, remarks) if is_problem else (None, "", [])
    new, old = read_problem(text), read_problem(lesson.problem)
    if lesson.may_be_misread and (mended := photos.corrected(text, old)):
        return _begin(mended, turn, remarks or [_quoting("corrected", mended, turn)])
    if posing.continues(new, old):
        return _begin(f"{old.text} {text}", turn, remarks)
    if is_copy(text, old):
        return lesson, posing.attempt_beside(text, old), remarks
    is_set = any(is_copy(text, read_problem(lock.problem)) for lock in turn.locks)
    waiting = turn.conversation.waiting
    afresh = (
        from_photo or turn.requested == "socratic" or not waiting or waiting.skill != "socratic"
    )
    if is_set or posing.is_another(new, old, afresh=afresh):
        return _begin(text, turn, remarks)
    return lesson, text, remarks


def _begin(text: str, turn: Turn, remarks: list[str]) -> tuple[Lesson, str, list[str]]:
    problem, attempt = posing.problem_and_attempt(text)
    lesson = Lesson(problem=problem, may_be_misread=turn.read_from == "photo")
    locks = sorted(turn.locks, key=lambda lock: not lock.locked)
    problems = [(lock, read_problem(lock.problem)) for lock in locks]
    embedder = turn.toolkit.embedder
    if copied := next((lock for lock, theirs in problems if is_copy(text, theirs)), None):
        lesson.lock_id, lesson.keyed = copied.id, True
        attempt = posing.attempt_beside(text, read_problem(copied.problem))
        lesson.problem = copied.problem if copied.hers else problem
    elif reworded := next(
        (
            lock
            for lock, theirs in problems
            if lock.hers and is_rewording(problem, theirs, embedder)
        ),
        None,
    ):
        # The key belongs to the teacher's wording, so she is shown that.
        lesson.lock_id, lesson.keyed, lesson.problem = reworded.id, True, reworded.problem
        remarks = [*remarks, _quoting("is_set_problem", reworded.problem, turn)]
    else:
        # It may ask something else, so it shares the lock's limits but not its key.
        akin = (
            lock.id
            for lock, theirs in problems
            if lock.locked and (has_givens(problem, theirs) or restates(problem, theirs, embedder))
        )
        lesson.lock_id = next(akin, None)
    lesson.plan = plan_by_algebra(lesson)
    return lesson, attempt, remarks


def _unsolved(turn: Turn) -> list[Lock]:
    return [lock for lock in turn.locks if lock.hers and lock.locked and not lock.found][:_OFFERED]


def _quoting(name: str, text: str, turn: Turn) -> str:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return phrase(f"lesson.{name}", turn.language, lines=lines)
