"""The turn's one question: worded by the model, checked by code, else code's own."""

import re
from contextlib import aclosing

from langchain_core.messages import BaseMessage, HumanMessage

from agents.guards import objection
from agents.guards.leak.mentions import gives_verdict, new_results, states_answer
from agents.lessons.hints import general_hints, least_used
from agents.lessons.state import Lesson
from agents.maths.problem import read_problem, words_in
from agents.maths.reading import expressions_in, numbers_in
from agents.outcome import LearningEvent
from agents.skills.socratic.move import Brief, Probe
from agents.text import split_sentences
from agents.tools.terms import estimate_tokens
from agents.turn import Turn
from model.errors import ModelError
from prompts import detect_language, literal, render
from prompts.markup import unescape

# The kind of LearningEvent that records who worded a question: "model", "code" or "replacement".
ASKED = "question"

_MAX_TOKENS = 60
_LONGEST_QUESTION = 220
# With the instruction, these keep a follow-up under 150 tokens that the server has not cached.
_PUPIL_TOKENS = 45
_FOCUS_TOKENS = 45
_QUESTION_MARK = re.compile("[?？]")
_SPEAKER = re.compile(
    r"^\W*(?:(?:tutor|teacher|pupil|question|meno|老师|问题?)\s*[:：])?[\s\"“*>]*", re.I
)
_OFFERS_ANSWER = re.compile(
    r"\banswer (?:is|be|was)\b|\bthe answer\W*$|答案"
    r"|^(?:is|isn't|was|did you know|could|would|might)\b.*\bit\b"
    r"|^did you know\b|, (?:right|ok(?:ay)?|yes|no|correct|isn't it)\?",
    re.IGNORECASE,
)


def messages_for(template: str, lesson: Lesson, turn: Turn, **values: object) -> list[BaseMessage]:
    """Every call of a lesson opens with the same words, which the server reads only once."""
    prompt = render(f"socratic/{template}", turn.language, problem=lesson.problem, **values)
    return [turn.system_message, HumanMessage(prompt)]


async def ask(probe: Probe, lesson: Lesson, attempt: str, turn: Turn) -> tuple[str, LearningEvent]:
    author = "code"
    if probe.brief and await _model_may_ask(lesson, turn):
        question = await _from_model(probe.brief, lesson, attempt, turn)
        if _is_sound(question, probe.brief, lesson, turn) and not await objection(question, turn):
            return _as_markup(question), LearningEvent(ASKED, details={"by": "model"})
        author = "replacement"
    hints = [*probe.hints, *general_hints(read_problem(lesson.problem), turn.language)]
    hint = least_used(hints, lesson.asked)
    while len(hints) > 1 and await objection(hint, turn):
        hints.remove(hint)
        hint = least_used(hints, lesson.asked)
    return hint, LearningEvent(ASKED, details={"by": author})


def clipped(text: str, tokens: int) -> str:
    """The end of it, where her conclusion is."""
    text = " ".join(text.split())[-8 * tokens :]
    # A tokenizer made for English spends two or more tokens on a Chinese character.
    while (
        estimate_tokens(text)
        + sum(not c.isascii() for c in text) * 1.5
        + sum(map(str.isdigit, text)) / 2
        > tokens
    ):
        text = text.split(" ", 1)[1] if " " in text[:20] else text[2:]
    return text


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
        said=clipped(attempt, _PUPIL_TOKENS),
        kind=brief.kind,
        focus=clipped(brief.focus, _FOCUS_TOKENS),
    )
    text = ""
    try:
        async with aclosing(turn.toolkit.model.stream(messages, max_tokens=_MAX_TOKENS)) as tokens:
            async for token in tokens:
                text += token
                if end := _QUESTION_MARK.search(text):
                    question = split_sentences(text[: end.end()])[-1]
                    return _SPEAKER.sub("", " ".join(question.split()), count=1)
    except ModelError:
        pass  # Code's own hint serves as well as an apology.
    return ""


def _is_sound(question: str, brief: Brief, lesson: Lesson, turn: Turn) -> bool:
    problem, words = read_problem(lesson.problem), words_in(question)
    if not 5 < len(question) <= _LONGEST_QUESTION:
        return False
    if detect_language(question, turn.language) != turn.language:
        return False
    if gives_verdict(question) or _OFFERS_ANSWER.search(question):
        return False
    # No result that is not already hers: this holds even where the answer is unknown.
    if new_results(question, problem, lesson.said):
        return False
    written = {
        e.compact
        for text in (problem.text, *lesson.said)
        for e in expressions_in(text, problem.unknowns)
    }
    works = any(
        not e.is_plain and e.text not in e.unknowns and e.compact not in written
        for e in expressions_in(question, problem.unknowns)
    )
    if works and not lesson.proof(turn):
        return False
    if (belief := lesson.belief) and states_answer(question, belief, lesson.said):
        return False
    earlier = (unescape(asked) for asked in lesson.asked)
    repeats = any(
        question in asked
        or (words and words == words_in(asked) and numbers_in(question) == numbers_in(asked))
        for asked in earlier
    )
    restates = bool(words) and words == words_in(problem.question) and brief.kind != "next"
    return not repeats and not restates


def _as_markup(question: str) -> str:
    """LaTeX is kept. A dollar sign is money, and an asterisk a product."""
    return question if "\\(" in question else literal(question.replace(" * ", " × "))
