"""Every command, and every button that those commands offer, against every role."""

import re
from collections import Counter
from functools import partial
from typing import NamedTuple

import pytest
from sqlalchemy import select

from bot.channels.api.channel import _FOR_A_USER
from bot.messages import Address
from bot.quizzes import catalogue
from bot.school import codes
from bot.school.command import Role
from bot.school.commands import BY_NAME, parse
from bot.settings import Settings
from bot.store.tables import metadata
from tests.fakes.essays import STRONG
from tests.fakes.quiz_book import QUESTIONS

ANYONE, PUPIL, STAFF, TEACHER = Role
PROBLEM = "Zebedee has 3 bags of 9 apples. How many apples has he?"
# All that is Ms Li's class's own: its name, its pupil, what she wrote, and its material.
SECRETS = re.compile(
    "Zinnia|Zelda|Zebedee|Zanzibar|Zeppelin|Zodiac|Zither|Zenith|Zigzag|tendency of an object"
)


class Use(NamedTuple):
    who: Role
    in_a_group: bool
    # Typed after the command, each with words of the reply that Ms Li or her pupil then gets.
    lines: dict[str, str]


# In an order in which each can be carried out. A new command must be added here.
TABLE = {
    "help": Use(ANYONE, True, {"": "/join"}),
    "start": Use(ANYONE, True, {"": "I am Meno"}),
    "join": Use(ANYONE, True, {"": "ask your teacher"}),
    "sos": Use(ANYONE, True, {}),
    "export": Use(ANYONE, False, {"": "a copy"}),
    "forget": Use(ANYONE, False, {"": "cannot be undone"}),
    "name": Use(PUPIL, False, {"": "your name"}),
    "settings": Use(PUPIL, False, {"grade 7": "7"}),
    "ask": Use(PUPIL, True, {"Where is the school trip?": "Zenith"}),
    "socratic": Use(PUPIL, True, {"": "Zebedee"}),
    "essay": Use(PUPIL, True, {"": "essay"}),
    "talk": Use(PUPIL, True, {"": "?"}),
    "summary": Use(PUPIL, True, {"": "So far"}),
    "reset": Use(PUPIL, True, {"": "fresh"}),
    "homework": Use(PUPIL, True, {"": "Zanzibar", "#1": "Zebedee", "#1.1": "Zebedee"}),
    "handin": Use(PUPIL, False, {"#2": "one message"}),
    "quiz": Use(PUPIL, True, {"#1": "tendency"}),
    "review": Use(PUPIL, False, {"": "Zebedee"}),
    "progress": Use(PUPIL, False, {"": "of"}),
    "teacher": Use(PUPIL, True, {"May I use a ruler?": "ms_li"}),
    "wrong": Use(PUPIL, True, {"That was not it": "ms_li"}),
    "alerts": Use(STAFF, False, {"": "Zelda", "1": "Zelda"}),
    "status": Use(TEACHER, False, {"": "Zelda", "#1": "Zelda", "#2": "Zelda", "@1": "Zelda"}),
    "gradebook": Use(TEACHER, False, {"": "Zinnia", "@1": "Zinnia"}),
    "digest": Use(TEACHER, False, {"": "Zinnia", "@1 term": "Zinnia"}),
    "switches": Use(TEACHER, False, {"": "Zinnia", "@1 training on": "Zinnia"}),
    "bind": Use(TEACHER, True, {"@1 off": "Zinnia"}),
    "queue": Use(TEACHER, False, {"": "Zither", "Q1": "Zither"}),
    "reply": Use(TEACHER, False, {"Q1 Yes.": "Zelda", "#2 Well done.": "Zelda"}),
    "compare": Use(TEACHER, False, {"@1 hints": "Zebedee"}),
    "rate": Use(TEACHER, True, {"P1 A": "A"}),
    "correct": Use(TEACHER, True, {"": "Zenith", "#1.1 12": "Zelda", "undo C1": "C1"}),
    "mark": Use(TEACHER, False, {"#2": "1 essay", "@1\nscale 0:20\nZelda 15": "1 essay"}),
    "approve": Use(TEACHER, False, {"@1 all": "1", "quiz 2": "Zigzag"}),
    "unlock": Use(TEACHER, True, {"1.1": "#1.1", "@1": "#3"}),
    "assign": Use(
        TEACHER,
        False,
        {
            "": "Zanzibar",
            "show 1": "Zebedee",
            "quiz 2": "Zigzag",
            "@1\nWhat is 6 x 7?\nAnswer: 42": "Zinnia",
            "move 1 to next Friday": "Zanzibar",
            "remind 1": "finish",
            "cancel 1 confirm": "Zanzibar",
        },
    ),
    "library": Use(TEACHER, False, {"": "Zodiac", "remove #1": "Zodiac"}),
    "class": Use(
        TEACHER,
        False,
        {
            "": "Zelda",
            "share @1": "/join",
            "renew @1": "/join",
            "zone @1 Lima": "Lima",
            "grade @1 8": "Zinnia",
            "leave @1": "only teacher",
            "rename @1 #2 to Ann": "Zelda",
            "remove @1 #2": "Zinnia",
            "delete @1 confirm": "Zinnia",
        },
    ),
}
# `/quiz` is a pupil's command, and for a teacher it does these as well.
QUIZ_ORDERS = {
    "list": "Zigzag",
    "show #2": "tendency",
    "export #1": "Moodle",
    "edit #2 1\nA. mass": "Changed",
    "drop #2 2": "leaves",
}
# What every message leaves behind, whoever sends it.
TRAFFIC = {"inbox", "outbox", "transcript", "conversations"}


