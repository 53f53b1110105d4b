"""One turn of a lesson."""

import asyncio
from dataclasses import replace

from agents.lessons.state import Lesson, open_lesson
from agents.lessons.wishes import term_to_define, wants_to_stop
from agents.maths.problem import read_problem
from agents.outcome import Outcome
from agents.skills.socratic import plans
from agents.skills.socratic.asking import ask
from agents.skills.socratic.definitions import define
from agents.skills.socratic.move import Move
from agents.skills.socratic.opening import invite, lesson_for, reopen
from agents.skills.socratic.responding import respond
from agents.turn import Turn
from prompts import phrase

LONGEST_MESSAGE = 3000
_NONE_OPEN = Lesson(problem="", stage="over")


async def teach(turn: Turn) -> Outcome:
    if turn.conversation.recall(Lesson) is None:
        await asyncio.to_thread(_replay, turn)
    lesson = open_lesson(turn)
    if turn.reviewing and lesson and (lesson.stage != "solving" or lesson.problem != turn.text):
        # Only a try that is under way goes on, with the hints that she has had in it.
        lesson = None
    if not turn.text.strip():
        return reopen(turn, lesson) if lesson else invite(turn)
    if len(turn.text) > LONGEST_MESSAGE:
        text = phrase("lesson.too_long", turn.language, limit=LONGEST_MESSAGE)
        return Outcome(text, waiting_for=lesson.question if lesson else None)
    if wants_to_stop(turn.text):
        turn.conversation.remember(_NONE_OPEN)
        return Outcome(phrase("lesson.stopped", turn.language))
    if (term := term_to_define(turn.text)) and not _is_set(turn):
        return await define(term, turn, lesson)

    if lesson:
        plans.collect_working(lesson, turn)
    lesson, attempt, remarks = await asyncio.to_thread(lesson_for, turn, lesson)
    if lesson is None:
        return invite(turn)
    if not lesson.asked and not read_problem(lesson.problem).is_numerical:
        lesson.passage = await plans.helpful_passage(lesson.problem, turn)
    move = await asyncio.to_thread(respond, lesson, attempt, turn)
    move.remarks[:0] = remarks
    return await _say(move, lesson, attempt, turn)


def _is_set(turn: Turn) -> bool:
    """A definition is not given when finding it is the homework."""
    words = read_problem(turn.text).words
    return any(lock.locked and read_problem(lock.problem).words == words for lock in turn.locks)


def _replay(turn: Turn) -> None:
    """An API client brings the history but no lesson, so her messages are gone through again."""
    lesson = None
    for past in turn.conversation.history:
        if past.skill != "socratic":
            continue
        then = replace(turn, text=past.pupil, read_from=None)
        lesson, attempt, _ = lesson_for(then, lesson if lesson and lesson.stage != "over" else None)
        if lesson:
            respond(lesson, attempt, then)
            lesson.ask(past.tutor)
    turn.conversation.remember(lesson or _NONE_OPEN)


async def _say(move: Move, lesson: Lesson, attempt: str, turn: Turn) -> Outcome:
    # The guard reads the lesson from the conversation, so it must be there before any draft.
    turn.conversation.remember(lesson)
    parts, events, question = list(move.remarks), list(move.events), None
    if move.probe:
        if parts:
            await turn.show("\n\n".join(parts))
        question, event = await ask(move.probe, lesson, attempt, turn)
        lesson.ask(question)
        parts.append(question)
        events.append(event)
        await turn.show("\n\n".join(parts))
        await plans.begin_working(lesson, turn)
        turn.conversation.remember(lesson)
    return Outcome("\n\n".join(parts), move.sources, move.buttons, tuple(events), question)
