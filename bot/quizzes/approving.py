"""Approving a draft, by `/quiz approve` or by a bare `/approve` that follows it."""

import re

from sqlalchemy import Connection

from bot.messages import Outgoing
from bot.quizzes import catalogue, showing
from bot.school.command import Request

_ALL_OF_IT = ("", "all", "全部")
_NAMES_A_QUIZ = re.compile(r"(?:(?:the )?quiz\b|测验|(?=#\d))\s*#?(\d{1,9}\b)?", re.IGNORECASE)


def meant_by(tx: Connection, request: Request, marked_at: float | None) -> bool:
    """Whether `/approve` is for a quiz. `marked_at` is when she last worked on unapproved marks."""
    argument = request.argument.casefold()
    if _NAMES_A_QUIZ.match(argument):
        return True
    classes = [each.name.casefold() for each in request.person.teaches]
    drafts = catalogue.drafts_of(tx, request.person.id)
    is_latest = drafts and (drafts[0].drafted_at or 0) > (marked_at or 0)
    is_bare = argument in ("", *classes) or (argument in _ALL_OF_IT and not marked_at)
    return bool(is_latest and is_bare)


def approve(tx: Connection, request: Request) -> list[Outgoing]:
    named = _NAMES_A_QUIZ.match(request.argument)
    number = int(named[1]) if named and named[1] else None
    return approve_draft(
        tx, request, number, request.argument[named.end() if named else 0 :].strip()
    )


def approve_draft(
    tx: Connection, request: Request, number: int | None, name: str
) -> list[Outgoing]:
    drafts = catalogue.drafts_of(tx, request.person.id)
    draft = next((each for each in drafts if number in (None, each.id)), None)
    teaches = {each.id: each for each in request.person.teaches}
    if draft is None:
        done = catalogue.find(tx, teaches, number) if number else None
        raise request.refusal("drafts.approved_already" if done else "drafts.no_draft", quiz=done)
    is_named = any(each.name.casefold() == name.casefold() for each in teaches.values())
    if not is_named and name.casefold() not in _ALL_OF_IT:
        # "/quiz approve 1 2 3" must not pass the questions that she left out.
        raise request.refusal("drafts.how_to_review", quiz=draft)
    own = None if is_named else teaches.get(draft.class_id or 0)
    school_class = own or request.taught_class(name)[0]
    catalogue.approve(tx, draft, school_class.id)
    quiz = catalogue.find(tx, teaches, draft.id)
    assert quiz is not None
    told = request.phrase("drafts.approved", quiz=quiz, school_class=school_class.name)
    how = request.phrase("drafts.how_to_use", quiz=quiz)
    return [request.reply(f"{told}\n\n{how}", showing.next_steps(quiz, request))]
