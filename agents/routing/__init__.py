"""Chooses the skill for a turn, with no call to the chat model."""

import asyncio
import re

from agents.conversation import Conversation
from agents.guards.quiz_keys import secret_questions
from agents.lessons.likeness import is_copy
from agents.maths.problem import read_problem
from agents.quizzes import secrecy, wishes
from agents.quizzes.choosing import chosen
from agents.quizzes.question import LETTERS, Question
from agents.quizzes.sitting import Sitting, open_question
from agents.routing.reading import KINDS, LONG, REPLY, Reading, read
from agents.skills import SKILLS
from agents.tools.terms import terms
from agents.turn import Turn
from model.serving.encoders import Embedder

# Words that point at the problem in hand, so that a question with them is part of the lesson.
_POINTS_AT_LESSON = re.compile(
    r"\b(?:this|that|these|those|here|next|answer|solution|working|step|problem|question|hint)\b"
    r"|\bwe (?:\w+ ){0,2}(?:add|subtract|take|times|multipl|divid|us[ei]|start|do|get|find|solv)"
    r"|\b(?:do|should|did|am) i\b|\bit\W*$|[这那][道题个一里样步]|答案|一步|提示|题目|我[该要哪]",
    re.IGNORECASE,
)
_GIVES_REASON = re.compile(r"\W*(?:because|cause|cos|cuz|since|so)\b|\W*(?:因为|所以)", re.I)
# What a pupil says before a question on something else.
_LEAD_IN = re.compile(
    r"(?:(?:btw|by the way|wait|hang on|also|um+|hey|oh|ok(?:ay)?|sorry|off topic|unrelated"
    r"|(?:quick|random|another) question|for my \w+ homework)\b\W*|(?:对了|等等|等一下)\W*)+",
    re.IGNORECASE,
)


def prepare(embedder: Embedder) -> None:
    """Do now what the first turn would. Blocks."""
    KINDS.prepare(embedder)


async def choose_skill(turn: Turn) -> str:
    """A key of SKILLS."""
    name = await _best_allowed(turn)
    # A lesson on a quiz question would mark her guesses. As a question, the guard declines it.
    if name == "socratic" and (secret := secret_questions(turn)):
        asked = (secrecy.asks(turn.text, each, turn.toolkit.embedder) for each in secret)
        return "qa" if await asyncio.to_thread(any, asked) else name
    return name


async def _best_allowed(turn: Turn) -> str:
    # An API client that has switched the quiz on asks for it with every message, questions too.
    in_quiz = open_question(turn.conversation) and not turn.text.startswith(wishes.COMMAND)
    if turn.requested and not (turn.requested == "quiz" and in_quiz and not turn.reviewing):
        return turn.requested
    choices = await asyncio.to_thread(_choices, turn)
    allowed = (name for name in choices if name in SKILLS and _is_allowed(name, turn))
    # With nothing allowed, the graph says that the best fit is switched off.
    return next(allowed, choices[0])


def opening_skills(reading: Reading) -> list[str]:
    """The skills that fit a message which answers nothing, best first."""
    best = next(kind for kind in reading.ranked if kind != REPLY)
    stand_ins = {"qa": ["socratic"], "socratic": ["qa"], "small_talk": ["socratic"]}
    return [best, *stand_ins.get(best, [])]


def _choices(turn: Turn) -> list[str]:
    conversation = turn.conversation
    question = open_question(conversation) if turn.switches.quiz else None
    if question and chosen(turn.text, question.options) is not None:
        return ["quiz"]
    if not conversation.waiting and _is_a_late_answer(turn.text, conversation):
        return ["quiz"]
    if any(is_copy(turn.text, read_problem(lock.problem)) for lock in turn.locks):
        return ["socratic", "qa"]
    reading = read(turn.text, turn.toolkit.embedder)
    opening = opening_skills(reading)
    if question:
        return _in_quiz(question, turn, reading)
    if reading.is_explicit and not _is_her_summing_up(turn, reading):
        return opening
    if conversation.recall(Sitting) and wishes.names_the_quiz(turn.text):
        return ["quiz"]
    if (waiting := conversation.waiting) and waiting.skill != "quiz":
        if _leaves(waiting.skill, turn, reading):
            return [opening[0], waiting.skill] if opening[0] == "qa" else opening
        if waiting.skill == "socratic" and _is_side_question(turn, reading):
            return ["qa", "socratic"]
        return [waiting.skill, *opening]
    if conversation.history and reading.ranked[0] == REPLY and not reading.shape.has_operation:
        last = conversation.history[-1].skill
        # "Why?" after the last verdict, or "more" after a summary, is a question.
        return ["qa" if last in ("quiz", "summary") else last, *opening]
    return opening


