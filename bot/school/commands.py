"""Every chat command, and which one a message asks for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.digest import commands as digest
from bot.documents import is_image
from bot.feedback import correcting, queue, rating
from bot.library import commands as library
from bot.marking import commands as marking
from bot.marking import uploads
from bot.messages import Incoming, Outgoing
from bot.notebook import commands as notebook
from bot.quizzes import commands as quizzes
from bot.school import (
    assignments,
    classes,
    enrolment,
    homework,
    lessons,
    preferences,
    privacy,
    rooms,
    safeguarding,
    summaries,
    switches,
)
from bot.school.command import Answer, Command, Request, Role
from bot.school.people import Person
from prompts import Language, detect_language
from prompts.language import HAN

_COMMAND = re.compile(r"\s*[/／]([A-Za-z_]{2,})(?:@\w+)?(?![A-Za-z0-9/])")
_MATERIAL = re.compile(
    r"\b(?:library|materials?|(?:text)?book|notes|glossary|slides|handout)\b"
    r"|资料|教材|课本|讲义|课件|术语",
    re.IGNORECASE,
)
# Pupils can read the library, so a question about a file, an essay or a key stays out of it.
_NOT_FOR_PUPILS = re.compile(
    r"\b(?:essay|report|answer|key|solution|exam|test|mark|grade|private|not)s?\b|n['’]t"
    r"|[?？不别]|作文|答案|试卷|成绩|批改",
    re.IGNORECASE,
)


class Asked(NamedTuple):
    """A message taken apart. Plain words have no `name`; an unknown name has no `command`."""

    name: str | None
    command: Command | None
    argument: str


async def _help(request: Request) -> Answer:
    if not request.is_enrolled:
        return Answer.of(request.say("enrolment.how_to_join"))
    offered = [c for c in COMMANDS if _has_role(request, c.role) and _is_offered(request, c)]

    def lines(*roles: Role) -> list[str]:
        return [
            request.phrase(
                "general.help_line", name=c.name, chinese=c.chinese, help=request.phrase(c.help)
            )
            for role in roles
            for c in offered
            if c.role is role
        ]

    listed = lines(Role.PUPIL, Role.ANYONE)
    if for_staff := lines(Role.TEACHER, Role.STAFF):
        is_new = request.person.is_teacher and not request.person.teaches
        heading = request.phrase("general.help_for_staff", is_new=is_new)
        listed = [heading, *for_staff, "", request.phrase("general.help_for_all"), *listed]
    text = "\n".join([request.phrase("general.help_intro"), "", *listed])
    return Answer.of([request.reply(text)])


COMMANDS: Sequence[Command] = (
    *lessons.COMMANDS,
    *quizzes.COMMANDS,
    *notebook.COMMANDS,
    *summaries.COMMANDS,
    *homework.COMMANDS,
    *preferences.COMMANDS,
    *enrolment.COMMANDS,
    *privacy.COMMANDS,
    Command(
        name="help",
        chinese="帮助",
        help="general.help",
        role=Role.ANYONE,
        handler=_help,
        overtakes=True,
    ),
    *classes.COMMANDS,
    *switches.COMMANDS,
    *rooms.COMMANDS,
    *library.COMMANDS,
    *assignments.COMMANDS,
    *marking.COMMANDS,
    *digest.COMMANDS,
    *queue.COMMANDS,
    *correcting.COMMANDS,
    *rating.COMMANDS,
    *safeguarding.COMMANDS,
)
BY_NAME = {command.name: command for command in COMMANDS}
_LONGEST_ALIAS_FIRST = sorted(COMMANDS, key=lambda command: -len(command.chinese))


def parse(text: str) -> Asked:
    if match := _COMMAND.match(text):
        name = match[1].lower()
        return Asked(name, BY_NAME.get(name), text[match.end() :].lstrip(" :：").strip())
    text = text.strip()
    if text.startswith(("/", "／")):
        # Chinese is written without spaces, so an alias may run straight into its argument.
        for command in _LONGEST_ALIAS_FIRST:
            if text.startswith(command.chinese, 1):
                argument = text[1 + len(command.chinese) :].lstrip(" :：").strip()
                return Asked(command.chinese, command, argument)
    return Asked(None, None, text)


def asked_in(message: Incoming, person: Person) -> Asked:
    """As `parse`, but a teacher's reply to a query is for the pupil, and her document for the
    library unless its caption says otherwise."""
    asked = parse(message.text)
    if person.is_teacher and not asked.name and (query := queue.query_replied_to(message)):
        return Asked("reply", BY_NAME["reply"], f"{query} {asked.argument}")
    if not asked.name and (name := quizzes.in_plain_words(message, person)):
        return Asked(name, BY_NAME[name], asked.argument if name == "quiz" else "")
    if not asked.name and (name := homework.in_plain_words(message, person)):
        return Asked(name, BY_NAME[name], "")
    documents = [each for each in message.attachments if not is_image(each.name)]
    is_upload = documents and person.is_teacher and message.private and not asked.name
    if is_upload and _offers_material(asked.argument, person):
        return Asked("library", uploads.unless_for_marking(BY_NAME["library"]), asked.argument)
    if is_upload and uploads.asks_for_marking(message):
        return Asked("mark", BY_NAME["mark"], asked.argument)
    return asked


def _offers_material(caption: str, teacher: Person) -> bool:
    if caption.casefold() in ("", *(each.name.casefold() for each in teacher.teaches)):
        return True
    return bool(_MATERIAL.search(caption)) and not _NOT_FOR_PUPILS.search(caption)


def language_of(message: Incoming, person: Person, file_text: str | None = None) -> Language:
    if person.language and person.language_is_chosen:
        return person.language
    name, command, argument = parse(message.text)
    so_far = person.language or message.language_hint
    if name and HAN.match(name):
        return "zh"
    # A code or a class's name says nothing of the language that she speaks.
    if so_far and command and not command.needs_model:
        return so_far
    return detect_language(argument, detect_language(file_text or "", so_far))


def refusal(request: Request, asked: Asked) -> list[Outgoing]:
    """Why this person may not do this here, if she may not."""
    command = asked.command
    role = command.role if command else Role.PUPIL
    if not _has_role(request, role):
        stranger = not request.is_enrolled
        return request.say("enrolment.how_to_join" if stranger else "general.teachers_only")
    if asked.name and not command:
        return request.say("general.unknown_command", name=asked.name[:32])
    if command and not _is_offered(request, command):
        return request.say("general.not_offered", name=command.name)
    if command and command.private and not request.message.private:
        return request.say("general.private_only", name=command.name)
    return []


async def respond(request: Request, asked: Asked) -> Answer:
    if refused := refusal(request, asked):
        return Answer.of(refused)
    if asked.command:
        return await asked.command.handler(request)
    if not request.words:
        return Answer.of(request.say("general.empty"))
    return enrolment.take_name(request) or await lessons.teach(request, request.message.requested)


def _is_offered(request: Request, command: Command) -> bool:
    return request.message.may_use is None or command.name in request.message.may_use


def _has_role(request: Request, role: Role) -> bool:
    match role:
        case Role.ANYONE:
            return True
        case Role.PUPIL:
            return request.is_enrolled
        case Role.STAFF:
            return request.person.is_staff
        case Role.TEACHER:
            return request.person.is_teacher
