"""`/review` and `/progress`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from agents.outcome import Button
from agents.quizzes.topics import topic_name
from bot.messages import Outgoing
from bot.notebook import entries, mastery
from bot.notebook.entries import Entry
from bot.school.assignments import locks_for
from bot.school.command import Answer, Command, Request, Role
from bot.school.lessons import teach
from prompts.markup import unescape

MOST_LISTED = 20
BAR = 5
_SHOWN_CHARACTERS = 100


async def _review(request: Request) -> Answer:
    topic = request.argument
    standing = await request.services.database.read(_standing, request, topic)
    due = [entry for entry in standing if entry.is_due]
    if any(entry.exercise.question for entry in due):
        return await teach(replace(request, file_text=None), "quiz", reviewing=True)
    if due:
        return await _as_a_lesson(due, request)
    if not standing:
        return Answer.of(request.say("notebook.empty", topic=topic))
    lines = [_line(entry, request) for entry in standing[:MOST_LISTED]]
    return Answer.of([request.reply("\n".join([request.phrase("notebook.none_due"), *lines]))])


async def _as_a_lesson(due: Sequence[Entry], request: Request) -> Answer:
    """The lesson has the key, the limit on guesses and the guard, and its events reschedule it."""
    entry = due[0]
    problem, topic = (
        entry.exercise.problem or "",
        topic_name(entry.exercise.topic, request.language),
    )
    intro = request.phrase("notebook.again", topic=topic, problem=problem, more=len(due) - 1)
    lesson = await teach(
        replace(request, argument=problem, file_text=None), "socratic", reviewing=True
    )

    def commit(tx: Connection) -> list[Outgoing]:
        entries.send_to_back(tx, entry)
        first, *rest = lesson.commit(tx)
        reply = first.reply.model_copy(update={"text": f"{intro}\n\n{first.reply.text}"})
        return [replace(first, reply=reply), *rest]

    return Answer(commit, skill=lesson.skill)


def _standing(tx: Connection, request: Request, topic: str = "") -> list[Entry]:
    """A set problem whose key has lapsed could no longer be marked."""
    keyed = {None, *(lock.id for lock in locks_for(tx, request.person) if lock.hers)}
    return [
        entry
        for entry in entries.of_pupil(tx, request.person, topic)
        if not entry.mastered and entry.exercise.lock_id in keyed
    ]


def _line(entry: Entry, request: Request) -> str:
    """Never the key, which she has yet to recall."""
    exercise = entry.exercise
    words = " ".join(
        (exercise.question.stem if exercise.question else exercise.problem or "").split()
    )
    return request.phrase(
        "notebook.line",
        topic=topic_name(exercise.topic, request.language),
        words=words if len(words) <= _SHOWN_CHARACTERS else f"{words[:_SHOWN_CHARACTERS]}…",
        entry=entry,
        due=_local_time(entry.due_at, request),
    )


def _local_time(seconds: float, request: Request) -> datetime:
    settings = request.services.settings
    times = (each.local_time(seconds, settings) for each in request.person.attends)
    return next(times, datetime.fromtimestamp(seconds, settings.timezone))


async def _progress(request: Request) -> Answer:
    read = request.services.database.read
    lines = await read(_mastery_lines, request)
    if not lines:
        return Answer.of(request.say("notebook.no_progress"))
    due = sum(entry.is_due for entry in await read(_standing, request))
    text = request.phrase("notebook.progress", lines=lines[:MOST_LISTED], due=due)
    review = Button(unescape(request.phrase("quiz.review_button")), "/review")
    return Answer.of([request.reply(text, [review] if due else [])])


def _mastery_lines(tx: Connection, request: Request) -> list[str]:
    lines = []
    for topic, shown in mastery.by_topic(tx, request.person).items():
        full = BAR * shown.right // (shown.tried or 1)
        name, bar = topic_name(topic, request.language), "●" * full + "○" * (BAR - full)
        lines.append(request.phrase("notebook.mastery", topic=name, bar=bar, shown=shown))
    return lines


def record(tx: Connection, request: Request) -> str:
    """Her part of `/export`, in reply markup."""
    filed = [_line(entry, request) for entry in entries.of_pupil(tx, request.person)]
    return request.phrase("notebook.record", lines=_mastery_lines(tx, request), filed=filed)


COMMANDS = (
    Command(
        name="review",
        chinese="复习",
        help="notebook.review_help",
        role=Role.PUPIL,
        handler=_review,
        private=True,
    ),
    Command(
        name="progress",
        chinese="进度",
        help="notebook.progress_help",
        role=Role.PUPIL,
        handler=_progress,
        private=True,
    ),
)
