"""What a question of the model's must be, before even the guard sees it."""

import re

from agents.guards.leak.mentions import gives_verdict, new_results, states_answer
from agents.lessons.state import Lesson
from agents.maths.expressions import partial_values
from agents.maths.keys import Key
from agents.maths.problem import Problem, read_problem, words_in
from agents.maths.reading import expressions_in, numbers_in
from agents.skills.socratic.move import Brief
from agents.turn import Turn
from prompts import detect_language
from prompts.markup import unescape

_LONGEST = 220
_WORD = re.compile("[a-z]{3,}")
_OFFERS_ANSWER = re.compile(
    r"\banswer (?:is|be|was)\b|\banswer\W*\d|答案|^(?:did you know|how about|what about)\b"
    r"|^(?:is|isn't|was|could|would|might) (?:it|that|the answer)\b"
    r"|, (?:right|ok(?:ay)?|yes|no|correct|isn't it)\?",
    re.IGNORECASE,
)
_OPEN = re.compile(r"\b(?:how|what|which|where|why|when)\b|多少|几|什么|怎|哪|如何", re.IGNORECASE)
# The cosine of "glad" and "happy". "France" and "Paris" fall just short of it.
_SYNONYM = 0.86


def is_sound(question: str, lesson: Lesson, turn: Turn) -> bool:
    """Blocks."""
    if not words_in(question) and not _OPEN.search(question):
        return False
    if len(question) > _LONGEST or detect_language(question, turn.language) != turn.language:
        return False
    return not _tells(question, lesson, turn) and not _repeats(question, lesson)


def keeps_to(brief: Brief, question: str) -> bool:
    """A small model tells her that she did what she did not, or that the problem says so."""
    if brief.kind == "fact":
        return numbers_in(question) <= numbers_in(brief.focus) | {1}
    if brief.kind != "why":
        return True
    described = [found for found in expressions_in(question) if not found.is_plain]
    hers = {value for step in expressions_in(brief.focus) for value in partial_values(step.tree)}
    return all(found.value in hers for found in described)


def restates_problem(question: str, problem: Problem) -> bool:
    words = words_in(question)
    return bool(words) and words == words_in(problem.question)


def _tells(question: str, lesson: Lesson, turn: Turn) -> bool:
    """None of these tests needs the answer, so they hold where it is not known."""
    problem = read_problem(lesson.problem)
    if gives_verdict(question) or _OFFERS_ANSWER.search(question):
        return True
    # "Does he have 27?" suggests a number, even if it is one of hers.
    if new_results(question, problem, lesson.said) or (
        numbers_in(question) and not _OPEN.search(question)
    ):
        return True
    if key := lesson.proof(turn):
        # "Is it the trachea?" offers an answer, in words that the key need not share.
        offers = not _OPEN.search(question) and words_in(question) - problem.words
        return bool(key.wordings) and (bool(offers) or _has_synonym(question, key, turn))
    # With no key, a calculation that the model sets up may be the wrong one.
    texts = (problem.text, *lesson.said)
    written = {found.compact for text in texts for found in expressions_in(text, problem.unknowns)}
    sets_up = any(
        not found.is_plain and found.numbers and found.compact not in written
        for found in expressions_in(question, problem.unknowns)
    )
    belief = lesson.belief
    return sets_up or (belief is not None and states_answer(question, belief, lesson.said))


def _has_synonym(question: str, key: Key, turn: Turn) -> bool:
    embed = turn.toolkit.embedder.embed_one
    words = set(_WORD.findall(question.lower())) - set(_WORD.findall(key.problem.text.lower()))
    return any(
        embed(word) @ embed(wording.lower()) >= _SYNONYM
        for word in filter(words_in, words)
        for wording in key.wordings
    )


def _repeats(question: str, lesson: Lesson) -> bool:
    sense = words_in(question), numbers_in(question)
    return any(
        question in asked or (any(sense) and sense == (words_in(asked), numbers_in(asked)))
        for asked in map(unescape, lesson.asked)
    )
