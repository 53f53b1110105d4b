"""`/status`: who is done, stuck or silent."""

import time

from sqlalchemy import Connection

from agents.outcome import Button
from bot.messages import Outgoing
from bot.school.assignments.notices import heading
from bot.school.assignments.progress import STATES, standings
from bot.school.assignments.records import NUMBER, Assignment, assignments_of, numbered
from bot.school.command import Answer, Request
from bot.school.people import SchoolClass
from bot.settings import Settings
from prompts import Language, phrase

RECENT_SECONDS = 7 * 24 * 3600
_MOST_REPORTS = 5


async def status(request: Request) -> Answer:
    return Answer.of(await request.services.database.read(_status, request))


def hers(tx: Connection, request: Request, number: str) -> Assignment:
    """The assignment with this number, if the sender teaches its class."""
    if assignment := numbered(tx, request.person.teaches, int(number)):
        return assignment
    raise request.refusal("assignments.no_such")


def names_a_class(request: Request) -> bool:
    """A class may be called "7", which then is not the seventh assignment."""
    return any(each.name == request.argument for each in request.person.teaches)


def class_named(request: Request) -> SchoolClass:
    """For a command that takes nothing else, so that a mistyped name is not passed over."""
    school_class, rest = request.taught_class(request.argument)
    if rest:
        raise request.refusal("classes.which", names=[each.name for each in request.person.teaches])
    return school_class


def report(
    tx: Connection, assignment: Assignment, language: Language, settings: Settings
) -> tuple[str, tuple[Button, ...]]:
    everyone = standings(tx, assignment)
    by_state = {state: [each for each in everyone if each.state == state] for state in STATES}
    text = phrase(
        "assignments.report",
        language,
        heading=heading(assignment, language, settings),
        assignment=assignment,
        pupils=len(everyone),
        **by_state,
    )
    number, all_done = f"#{assignment.id}", len(by_state["done"]) == len(everyone)
    offers = {
        "remind": (
            assignment.is_open and not (assignment.reminded or all_done),
            f"/assign remind {number}",
        ),
        "mark": (assignment.kind == "essay" and bool(by_state["done"]), f"/mark {number}"),
        "gradebook": (bool(everyone), f"/gradebook @{assignment.school_class.id}"),
    }
    return text, tuple(
        Button(phrase(f"assignments.{name}_button", language), command)
        for name, (applies, command) in offers.items()
        if applies
    )


def _status(tx: Connection, request: Request) -> list[Outgoing]:
    if (number := NUMBER.fullmatch(request.argument)) and not names_a_class(request):
        chosen = [hers(tx, request, number[1])]
    else:
        classes = request.person.teaches
        if request.argument or not classes:
            classes = [class_named(request)]
        chosen = assignments_of(tx, [each.id for each in classes], time.time() - RECENT_SECONDS)
    if not chosen:
        return request.say("assignments.nothing_set")
    settings, earlier = request.services.settings, chosen[:-_MOST_REPORTS]
    reports = [report(tx, each, request.language, settings) for each in chosen[-_MOST_REPORTS:]]
    more = request.say("assignments.earlier", earlier=earlier) if earlier else []
    return [*(request.reply(*each) for each in reports), *more]
