"""What a turn's events put in the notebook."""

from sqlalchemy import Connection, delete, select

from agents.graph import Taught
from agents.lessons.records import ATTEMPTED, JudgedAttempt, Misconception
from agents.lessons.state import Lesson
from agents.outcome import LearningEvent
from agents.quizzes.sitting import ANSWERED, Answered
from agents.quizzes.topics import topic_of_problem
from bot.notebook import entries
from bot.notebook.entries import Exercise
from bot.school.command import Request
from bot.store.tables.quizzes import answers, notebook, questions
from bot.store.tables.school import learning_events, people


def file_answers(tx: Connection, request: Request, taught: Taught) -> None:
    for event in taught.outcome.events:
        if event.kind == ANSWERED:
            _file_choice(tx, request, event)
        elif event.kind == ATTEMPTED:
            _file_attempt(tx, request.person.id, event, taught.conversation.recall(Lesson))


def refile_problem(tx: Connection, lock_id: str, problem: str) -> None:
    """After a set problem's attempts have been marked again, file them afresh."""
    exercise = Exercise(topic_of_problem(problem), problem=problem, lock_id=lock_id)
    for table in (answers, notebook):
        tx.execute(delete(table).filter_by(subject=exercise.subject))
    attempts = select(learning_events).filter_by(kind=ATTEMPTED, about=lock_id)
    for row in tx.execute(attempts.order_by(learning_events.c.id)).all():
        attempt = JudgedAttempt.model_validate(row.details)
        # A problem that only resembles the set one shares its lock, but not its key.
        if attempt.problem == problem:
            _record(tx, row.person_id, exercise, attempt)


def _file_choice(tx: Connection, request: Request, event: LearningEvent) -> None:
    answered, pupil = Answered.model_validate(event.details), request.person.id
    exercise = Exercise(event.about, answered.question_id, answered.question)
    # She may be answering in two chats at once, and her teacher may be dropping the question.
    tx.execute(select(people.c.id).filter_by(id=pupil).with_for_update(key_share=True))
    stands = select(questions.c.id).filter_by(id=answered.question_id).with_for_update(read=True)
    is_gone = answered.question_id and not tx.scalar(stands)
    if is_gone or (answered.only_try and entries.has_answered(tx, pupil, exercise)):
        raise request.refusal("quiz.closed")
    marks = {"right": answered.right, "hinted": answered.hinted}
    entries.record_answer(tx, pupil, exercise, chosen=answered.chosen, **marks)


def _file_attempt(tx: Connection, pupil: int, event: LearningEvent, lesson: Lesson | None) -> None:
    attempt = JudgedAttempt.model_validate(event.details)
    if not attempt.problem or lesson is None:
        return
    is_keyed = lesson.keyed and event.about
    if is_keyed or (not event.about and lesson.plan and lesson.plan.proved):
        topic = topic_of_problem(attempt.problem, lesson.passage)
        _record(
            tx, pupil, Exercise(topic, None, None, attempt.problem, event.about or None), attempt
        )
    elif attempt.misconception is Misconception.ARITHMETIC_SLIP and not event.about:
        # Nothing could mark a second try at the problem, but algebra can mark the sum itself.
        calculation = attempt.step.partition("=")[0].strip()
        exercise = Exercise(topic_of_problem(calculation), problem=calculation)
        entries.record_answer(tx, pupil, exercise, right=False, hinted=attempt.hints > 0)


def _record(tx: Connection, pupil: int, exercise: Exercise, attempt: JudgedAttempt) -> None:
    if attempt.verdict != "unconfirmed":
        right, hinted = attempt.verdict == "right", attempt.hints > 0
        entries.record_answer(tx, pupil, exercise, right=right, hinted=hinted)