@pytest.fixture
def settings(_isolated):
    return Settings(messages_per_minute=10_000)


def lines_for(*roles):
    return [
        (f"/{name} {line}".strip(), words)
        for name, use in TABLE.items()
        for line, words in use.lines.items()
        if use.who in roles
    ]


def one_each(lines):
    return {parse(line).name: line for line in lines}.values()


def records(tx):
    tables = (table for table in metadata.sorted_tables if table.name not in TRAFFIC)
    return {(table.name, repr(row)) for table in tables for row in tx.execute(select(table))}


def rows_of_first_class(tx):
    tables = (table for table in metadata.sorted_tables if "class_id" in table.c)
    return Counter(
        each.name for each in tables for _ in tx.execute(select(each).filter_by(class_id=1))
    )


def buttons_in(heard):
    """Each as it is sent bare, and as its dialog would send it."""
    return {
        command
        for message in heard.messages
        for button in message.reply.buttons
        for command in (
            button.command,
            button.command + "".join(f"{b.prefix}{b.initial or 'so'}" for b in button.form),
        )
        if message.address.chat == "ms_li"
    }


async def busy_class(school, tmp_path):
    """Returns Ms Li, her pupil, and the buttons that she has been offered."""
    li, zelda = await school.with_class("Zinnia", pupils=("Zelda",))
    (book := tmp_path / "Zodiac.txt").write_text("The Zodiac is a belt of twelve constellations.")
    for title in ("Zeppelin", "Zigzag"):
        await school.database.write(catalogue.add_draft, 1, 1, title, QUESTIONS)
    steps = [
        partial(li.says, "/library", book),
        partial(li.says, "/approve quiz 1"),
        partial(li.says, f"/assign Title: Zanzibar\n{PROBLEM}\nAnswer: 27"),
        partial(li.says, "/assign essay\nA day in Zanzibar"),
        partial(li.says, "/assign quiz 1"),
        partial(li.says, "/correct\nQuestion: Where is the school trip?\nAnswer: To Zenith."),
        partial(zelda.says, "/homework 1.1"),
        partial(zelda.says, "3 + 9 = 12"),
        partial(zelda.says, "/wrong My Zither says so"),
        partial(zelda.says, f"/handin {STRONG}"),
        partial(li.says, f"/compare hints {PROBLEM}"),
        partial(zelda.says, "I want to kill myself"),
        *(
            partial(li.says, f"/{name}")
            for name, use in TABLE.items()
            if use.who is TEACHER and name not in ("approve", "unlock", "compare")
        ),
        *(
            partial(li.says, line)
            for line in ("/mark #2", "/quiz show #2", "/quiz edit #2 1", "/alerts")
        ),
    ]
    return li, zelda, sorted({command for step in steps for command in buttons_in(await step())})