def _is_a_late_answer(text: str, conversation: Conversation) -> bool:
    is_after_a_quiz = any(past.skill == "quiz" for past in conversation.history[-1:])
    return is_after_a_quiz and text.strip().upper() in list(LETTERS)


def _in_quiz(question: Question, turn: Turn, reading: Reading) -> list[str]:
    """For a message that picks no option."""
    text, shape, best = turn.text, reading.shape, opening_skills(reading)[0]
    if _is_upset(reading):
        return ["support", "quiz"]
    if reading.is_explicit:
        return [best, "quiz"]
    if wishes.wish_in(text) or secrecy.is_about(text, question, turn.toolkit.embedder):
        return ["quiz"]
    is_exercise = reading.is_clearly("socratic") and shape.is_word_problem
    if is_exercise or (reading.is_clearly("essay") and shape.words >= LONG / 2):
        return [best, "quiz"]
    is_question = shape.asks or shape.requests or shape.wants_definition
    return ["qa", "quiz"] if is_question and best != "quiz" else ["quiz"]


def _is_her_summing_up(turn: Turn, reading: Reading) -> bool:
    """A lesson asks her to sum up, and she may begin with the very word."""
    waiting = turn.conversation.waiting
    in_lesson = waiting is not None and waiting.skill == "socratic"
    if not in_lesson or reading.ranked[0] != "summary":
        return False
    is_long = reading.shape.words > 10
    return reading.shape.quantities > 1 or (
        is_long and _share_of_lesson(turn.text, turn.conversation) >= 0.25
    )


def _is_upset(reading: Reading) -> bool:
    return reading.is_clearly("support", margin=0.25 if reading.shape.names_feeling else 0.4)


def _leaves(waiting: str, turn: Turn, reading: Reading) -> bool:
    """Whether the message is plainly not what the waiting skill asked for."""
    shape = reading.shape
    new_exercise = reading.is_clearly("socratic") and (shape.is_word_problem or shape.has_operation)
    if waiting == "support":
        question = reading.is_clearly("qa", margin=0.4)
        exercise = new_exercise or shape.has_operation or reading.is_clearly("socratic", margin=0.4)
        is_work = any(reading.is_clearly(kind, margin=0.5) for kind in ("essay", "quiz"))
        return question or exercise or is_work
    if waiting in ("essay", "summary"):
        short = shape.words < LONG
        question = shape.asks and reading.is_clearly("qa")
        distress = shape.sentences <= 2 and reading.is_clearly("support")
        return short and (question or new_exercise or distress or reading.is_clearly("quiz"))
    if _is_upset(reading) or reading.is_clearly("quiz", margin=0.5):
        return True
    if waiting == "qa" or not reading.is_clearly("essay"):
        return False
    # Her working, or her explanation of it, can be as long as a composition.
    return _share_of_lesson(turn.text, turn.conversation) < 0.25 and not shape.has_operation


def _is_side_question(turn: Turn, reading: Reading) -> bool:
    text = turn.text.strip()
    if (lead_in := _LEAD_IN.match(text)) and (text := text[lead_in.end() :]):
        reading = read(text, turn.toolkit.embedder)
    if not reading.is_clearly("qa") or _POINTS_AT_LESSON.search(text) or _GIVES_REASON.match(text):
        return False
    shape = reading.shape
    if shape.has_operation or not (shape.asks or shape.requests):
        return False
    return _share_of_lesson(text, turn.conversation) < 0.5 or shape.wants_definition


def _share_of_lesson(text: str, conversation: Conversation) -> float:
    """How much of the message's vocabulary the lesson has used already."""
    lesson = {
        term
        for past in conversation.history
        if past.skill != "qa"
        for term in terms(f"{past.pupil} {past.tutor}")
    }
    own = set(terms(text))
    return len(own & lesson) / len(own) if own else 1.0


def _is_allowed(name: str, turn: Turn) -> bool:
    own = SKILLS[name].switches
    allowed = own & turn.switches
    return allowed.general if own.mode == "qa" else allowed.mode == own.mode
