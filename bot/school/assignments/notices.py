"""What a class is told of its work, and who cannot be told until she writes."""

from collections.abc import Sequence

from sqlalchemy import Connection

from agents.outcome import Button
from bot.messages import Outgoing, Reply
from bot.school import people
from bot.school.assignments.records import Assignment, SetProblem
from bot.school.command import Request
from bot.school.people import Person
from bot.settings import Settings
from bot.store import wechat
from prompts import Language, phrase

_SHOWN_CHARACTERS = 120


def shortened(text: str, characters: int = _SHOWN_CHARACTERS) -> str:
    line = " ".join(text.split())
    if len(line) <= characters:
        return line
    whole_words = line[: characters + 1].rpartition(" ")[0]
    # Chinese has few spaces, or none.
    kept = whole_words if len(whole_words) > characters // 2 else line[:characters]
    return f"{kept.rstrip('.,。，')}…"


def heading(assignment: Assignment, language: Language, settings: Settings) -> str:
    """Its number, title, class and due time, in markup."""
    due = assignment.due(settings)
    when = phrase("homework.when", language, moment=due) if due else ""
    return phrase("homework.heading", language, assignment=assignment, when=when)


def notice(
    key: str,
    assignment: Assignment,
    language: Language,
    settings: Settings,
    problems: Sequence[SetProblem] = (),
) -> Reply:
    text = phrase(
        f"homework.{key}",
        language,
        assignment=assignment,
        heading=heading(assignment, language, settings),
        problems=[shortened(each.problem) for each in problems],
    )
    button = Button(phrase("homework.open_button", language), f"/homework #{assignment.id}")
    return Reply(text=text, buttons=(button,))


def tell_pupils(
    key: str,
    assignment: Assignment,
    pupils: Sequence[Person],
    settings: Settings,
    problems: Sequence[SetProblem] = (),
) -> list[Outgoing]:
    """Each in her own chat and language. The API has no way to speak first."""
    return [
        Outgoing(
            pupil.address,
            notice(key, assignment, pupil.language or "en", settings, problems),
            transcript_of=pupil.id,
        )
        for pupil in pupils
        if pupil.address.channel != "api"
    ]


def with_reach(tx: Connection, request: Request, messages: Sequence[Outgoing]) -> list[Outgoing]:
    """A teacher's messages, then word of any pupil among them who cannot get hers now."""
    pupils = people.with_ids(tx, {each.transcript_of for each in messages if each.transcript_of})
    note = reach(tx, pupils, request.language, request.services.settings, counted=False).strip()
    return [*messages, request.reply(note)] if note else [*messages]


def reach(
    tx: Connection,
    pupils: Sequence[Person],
    language: Language,
    settings: Settings,
    *,
    counted: bool = True,
) -> str:
    """For the teacher: how many were told, and for whom the message must wait. In markup."""
    may_push = settings.wechat_app_secret and (
        wechat.may_push(tx, settings.wechat_app_id or "") is not False
    )
    waiting = [
        pupil.name
        for pupil in pupils
        if pupil.address.channel == "wechat"
        and not (may_push and wechat.pushes_left(tx, pupil.address.chat_key) > 0)
    ]
    on_api = [pupil.name for pupil in pupils if pupil.address.channel == "api"]
    return phrase(
        "assignments.reach",
        language,
        counted=counted,
        told=len(pupils) - len(waiting) - len(on_api),
        waiting=waiting,
        on_api=on_api,
        may_push=bool(may_push),
    )
