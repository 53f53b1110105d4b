"""One turn of a quiz: what her message is, and what it leads to."""

import re

from agents.outcome import Outcome
from agents.quizzes.choosing import chosen, spells_out
from agents.quizzes.question import LETTERS
from agents.quizzes.sitting import Sitting, open_question
from agents.quizzes.wishes import COMMAND, wish_in
from agents.requests import asks_for_quiz
from agents.skills.quiz.invigilator import Invigilator
from agents.skills.quiz.starting import start, start_review
from agents.tools.terms import terms
from agents.turn import Turn
from prompts import phrase

_TAP = re.compile(rf"@([0-9a-f]+) ([{LETTERS}])")


async def take_quiz(turn: Turn) -> Outcome:
    if turn.reviewing:
        return await start_review(turn)
    is_command = turn.text.startswith(COMMAND)
    text = turn.text.removeprefix(COMMAND).strip()
    sitting = turn.conversation.recall(Sitting)
    if sitting and _has_asked_about(sitting, turn):
        sitting.hinted = True
        turn.conversation.remember(sitting)
    if tap := _TAP.fullmatch(text):
        return await _tapped(tap[1], LETTERS.index(tap[2]), sitting, turn)

    question = open_question(turn.conversation)
    is_option = question and not is_command and spells_out(text, question.options)
    wish = None if is_option else wish_in(text)
    if sitting and wish in ("stop", "repeat"):
        return await Invigilator(sitting, turn).grant(wish)
    if sitting and question:
        invigilator = Invigilator(sitting, turn)
        # After the command, an option's words are the topic of a new quiz.
        may_answer = len(text) == 1 or not (is_command or wish == "skip")
        if may_answer and (choice := chosen(text, question.options)) is not None:
            return await invigilator.mark(choice)
        is_new = asks_for_quiz(text) or turn.read_from
        if wish and not is_new:
            return await invigilator.grant(wish)
        if not is_command and not is_new:
            return await invigilator.puzzle_over(text)
    elif wish == "stop" or (len(text) == 1 and text.upper() in LETTERS):
        return Outcome(phrase("quiz.none_open", turn.language), aside=True)
    return await start(text, turn)


async def _tapped(token: str, choice: int, sitting: Sitting | None, turn: Turn) -> Outcome:
    """A button answers the question that it was sent with, once, and never any other."""
    if sitting and sitting.shown and token == sitting.token and choice < len(sitting.shown.options):
        return await Invigilator(sitting, turn).mark(choice)
    return Outcome(phrase("quiz.closed", turn.language), aside=True)


def _has_asked_about(sitting: Sitting, turn: Turn) -> bool:
    """Whether another skill has spoken of the open question's matter since the quiz last did."""
    if sitting.shown is None:
        return False
    matter = set(terms(" ".join([sitting.shown.stem, *sitting.shown.options])))
    for past in reversed(turn.conversation.history):
        if past.skill == "quiz":
            break
        if matter.intersection(terms(past.pupil)):
            return True
    return False
