"""The turn's one question: worded by the model, checked by code, else code's own."""

import asyncio
import re
from contextlib import aclosing

from langchain_core.messages import BaseMessage, HumanMessage

from agents.guards import objection
from agents.lessons.hints import general_hints, least_used
from agents.lessons.records import ASKED
from agents.lessons.state import Lesson
from agents.maths.problem import read_problem
from agents.outcome import LearningEvent
from agents.skills.socratic.move import Brief, Probe
from agents.skills.socratic.vetting import is_sound, keeps_to, restates_problem
from agents.text import split_sentences
from agents.tools.terms import estimate_tokens
from agents.turn import Turn
from model.errors import ModelError
from prompts import detect_language, literal, render

_MAX_TOKENS = 60
# With the instruction, these keep a follow-up under 150 tokens that the server has not cached.
_PUPIL_TOKENS = 45
_FOCUS_TOKENS = 45
_QUESTION_MARK = re.compile("[?？]")
# The other way that a small model holds up to her is mostly a wrong one, and she takes it.
_ALTERNATIVE = re.compile(r",? (?:instead of|rather than) .*")
_SPEAKER = re.compile(
    r"^\W*(?:(?:tutor|teacher|pupil|question|meno|老师|问题?)\s*[:：,，])?[\s\"“*>]*", re.I
)


def messages_for(template: str, lesson: Lesson, turn: Turn, **values: object) -> list[BaseMessage]:
    """Every call of a lesson opens with the same words, which the server reads only once."""
    prompt = render(f"socratic/{template}", turn.language, problem=lesson.problem, **values)
    return [turn.system_message, HumanMessage(prompt)]


async def ask(probe: Probe, lesson: Lesson, attempt: str, turn: Turn) -> tuple[str, LearningEvent]:
    author, problem = "code", read_problem(lesson.problem)
    if probe.brief and await _model_may_ask(lesson, turn):
        question = await _from_model(probe.brief, lesson, attempt, turn)
        # Only the plan's last step may ask what the problem asks.
        stalls = probe.brief.kind != "next" and restates_problem(question, problem)
        fits = not stalls and keeps_to(probe.brief, question)
        fits = fits and await asyncio.to_thread(is_sound, question, lesson, turn)
        if fits and not await objection(question, turn):
            return _as_markup(question), LearningEvent(ASKED, lesson.set_as, {"by": "model"})
        author = "replacement"
    hints = [*probe.hints, *general_hints(problem, turn.language)]
    hint = least_used(hints, lesson.asked)
    while len(hints) > 1 and await objection(hint, turn):
        hints.remove(hint)
        hint = least_used(hints, lesson.asked)
    return hint, LearningEvent(ASKED, lesson.set_as, {"by": author})


def _clipped(text: str, tokens: int) -> str:
    """The end of it, where her conclusion is."""
    text = " ".join(text.split())[-8 * tokens :]
    while _most_tokens(text) > tokens:
        text = text.split(" ", 1)[1] if " " in text[:20] else text[2:]
    return text


def _most_tokens(text: str) -> float:
    # A tokenizer made for English spends two or three on a Chinese character, and one on the
    # space before a number.
    foreign = sum(not character.isascii() for character in text)
    return estimate_tokens(text) + 1.5 * foreign + len(re.findall(r" \d", text))


async def _model_may_ask(lesson: Lesson, turn: Turn) -> bool:
    key = lesson.proof(turn)
    # The guard could not recognise these words in translation.
    uncheckable = key and key.wordings and detect_language(key.text, turn.language) != turn.language
    languages = {turn.language, detect_language(lesson.problem, turn.language)}
    return not uncheckable and all([await turn.toolkit.model.writes(each) for each in languages])


async def _from_model(brief: Brief, lesson: Lesson, attempt: str, turn: Turn) -> str:
    """Its first question. Whatever else it says is dropped, and it is stopped there."""
    messages = messages_for(
        "question",
        lesson,
        turn,
        said=_clipped(attempt, _PUPIL_TOKENS),
        kind=brief.kind,
        focus=_clipped(brief.focus, _FOCUS_TOKENS),
    )
    text = ""
    try:
        async with aclosing(turn.toolkit.model.stream(messages, max_tokens=_MAX_TOKENS)) as tokens:
            async for token in tokens:
                text += token
                if end := _QUESTION_MARK.search(text):
                    question = split_sentences(text[: end.end()])[-1]
                    question = _SPEAKER.sub("", " ".join(question.split()), count=1)
                    question = _ALTERNATIVE.sub("?", question)
                    return question[:1].upper() + question[1:]
    except ModelError:
        pass  # Code's own hint serves as well as an apology.
    return ""


def _as_markup(question: str) -> str:
    """LaTeX is kept. A dollar sign is money, and an asterisk a product."""
    return question if "\\(" in question else literal(question.replace(" * ", " × "))
