"""Beginning a lesson: what the problem is, whose it is, and what was read from a photo."""

import re

from agents.lessons.likeness import has_givens, is_copy, restates
from agents.lessons.state import Lesson
from agents.lessons.wishes import wants_help, wants_solution
from agents.maths.problem import Problem, read_problem, words_in
from agents.maths.reading import numbers_in, read
from agents.maths.steps import calculations_in
from agents.outcome import Button, Outcome
from agents.skills.socratic.plans import plan_by_algebra
from agents.turn import Lock, Turn
from prompts import phrase

_OFFERED = 5
_PICK = re.compile(r"\s*(?:#|no\.? ?|problem |第)?(\d{1,2})\s*题?[.。]?\s*", re.IGNORECASE)
_FIGURE = r"(\d{1,12}(?:[./]\d{1,6})?)"
_MISREADINGS = [
    (re.compile(pattern, re.IGNORECASE), wrong, right)
    for pattern, wrong, right in [
        (rf"(?:\bnot|不是) ?{_FIGURE}\D{{1,20}}{_FIGURE}", 1, 2),
        (rf"{_FIGURE}\D{{0,20}}(?:\bnot|instead of|不是) ?{_FIGURE}", 2, 1),
        (rf"{_FIGURE}\D{{0,12}}(?:should be|should say|应该?[是为]|改[成为]) ?{_FIGURE}", 1, 2),
    ]
]
_MISREAD = re.compile(
    r"\W*(?:no|nope|wrong|that's wrong|not right|不对|错了|不是)\W*$|.{0,30}(?:misread|[读认看]错)",
    re.I,
)
_CORRECTION = re.compile(
    r"^\W*(?:no\b\W*)?(?:it (?:should say|says|is)|correction|应该是|题目是)?\W*", re.I
)
_ADDRESSES_TUTOR = re.compile(
    r"\b(?:I|I'm|my|me|we|you)\b|^\W*(?:is|are|do|does|so|should|why)\b|我|对吗|对不对", re.I
)
_COMMANDS_TASK = re.compile(
    r"\b(?:solve|simplify|expand|factori[sz]e|calculate|evaluate)\b|解方程|计算|化简|分解", re.I
)


def invite(turn: Turn) -> Outcome:
    offered = _unsolved(turn)
    problems = [" ".join(lock.problem.split())[:160] for lock in offered]
    question = phrase("lesson.which_problem", turn.language)
    text = phrase("lesson.set_problems", turn.language, problems=problems) if offered else question
    buttons = [Button(str(place), f"/socratic #{place}") for place in range(1, len(offered) + 1)]
    return Outcome(text, buttons=tuple(buttons), waiting_for=question)


def reopen(turn: Turn, lesson: Lesson) -> Outcome:
    question = lesson.asked[-1]
    text = phrase("lesson.reopened", turn.language, lines=_lines(lesson.problem), question=question)
    return Outcome(text, waiting_for=question)


def poses_problem(turn: Turn, lesson: Lesson | None) -> str | None:
    """The problem, if this message sets a new one or corrects the last. Blocks."""
    text = turn.text.strip()
    pick = _PICK.fullmatch(text)
    if pick and (lesson is None or "#" in text):
        offered = _unsolved(turn)
        return offered[int(pick[1]) - 1].problem if 0 < int(pick[1]) <= len(offered) else None
    new = read_problem(text)
    if lesson is None:
        only_wishes = (wants_help(text) or wants_solution(text)) and len(new.words) < 3
        return text if new.is_numerical or (new.words and not only_wishes) else None
    old = read_problem(lesson.problem)
    if lesson.may_be_misread and (corrected := _corrected(text, old)):
        return corrected
    if (
        not old.asks
        and not lesson.attempts
        and not calculations_in(text)
        and new.words
        and (new.asks or new.givens)
        and not wants_help(text)
    ):
        # The problem is arriving in pieces.
        return f"{lesson.problem} {text}"
    if is_copy(text, old):
        return None
    if any(is_copy(text, read_problem(lock.problem)) for lock in turn.locks):
        return text
    return text if _is_another(new, old, turn) else None


def begin(text: str, turn: Turn, before: Lesson | None) -> tuple[Lesson, str, list[str]]:
    """A new lesson, the attempt that came with its problem, and its opening remarks. Blocks."""
    problem, attempt = _parted(text)
    lesson = Lesson(problem=problem, may_be_misread=turn.read_from == "photo")
    remarks = []
    if lesson.may_be_misread or (before and before.may_be_misread):
        lesson.hear(text)
        key = "lesson.read_from_photo" if lesson.may_be_misread else "lesson.corrected"
        remarks.append(phrase(key, turn.language, lines=_lines(text)))
    for lock in sorted(turn.locks, key=lambda lock: (not lock.hers, not lock.locked)):
        if is_copy(text, read_problem(lock.problem)):
            lesson.lock_id, lesson.keyed = lock.id, True
            if lock.hers or len(lock.problem) <= len(text):
                lesson.problem, attempt = lock.problem, _beyond(text, read_problem(lock.problem))
            if text != turn.text.strip() and not remarks:
                remarks.append(phrase("lesson.picked", turn.language, lines=_lines(lock.problem)))
            break
    else:
        lesson.lock_id = next(
            (lock.id for lock in turn.locks if _may_be(problem, lock, turn)), None
        )
    lesson.plan = plan_by_algebra(lesson)
    return lesson, attempt, remarks


