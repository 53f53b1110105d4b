"""`/homework` and `/handin`: a pupil sees what is due, starts on it, and hands an essay in."""

import asyncio
import re
import time
from dataclasses import replace

from sqlalchemy import Connection

from agents.maths.algebra import solve
from agents.maths.keys import read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.outcome import Button
from bot.messages import Incoming, Outgoing, Reply
from bot.school import lessons
from bot.school.assignments import Assignment, SetProblem, assignments_of, locks_for, standings
from bot.school.assignments.essays import hand_in, hand_in_button
from bot.school.assignments.notices import heading
from bot.school.assignments.records import NUMBER, numbered, problems_in
from bot.school.assignments.status import RECENT_SECONDS
from bot.school.command import Answer, Command, Request, Role, in_transaction
from bot.school.people import Person

_MOST_BUTTONS = 8
# Whole messages only: "what is my homework about?" and "help with my homework" are for the tutor.
_ASKS_WHAT_IS_DUE = re.compile(
    r"(?:what(?:['’]?s| is) (?:my |the |our )?homework|what(?:['’]?s| is) due|any homework"
    r"|(?:what|which) homework (?:do|have) (?:i|we) (?:have|got)"
    r"|(?:do (?:i|we) have|is there) (?:any )?homework"
    r"|when(?:['’]?s| is) (?:my |the |our )?(?:homework|essay|quiz) due"
    r"|(?:show (?:me )?)?(?:my )?homework)"
    r"(?: (?:for )?(?:today|tonight|tomorrow|this week))?"
    r"|(?:今天|明天|这周)?(?:我们?)?(?:今天|明天|这周)?的?"
    r"(?:还?有(?:什么|哪些|没有)?作业吗?|作业(?:是什么|有哪些|什么时候(?:交|截止))?)",
    re.IGNORECASE,
)
_ASKS_WHO_IS_DONE = re.compile(
    r"who(?:['’]s| is| has| hasn['’]t| has not)(?: not)? (?:done|stuck|finished|handed in)"
    r"(?: (?:the|their) (?:homework|work|quiz|essay))?(?: yet)?"
    r"|(?:还有)?谁还?没有?(?:交|做|完成)(?:作业)?|作业完成情况",
    re.IGNORECASE,
)


def in_plain_words(message: Incoming, person: Person) -> str | None:
    """The command that a message amounts to, where a model could only make an answer up."""
    text = message.text.strip().rstrip("?？.。!！")
    if not message.private or message.may_use is not None or message.attachments:
        return None
    if person.teaches and _ASKS_WHO_IS_DONE.fullmatch(text):
        return "status"
    return "homework" if person.attends and _ASKS_WHAT_IS_DUE.fullmatch(text) else None


async def _homework(request: Request) -> Answer:
    database, number = request.services.database, NUMBER.fullmatch(request.argument)
    if not request.person.attends:
        raise request.refusal("homework.no_class", teaches=request.person.is_teacher)
    if number is None:
        return _in_private(request, await database.read(_list, request))
    assignment = await database.read(numbered, request.person.attends, int(number[1]))
    if assignment is None:
        raise request.refusal("homework.no_such")
    if number[2] and request.message.private:
        for problem in await database.read(problems_in, assignment):
            if problem.place == int(number[2]):
                return await _start(request, problem)
    return _in_private(request, await asyncio.to_thread(_details, request, assignment))


def _in_private(request: Request, reply: Reply) -> Answer:
    """Her progress is her own, so a button in the class's channel is answered in her own chat."""
    chat = request.message.address if request.message.private else request.person.address
    return Answer.of([Outgoing(chat, reply)])


async def _start(request: Request, problem: SetProblem) -> Answer:
    lesson = await lessons.teach(replace(request, argument=problem.problem), "socratic")
    posed = request.say("homework.posed", problem=problem)
    return replace(lesson, commit=lambda tx: [*posed, *lesson.commit(tx)])


def _list(tx: Connection, request: Request) -> Reply:
    pupil, settings = request.person, request.services.settings
    recent = assignments_of(tx, [each.id for each in pupil.attends], time.time() - RECENT_SECONDS)
    recent.sort(key=lambda each: (not each.is_open, each.due_at))
    lines = [
        request.phrase(
            "homework.line",
            heading=heading(each, request.language, settings),
            assignment=each,
            standing=standings(tx, each, [pupil])[0],
        )
        for each in recent
    ]
    buttons = (Button(each.title, f"/homework #{each.id}") for each in recent[:_MOST_BUTTONS])
    text = request.phrase("homework.list", lines=lines)
    return Reply(text=text, buttons=tuple(buttons))


def _details(request: Request, assignment: Assignment) -> Reply:
    """Blocks, since algebra may be asked for the working."""
    with request.services.database.reading() as tx:
        (standing,) = standings(tx, assignment, [request.person])
        problems = problems_in(tx, assignment)
        # An old problem may have been set again, in this class or another of hers.
        locked = {lock.problem for lock in locks_for(tx, request.person) if lock.locked}
    worked = {
        each.place: _working(each)
        for each in problems
        if not each.is_locked and each.problem not in locked
    }
    to_do = [each for each in problems if each.place not in {*standing.solved, *worked}]
    line = request.phrase(
        "homework.line",
        heading=heading(assignment, request.language, request.services.settings),
        assignment=assignment,
        standing=standing,
    )
    text = request.phrase(
        "homework.details",
        line=line,
        assignment=assignment,
        standing=standing,
        problems=problems,
        worked=worked,
        to_do=to_do,
    )
    buttons = [
        Button(
            request.phrase("homework.problem_button", place=each.place), f"/homework {each.label}"
        )
        for each in to_do[:_MOST_BUTTONS]
    ]
    if assignment.kind == "essay" and standing.state != "done":
        buttons.append(hand_in_button(request, assignment))
    if assignment.kind == "quiz" and standing.state != "done":
        buttons.append(
            Button(request.phrase("homework.start_button"), f"/quiz #{assignment.quiz_id}")
        )
    return Reply(text=text, buttons=tuple(buttons))


def _working(set_problem: SetProblem) -> str:
    """The teacher's, or else algebra's if that reaches her key."""
    if set_problem.working and set_problem.working_for == set_problem.answer:
        return set_problem.working
    problem = read_problem(set_problem.problem)
    solution = solve(problem)
    if solution and mark(solution.answer, read_key(set_problem.answer, problem)) is Mark.RIGHT:
        return "\n".join(solution.steps).replace("*", "×")
    return ""


COMMANDS = (
    Command(
        name="homework",
        chinese="作业",
        help="homework.help",
        role=Role.PUPIL,
        handler=_homework,
    ),
    Command(
        name="handin",
        chinese="交作业",
        help="homework.hand_in_help",
        role=Role.PUPIL,
        handler=in_transaction(hand_in),
        private=True,
    ),
)
