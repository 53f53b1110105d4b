"""Keeps back the key of the question in front of her, and those of a quiz that is set."""

import asyncio
import re
from collections.abc import Sequence

from agents.quizzes import secrecy
from agents.quizzes.question import Question
from agents.quizzes.sitting import open_question, unanswered_question
from agents.turn import Turn
from prompts import phrase

_SPEAKS_OF_ANSWERS = re.compile(
    r"\b(?:answers?|keys?|options?|question (?:number )?\d+|q\d+)\b|答案|选项|第.{1,3}题", re.I
)
_SPEAKS_OF_A_QUIZ = re.compile(r"\b(?:quiz|test|homework|q\d+)\b|测验|作业", re.IGNORECASE)


async def withhold_keys(text: str, turn: Turn) -> str | None:
    # The quiz itself must show every option. It checks its own words against the other keys.
    if turn.switches.quiz or not (secret := secret_questions(turn)):
        return None
    gives_away = await asyncio.to_thread(_gives_away, text, secret, turn)
    return phrase("quiz.key_withheld", turn.language) if gives_away else None


def secret_questions(turn: Turn) -> list[Question]:
    unanswered = unanswered_question(turn.conversation)
    return [*filter(None, [unanswered]), *(turn.quizzes.locked if turn.quizzes else ())]


def _gives_away(text: str, secret: Sequence[Question], turn: Turn) -> bool:
    said, embedder = turn.text, turn.toolkit.embedder
    in_hand = open_question(turn.conversation)
    # A pupil who is upset must not lose her reply because a key is a word like "pressure".
    listens = turn.switches.psychology
    if in_hand and not listens and _helps_with(in_hand, text, turn):
        return True
    talk = f"{said}\n{text}"
    is_of_quiz = in_hand or _SPEAKS_OF_A_QUIZ.search(talk)
    wants_keys = bool(is_of_quiz and _SPEAKS_OF_ANSWERS.search(talk))
    if wants_keys and secrecy.picks_an_option(text):
        return True
    # A chapter's summary holds what the chapter does, and her essay is her own.
    may_cover_it = turn.switches.mode in ("summary", "essay")
    return any(
        (not listens and secrecy.asks(said, question, embedder))
        or (wants_keys and secrecy.holds_key(text, question))
        or (not may_cover_it and secrecy.answers(text, question))
        for question in secret
    )


def _helps_with(question: Question, text: str, turn: Turn) -> bool:
    return (
        secrecy.names_an_option(turn.text, question)
        or secrecy.picks_an_option(text)
        or secrecy.holds_key(text, question)
        or secrecy.rewords_key(text, question, turn.toolkit.embedder)
    )
