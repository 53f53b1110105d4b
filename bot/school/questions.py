"""`/teacher` passes a pupil's question on, and `/reply` carries the answer back."""

from sqlalchemy import Connection

from bot.messages import Outgoing
from bot.school import people
from bot.school.classes import find_pupil
from bot.school.command import Command, Request, Role, in_transaction, tell


def _pass_on(tx: Connection, request: Request) -> list[Outgoing]:
    pupil = request.person
    teachers = people.teachers_of(tx, [each.id for each in pupil.attends])
    if not teachers:
        raise request.refusal("questions.no_teacher")
    if not request.words:
        raise request.refusal("questions.what_question")
    return [
        *request.say("questions.passed_on", names=[teacher.name for teacher in teachers]),
        *(tell(each, "questions.asked", pupil=pupil, question=request.words) for each in teachers),
    ]


def _reply(tx: Connection, request: Request) -> list[Outgoing]:
    teacher = request.person
    roster = people.pupils_of(tx, [each.id for each in teacher.teaches])
    pupil, text = find_pupil(request, roster, request.argument)
    if not text:
        raise request.refusal("questions.what_reply", pupil=pupil)
    return [
        *request.say("questions.replied", name=pupil.name),
        tell(pupil, "questions.from_teacher", name=teacher.name, text=text),
    ]


COMMANDS = (
    Command(
        name="teacher",
        chinese="问老师",
        help="questions.teacher",
        role=Role.PUPIL,
        handler=in_transaction(_pass_on),
    ),
    Command(
        name="reply",
        chinese="回复",
        help="questions.reply",
        role=Role.TEACHER,
        handler=in_transaction(_reply),
        private=True,
    ),
)
