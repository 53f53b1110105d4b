"""`/assign` and the teacher's other commands for set work."""

import asyncio
import re
import time
from functools import partial

from sqlalchemy import Connection

from agents.outcome import Blank, Button
from bot.messages import Outgoing
from bot.quizzes import catalogue
from bot.school.assignments import managing, notices, setting
from bot.school.assignments.due import BadSheet, read_due
from bot.school.assignments.gradebook import gradebook
from bot.school.assignments.records import NUMBER, Assignment, assignments_of, problems_in
from bot.school.assignments.sheet import has_answer, opens_with_heading
from bot.school.assignments.status import hers, status
from bot.school.command import Answer, Command, Request, Role, after, in_transaction
from bot.school.people import SchoolClass

_CHANGE = re.compile(
    r"(?:(?P<move>move|改期)|(?P<remind>remind|提醒)|(?P<cancel>cancel|撤销)|(?P<show>show|查看))"
    rf"\s*(?P<number>{NUMBER.pattern})\s*+(?:to |due |到|截止)?(?P<rest>[^\n]*)",
    re.IGNORECASE,
)
_ASKS_FOR_THE_LIST = {
    "",
    "list",
    "help",
    "show",
    "move",
    "remind",
    "cancel",
    "列表",
    "查看",
    "改期",
    "提醒",
    "撤销",
}
_KINDS = {
    ("quiz", "测验"): setting.set_quiz,
    ("essay", "作文"): setting.set_essay,
}


async def _assign(request: Request) -> Answer:
    try:
        return await _do_as_asked(request)
    except BadSheet as bad:
        reason = request.phrase(f"assignments.{bad.name}", **bad.values)
        usage = request.phrase("assignments.usage")
        raise request.refusal("assignments.not_set", reason=reason, usage=usage) from None


async def _do_as_asked(request: Request) -> Answer:
    text = request.words
    if text.lower() in _ASKS_FOR_THE_LIST:
        return Answer.of(await request.services.database.read(_overview, request))
    # "Move 3 matches to make a square" and "Essay marks are out of 20" open problems.
    if has_answer(text):
        school_class, below = request.taught_class(text)
        # Below the command, "7B has 30 pupils" is the problem, though it also names the class.
        opens_it = f"\n{text}" in request.message.text and below[:1] != "\n"
        sheet = text if opens_it and not opens_with_heading(below) else below
        return await setting.set_problem_sheet(request, school_class, sheet)
    if NUMBER.fullmatch(text):
        text = f"show {text}"
    if change := _CHANGE.fullmatch(text):
        return await _change(request, change)
    for words, set_work in _KINDS.items():
        if (rest := _after_any(words, text)) is not None:
            owner = set_work is setting.set_quiz and await _class_of_quiz(request, rest)
            school_class, rest = (owner, rest) if owner else request.taught_class(rest)
            return await set_work(request, school_class, rest)
    school_class, text = request.taught_class(text)
    for words, set_work in _KINDS.items():
        if (rest := _after_any(words, text)) is not None:
            return await set_work(request, school_class, rest)
    return await setting.set_problem_sheet(request, school_class, text)


async def _class_of_quiz(request: Request, text: str) -> SchoolClass | None:
    """A quiz belongs to one class, so with its number she need not name that."""
    classes = {each.id: each for each in request.person.teaches}
    if not (number := NUMBER.match(text)) or _after_any(
        tuple(each.name for each in classes.values()), text
    ):
        return None
    quiz = await request.services.database.read(catalogue.find, list(classes), int(number[1]))
    return classes[quiz.class_id] if quiz and quiz.class_id else None


def _after_any(words: tuple[str, ...], text: str) -> str | None:
    return next((rest for word in words if (rest := after(word, text)) is not None), None)


async def _change(request: Request, change: re.Match[str]) -> Answer:
    """It is looked up again in the commit, since a co-teacher may have changed it meanwhile."""
    number, _, place = change["number"].lstrip("#＃").partition(".")
    if place:
        raise request.refusal("assignments.whole_only", number=number)
    find, rest = partial(hers, request=request, number=number), change["rest"].strip()
    if change["remind"]:
        return Answer(lambda tx: managing.remind(tx, request, find(tx)))
    if change["cancel"]:
        confirmed = rest.lower() in managing.CONFIRMATIONS
        return Answer(lambda tx: managing.cancel(tx, request, find(tx), confirmed=confirmed))
    if change["show"]:
        return Answer(lambda tx: [request.reply(_with_keys(tx, request, find(tx)))])
    school_class = (await request.services.database.read(find)).school_class
    try:
        due = await asyncio.to_thread(read_due, rest, setting.time_in(school_class, request))
    except BadSheet:
        raise request.refusal("assignments.not_moved", number=number) from None
    return Answer(lambda tx: managing.move(tx, request, find(tx), due))


def _with_keys(tx: Connection, request: Request, assignment: Assignment) -> str:
    return request.phrase(
        "assignments.with_keys",
        heading=notices.heading(assignment, request.language, request.services.settings),
        topic=notices.shortened(assignment.topic),
        problems=[(each, notices.shortened(each.problem)) for each in problems_in(tx, assignment)],
    )


def _overview(tx: Connection, request: Request) -> list[Outgoing]:
    teaches = request.person.teaches
    if not teaches:
        raise request.refusal("classes.none_yet")
    still_open = assignments_of(tx, [each.id for each in teaches], time.time())
    shown = [_with_keys(tx, request, each) for each in still_open]
    usage = [request.phrase(f"assignments.{name}") for name in ("usage", "more_usage")]
    return [request.reply("\n\n".join([*shown, *usage]), _forms(request))]


def _forms(request: Request) -> list[Button]:
    """Only Slack has dialogs. Elsewhere such a button would just bring this message again."""
    if request.message.address.channel != "slack":
        return []

    def say(name: str) -> str:
        return request.phrase(f"assignments.{name}")

    heading = (
        Blank(say("class_blank"), choices=tuple(each.name for each in request.person.teaches)),
        Blank(say("due_blank"), " due ", optional=True),
        Blank(say("title_blank"), "\nTitle: ", optional=True),
    )
    problems, topic = (
        Blank(say(name), "\n", long=True) for name in ("problems_blank", "topic_blank")
    )
    return [
        Button(say("problems_button"), "/assign", (*heading, problems)),
        Button(say("essay_button"), "/assign essay", (*heading, topic)),
    ]


COMMANDS = (
    Command(
        name="assign",
        chinese="布置",
        help="assignments.help",
        role=Role.TEACHER,
        handler=_assign,
        private=True,
    ),
    Command(
        name="status",
        chinese="完成情况",
        help="assignments.status_help",
        role=Role.TEACHER,
        handler=status,
        private=True,
    ),
    Command(
        name="unlock",
        chinese="解锁",
        help="assignments.unlock_help",
        role=Role.TEACHER,
        handler=in_transaction(managing.unlock),
    ),
    Command(
        name="gradebook",
        chinese="成绩册",
        help="gradebook.help",
        role=Role.TEACHER,
        handler=gradebook,
        private=True,
    ),
)
