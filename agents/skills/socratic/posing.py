"""Tells a new problem from an attempt at the open one, and parts a message that holds both."""

import re

from agents.lessons.likeness import is_copy
from agents.lessons.wishes import wants_help, wants_solution
from agents.maths.problem import ASKS_AMOUNT, Problem, read_problem, words_in
from agents.maths.reading import numbers_in, read
from agents.maths.steps import calculations_in

_SPEAKS_OF_HER_WORK = re.compile(
    r"\b(?:I|I'm|my|we|you)\b|^\W*(?:is|are|do|does|so|should)\b|我|对吗|对不对", re.IGNORECASE
)
_SETS_TASK = re.compile(
    r"\b(?:solve|simplify|expand|factori[sz]e|calculate|evaluate)\b|解方程|计算|化简|分解"
    r"|^what(?: is|'s) \d|= ?[?？]$",
    re.IGNORECASE,
)
_CLAIMS = re.compile(
    r"\bI (?:got|think|did|get|tried)|\bmy (?:answer|working)|\bis it\b|我(?:算|觉得|的答案)",
    re.IGNORECASE,
)
_MOST_SENTENCES = 20


def is_a_problem(new: Problem) -> bool:
    """With no lesson open, anything is but a bare number or a bare plea."""
    pleads = (wants_help(new.text) or wants_solution(new.text)) and len(new.words) < 3
    return new.is_numerical or (bool(new.words) and not pleads)


def continues(new: Problem, old: Problem) -> bool:
    """The open problem has no question yet, and this is more of it."""
    is_more = bool(new.words) and (new.asks or bool(new.givens))
    return is_more and not (old.asks or calculations_in(new.text) or wants_help(new.text))


def is_another(new: Problem, old: Problem, *, afresh: bool) -> bool:
    """A question in words is taken for a remark, unless she is starting `afresh`."""
    posed = read_problem(problem_and_attempt(new.text)[0])
    if not posed.asks or calculations_in(posed.text):
        return False
    other_words = len(posed.words - old.words) > len(posed.words) / 2
    other_numbers = not posed.givens <= old.usable
    asks_amount = len(posed.words) > 2 and ASKS_AMOUNT.search(posed.question)
    if posed.is_numerical and asks_amount and other_words and other_numbers and posed.facts:
        return True
    if _SPEAKS_OF_HER_WORK.search(posed.question):
        return False
    if not posed.is_numerical:
        is_question = posed.text.endswith(("?", "？")) and len(posed.words) > 1 and not posed.givens
        return afresh and is_question and other_words and not wants_solution(posed.text)
    if asks_amount or (len(posed.words) > 2 and posed.question.endswith(("?", "？"))):
        return other_words or other_numbers
    # "What is 13 * 2?" in the middle of a word problem is a part of it.
    is_part = bool(old.words) and not posed.unknowns and bool(posed.givens & old.usable)
    is_task = len(posed.sentences) == 1 and bool(_SETS_TASK.search(posed.text))
    return is_task and other_numbers and not is_part


def problem_and_attempt(text: str) -> tuple[str, str]:
    sentences = read(text)
    for at, sentence in enumerate(sentences[: min(len(sentences) - 1, _MOST_SENTENCES)], start=1):
        posed = read_problem(" ".join(each.written for each in sentences[:at]))
        rest = "\n".join(each.written for each in sentences[at:])
        is_whole = posed.is_numerical and (sentence.is_question or bool(posed.unknowns))
        if is_whole and _is_attempt(rest, posed):
            return posed.text, rest
    return text, ""


def attempt_beside(text: str, problem: Problem) -> str:
    """What her message adds to a problem that is already known word for word."""

    def is_hers(sentence: str) -> bool:
        retells = len(words_in(sentence) & problem.words) > 1 and not calculations_in(sentence)
        return sentence not in problem.text and not retells and not is_copy(sentence, problem)

    rest = "\n".join(filter(is_hers, (sentence.written for sentence in read(text))))
    return rest if _is_attempt(rest, problem) else ""


def _is_attempt(text: str, problem: Problem) -> bool:
    next_line = len(problem.unknowns) == 1 and "=" in problem.text and "=" in text
    works = _CLAIMS.search(text) or calculations_in(text) or (next_line and not words_in(text))
    return bool(works and numbers_in(text))