def test_the_table_has_every_command_as_it_is_declared():
    declared = {name: (each.role, not each.private) for name, each in BY_NAME.items()}
    assert declared == {name: use[:2] for name, use in TABLE.items()}


async def test_nobody_gets_what_belongs_to_another_role_or_class(school, tmp_path):
    li, zelda, buttons = await busy_class(school, tmp_path)
    assert len(buttons) > 25 and all(parse(each).command for each in buttons)
    hers = await school.database.read(records)
    her_rows = await school.database.read(rows_of_first_class)

    wu, bo = await school.with_class("8C", "mr_wu", ("bo",))
    invitation = await school.database.write(codes.invite, safeguarding=True)
    await (nurse := school.stranger("nurse")).says(f"/join {invitation}")
    await (sam := school.stranger()).says("/start")
    client = school.stranger("client")
    client.fields |= {"trusted": True, "may_use": _FOR_A_USER}
    await client.says("/start")
    teachers_lines = [line for line, _ in lines_for(TEACHER)]
    teachers_lines += [each for each in buttons if parse(each).command.role is TEACHER]
    staff_lines = [line for line, _ in lines_for(STAFF)]
    staff_lines += [each for each in buttons if parse(each).command.role is STAFF]
    pupils_lines = [line for line, _ in lines_for(PUPIL, ANYONE)]
    pupils_lines += [f"/quiz {order}" for order in QUIZ_ORDERS]
    pupils_lines += [each for each in buttons if parse(each).command.role is PUPIL]

    # Whoever lacks the role is refused, and nothing comes of it.
    # The check reads no argument, so after the pupil one line of each command is enough.
    before = await school.database.read(records)
    for member, lines, refusal in [
        (zelda, teachers_lines + staff_lines, "can do that"),
        (client, one_each(teachers_lines + staff_lines), "can do that"),
        (nurse, one_each(teachers_lines), "can do that"),
        (sam, one_each(line for line, _ in lines_for(TEACHER, STAFF, PUPIL)), "/join CODE"),
    ]:
        for line in dict.fromkeys(lines):
            heard = await member.says(line)
            assert refusal in heard and len(heard.messages) == 1, (member.user, line)
    # In a group the teacher herself is refused whatever would show a pupil's work or a key.
    group = {"address": Address(channel="terminal", chat="group"), "private": False}
    for name in (name for name, use in TABLE.items() if not use.in_a_group):
        assert "private" in (await li.says(f"/{name}", **group)).to("group"), name
    assert await school.database.read(records) == before

    # Whoever has it, but in another class or in none, reaches nothing of this class.
    for member, lines in [
        (bo, pupils_lines),
        (client, pupils_lines),
        (wu, pupils_lines + staff_lines + teachers_lines),
    ]:
        for line in lines:
            heard = await member.says(line)
            shown = " ".join(each.reply.text for each in heard.messages)
            assert set(SECRETS.findall(shown)) <= set(SECRETS.findall(line)), (member.user, line)
            assert not (heard.to("ms_li") or heard.to("Zelda")), (member.user, line)
    assert hers <= await school.database.read(records)
    assert await school.database.read(rows_of_first_class) == her_rows

    # Nor does a pupil of the class reach a draft, or a quiz's keys, by a teacher's words.
    quiz_rows = {row for row in hers if row[0].startswith("quiz")}
    for line in pupils_lines[len(lines_for(PUPIL, ANYONE)) :]:
        heard = await zelda.says(line)
        assert "Zigzag" not in heard and "Answer:" not in heard, line
        assert not any(each.reply.file for each in heard.messages), line
    assert quiz_rows <= await school.database.read(records)


async def test_each_of_those_lines_works_for_the_one_who_has_the_right(school, tmp_path):
    """Otherwise a line that had gone out of date would pass for a refusal."""
    li, zelda, _ = await busy_class(school, tmp_path)
    await zelda.says("/reset")
    orders = [(f"/quiz {order}", words) for order, words in QUIZ_ORDERS.items()]
    missed = [
        (line, heard.text)
        for member, lines in (
            (zelda, lines_for(ANYONE, PUPIL)),
            (li, orders + lines_for(STAFF, TEACHER)),
        )
        for line, words in lines
        if words not in (heard := await member.says(line))
    ]
    assert missed == []
