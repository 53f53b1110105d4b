"""`/settings`: a pupil's language and grade."""

import re

from sqlalchemy import Connection

from agents.maths.numerals import in_digits
from bot.messages import Outgoing
from bot.school import people
from bot.school.command import Command, Request, Role, in_transaction
from prompts import Language, phrase

_LANGUAGES: dict[str, Language | None] = {
    r"\b(?:en|english)\b|英[语文]": "en",
    r"\b(?:zh|chinese)\b|中文|汉语": "zh",
    r"\bauto\b|自动": None,
}


def read_grade(request: Request, text: str) -> int:
    numbers = re.findall(r"[0-9]+", in_digits(text.replace("年级", "")))
    if len(numbers) != 1 or len(numbers[0]) > 2 or not 1 <= int(numbers[0]) <= 13:
        raise request.refusal("general.which_grade")
    return int(numbers[0])


def _settings(tx: Connection, request: Request) -> list[Outgoing]:
    person, text = request.person, request.argument.lower()
    if re.search(r"grade|year|年级", text):
        people.change(tx, person, grade=read_grade(request, text))
    for pattern, language in _LANGUAGES.items():
        if re.search(pattern, text):
            chosen = language is not None
            people.change(
                tx, person, language=language or request.language, language_is_chosen=chosen
            )
    (person,) = people.with_ids(tx, [person.id])
    language = person.language or request.language
    return [request.reply(phrase("general.settings_are", language, person=person))]


COMMANDS = (
    Command(
        name="settings",
        chinese="设置",
        help="general.settings",
        role=Role.PUPIL,
        handler=in_transaction(_settings),
        private=True,
    ),
)