def says_misread(text: str) -> bool:
    return bool(_MISREAD.match(text))


def _unsolved(turn: Turn) -> list[Lock]:
    return [lock for lock in turn.locks if lock.hers and lock.locked and not lock.found][:_OFFERED]


def _may_be(text: str, lock: Lock, turn: Turn) -> bool:
    """A rewording shares the lock's limits, though not its key: it may ask something else."""
    problem = read_problem(lock.problem)
    return lock.locked and (
        has_givens(text, problem) or restates(text, problem, turn.toolkit.embedder)
    )


def _is_another(new: Problem, old: Problem, turn: Turn) -> bool:
    if not new.asks or (turn.read_from and calculations_in(new.text)):
        return False
    if new.is_numerical and _COMMANDS_TASK.search(new.text) and len(new.sentences) == 1:
        return not _ADDRESSES_TUTOR.search(new.text) and not new.givens <= old.givens
    own_words = len(new.words - old.words) > len(new.words) / 2
    if not new.is_numerical:
        return (
            turn.requested == "socratic"
            and own_words
            and len(new.words) > 1
            and not new.givens
            and not _ADDRESSES_TUTOR.search(new.question.removeprefix("Why").removeprefix("why"))
            and new.text.endswith(("?", "？"))
            and not wants_solution(new.text)
        )
    if not new.words:
        return bool(re.match(r"what|[^=]*= ?[?？]", new.text, re.I)) and not new.givens & old.usable
    posed = read_problem(_parted(new.text)[0])
    asks_last = bool(re.search(r"[?？]|多少|几|\b(?:how m|find|calculate)", posed.question, re.I))
    other_numbers = not posed.givens <= old.usable
    return (
        asks_last
        and len(posed.words) > 2
        and posed.is_numerical
        and not calculations_in(posed.text)
        and not _ADDRESSES_TUTOR.search(posed.question)
        and (own_words or other_numbers)
    )


def _parted(text: str) -> tuple[str, str]:
    """A problem, and her attempt if one follows its question."""
    sentences = read(text)
    for at, sentence in enumerate(sentences[:-1], start=1):
        problem, rest = (
            " ".join(s.written for s in part) for part in (sentences[:at], sentences[at:])
        )
        if at > 20:
            break
        posed = read_problem(problem)
        if (
            (sentence.is_question or (posed.unknowns and posed.asks))
            and posed.is_numerical
            and _is_attempt(rest, posed)
        ):
            return problem, "\n".join(s.written for s in sentences[at:])
    return text, ""


def _is_attempt(text: str, problem: Problem) -> bool:
    claims = re.search(
        r"\bI (?:got|think|did|get|tried)|\bmy (?:answer|working)|\bis it\b|我(?:算|觉得|的答案)",
        text,
        re.I,
    )
    solved = (
        len(problem.unknowns) == 1
        and "=" in problem.text
        and "=" in text
        and not read_problem(text).words
    )
    return bool(numbers_in(text)) and bool(claims or calculations_in(text) or solved)


def _beyond(text: str, problem: Problem) -> str:
    """The sentences of her message that are not the problem's."""
    own = [s.written for s in read(text) if s.written not in problem.text]
    rest = "\n".join(
        s
        for s in own
        if len(words_in(s) & problem.words) < 2
        or calculations_in(s)
        or not numbers_in(s) <= problem.usable
    )
    return rest if not numbers_in(rest) <= problem.usable or calculations_in(rest) else ""


def _corrected(text: str, old: Problem) -> str | None:
    for pattern, wrong, right in _MISREADINGS:
        if (found := pattern.search(text)) and len(text) < 80:
            figure = rf"(?<![\d.]){re.escape(found[wrong])}(?!\.?\d)"
            corrected, count = re.subn(figure, found[right], old.text, count=1)
            return corrected if count else None
    retyped = _CORRECTION.sub("", text, count=1)
    new = read_problem(retyped)
    alike = len(new.words & old.words) > len(old.words) / 2 and new.asks
    equation = old.unknowns and new.unknowns and (retyped != text or _COMMANDS_TASK.search(text))
    return retyped if (alike and not calculations_in(text)) or equation else None


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
