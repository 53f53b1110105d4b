"""The lesson so far, from what the pupil has been shown. No model writes it, so it adds nothing."""

from agents.conversation import Exchange
from agents.lessons.state import Lesson
from agents.skills.qa.citing import cites, own_words
from agents.skills.summary.wish import Length
from agents.text import split_sentences
from agents.turn import Turn
from prompts import Language, phrase

LONGEST_QUOTATION = 240


def recap(turn: Turn, length: Length | None) -> list[str]:
    """The latest points that fit, in reply markup. A confidence or an essay is never among them."""
    history = turn.conversation.history
    points = [_asked(past, turn.language) for past in history if past.skill == "qa"]
    points = list(dict.fromkeys(filter(None, points))) + _exercise(turn)
    while length and len(points) > 1 and not length.allows(points):
        del points[0]
    return points


def _asked(past: Exchange, language: Language) -> str:
    """An answer without a source is left out, since it would lose the label that says so."""
    if not cites(past.tutor):
        return ""
    answer = "".join(split_sentences(own_words(past.tutor))[:1])
    return phrase("summary.asked", language, question=_short(past.pupil), answer=_short(answer))


def _exercise(turn: Turn) -> list[str]:
    """Her own attempts are not repeated: a guess that was held back would get its verdict here."""
    lesson = turn.conversation.recall(Lesson)
    if lesson is None:
        return []
    problem = _short(lesson.problem)
    return [phrase("summary.exercise", turn.language, problem=problem, stage=lesson.stage)]


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_QUOTATION else f"{text[:LONGEST_QUOTATION]}…"
