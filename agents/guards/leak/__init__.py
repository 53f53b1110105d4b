"""Keeps an answer back until the pupil has found it: a teacher's, or her lesson's own."""

import asyncio
from dataclasses import dataclass

from agents.guards.leak.mentions import (
    gives_verdict,
    new_results,
    states_answer,
    without_quotations,
)
from agents.guards.leak.subject import Subject
from agents.lessons.hints import general_hints, least_used
from agents.lessons.likeness import restates
from agents.lessons.state import Lesson, open_lesson
from agents.lessons.wishes import is_courtesy, term_to_define
from agents.maths.keys import Key, read_key
from agents.maths.problem import Problem, read_problem
from agents.turn import Turn
from prompts import phrase


@dataclass(frozen=True)
class Secret:
    problem: Problem
    # None while the lesson's own answer is not worked out.
    key: Key | None
    locked: bool
    # The open lesson is on this problem.
    taught: bool
    # She may be shown the problem's words.
    hers: bool = True


async def withhold_answers(text: str, turn: Turn) -> str | None:
    lesson = open_lesson(turn)
    secrets = _secrets(turn, lesson)
    if not secrets:
        return None
    secret = await asyncio.to_thread(_given_away, text, secrets, turn, lesson)
    return _hint_instead(secret, turn, lesson) if secret else None


def _secrets(turn: Turn, lesson: Lesson | None) -> list[Secret]:
    secrets = []
    for lock in turn.locks:
        taught = lesson is not None and lesson.lock_id == lock.id
        just_found = taught and lesson is not None and lesson.keyed and lesson.stage == "explaining"
        if lock.locked and not (turn.private and (lock.found or just_found)):
            problem = read_problem(lock.problem)
            secrets.append(Secret(problem, read_key(lock.answer, problem), True, taught, lock.hers))
    if (
        lesson
        and lesson.stage == "solving"
        and not (lesson.keyed and any(s.taught for s in secrets))
    ):
        key = lesson.proof(turn) or lesson.belief
        secrets.append(Secret(read_problem(lesson.problem), key, locked=False, taught=True))
    return secrets


def _given_away(
    text: str, secrets: list[Secret], turn: Turn, lesson: Lesson | None
) -> Secret | None:
    earlier = [past.pupil for past in turn.conversation.history]
    hers = [turn.text, *([lesson.problem, *lesson.said] if lesson else earlier)]
    if turn.switches.socrates:
        text = without_quotations(
            text, [*hers, *(lock.problem for lock in turn.locks if lock.hers)]
        )
    for secret in secrets:
        subject = Subject(secret.problem, turn, lesson, secret.taught)
        if (
            secret.key
            and states_answer(text, secret.key, hers)
            and subject.is_meant_by(text, secret.key)
        ):
            return secret
        # Else she could tell a right guess by its summary alone being withheld.
        if turn.switches.summary and subject.is_guessed_at(text):
            return secret
        if turn.switches.mode == "qa" and _does_the_work(text, secret, subject, turn):
            return secret
    return None


def _does_the_work(text: str, secret: Secret, subject: Subject, turn: Turn) -> bool:
    """An open question that is really the problem.

    These tests never look at the key. So they hold against riddles, ciphers and third languages,
    and she cannot learn the answer from which replies are withheld.
    """
    if term_to_define(turn.text):
        return False
    if restates(turn.text, secret.problem, turn.toolkit.embedder):
        return True
    # An answer in words may be given in any others, so no reply about that problem is safe.
    in_words = secret.key and secret.key.wordings and not is_courtesy(turn.text)
    works = in_words or new_results(text, secret.problem) or gives_verdict(text)
    return bool(works) and subject.is_asked_about()


def _hint_instead(secret: Secret, turn: Turn, lesson: Lesson | None) -> str:
    language, waiting = turn.language, turn.conversation.waiting
    notice = phrase("lesson.locked" if secret.locked else "lesson.yours_to_find", language)
    if turn.switches.mode == "qa" and waiting and waiting.skill == "socratic":
        # The graph adds the lesson's open question.
        return notice
    problem = secret.problem if secret.hers else read_problem(turn.text)
    said = [past.tutor for past in turn.conversation.history] + (lesson.asked if lesson else [])
    hint = least_used(list(general_hints(problem, language)), said)
    invitation = "" if secret.taught else phrase("lesson.invitation", language)
    return "\n\n".join(filter(None, (notice, hint, invitation)))
