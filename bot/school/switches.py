"""`/switches`: what a teacher lets Meno do for her class. Nothing that a pupil sends widens it."""

import re
from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from agents.outcome import Button
from bot.messages import Outgoing
from bot.school import people
from bot.school.command import Command, Request, Role, in_transaction
from bot.school.people import CLASS_COLUMNS, Person, SchoolClass
from bot.settings import Settings
from bot.store.tables.school import classes
from prompts import Switches


@dataclass(frozen=True)
class _Switch:
    word: str
    # A field of `Switches`, or a column of the class.
    field: str
    synonyms: str


_FOR_PUPILS = (
    _Switch("web", "web_search", "web[ _]search|search|internet|联网搜索|联网|搜索"),
    _Switch("calculator", "calculators", "calculators|计算器"),
    _Switch("ask", "general", "general|qa|提问|问答"),
    _Switch("socratic", "socrates", "socrates|引导"),
    _Switch("essay", "essay", "essays|作文"),
    _Switch("quiz", "quiz", "quizzes|测验"),
    _Switch("summary", "summary", "summaries|总结"),
    _Switch("talk", "psychology", "psychology|support|聊聊"),
)
_FOR_THE_CLASS = (
    _Switch("digest", "morning_digest", "morning digest|学情|晨报|简报"),
    _Switch("training", "shares_data", "training data|训练数据|训练"),
)
_ALL = (*_FOR_PUPILS, *_FOR_THE_CLASS)
# Someone who is upset is still listened to, unless the teacher switches that off by name.
_IN_A_SOCRATIC_CLASS = {"socrates", "calculators", "psychology"}

_ON, _OFF = "on|enabled?|开启|打开|开", "off|disabled?|关闭|关掉|关"
_NAMES = "|".join(f"{each.synonyms}|{each.word}" for each in _ALL) + "|all|全部"
_WISH = re.compile(
    r"[\s,，、;；]*(?:and )?(?:(?:turn|switch) )?(?:the )?"
    r"(?:(?P<only>socratic[ _-]only|only socratic|只用引导|仅引导)"
    rf"(?:[\s:：=]*(?P<only_state>{_ON}|{_OFF})(?! ?\w))?"
    rf"|(?P<name>{_NAMES})[\s:：=]*(?P<state>{_ON}|{_OFF})"
    rf"|(?P<state_first>{_ON}|{_OFF})\s*(?P<name_last>{_NAMES}))(?![a-z])[.。]?",
    re.IGNORECASE,
)


def allowed_for(
    tx: Connection, person: Person, room: SchoolClass | None, settings: Settings
) -> Switches:
    """What all her classes allow. Someone in none may be any pupil, so every class binds her.

    A teacher is free of them, except where her pupils read what she is told.
    """
    hers = [] if person.is_teacher else person.attends or people.all_classes(tx)
    binding = [*hers, *([room] if room else [])]
    off = {name: False for school_class in binding for name in school_class.switched_off}
    return replace(Switches.all_on(), **{"web_search": settings.web_search, **off})


def _switches(tx: Connection, request: Request) -> list[Outgoing]:
    if not request.argument and len(request.person.teaches) > 1:
        return [_panel(request, each) for each in request.person.teaches]
    school_class, text = request.taught_class(request.argument)
    wishes = _wishes(request, text)
    # Read again and held, since a co-teacher may be changing another of them.
    held = select(*CLASS_COLUMNS).where(classes.c.id == school_class.id).with_for_update()
    states = _states(SchoolClass.in_row(tx.execute(held).one())) | wishes
    people.change_class(
        tx,
        school_class,
        switched_off=[each.field for each in _FOR_PUPILS if not states[each.field]],
        **{each.field: states[each.field] for each in _FOR_THE_CLASS},
    )
    return [_panel(request, SchoolClass.in_row(tx.execute(held).one()))]


def _wishes(request: Request, text: str) -> dict[str, bool]:
    """All of it is understood, or nothing is changed."""
    wishes: dict[str, bool] = {}
    place = 0
    while place < len(text):
        if not (wish := _WISH.match(text, place)):
            raise request.refusal("switches.unclear", words=text[place:].strip()[:40])
        place = wish.end()
        if wish["only"]:
            lifted = bool(re.fullmatch(_OFF, wish["only_state"] or "", re.IGNORECASE))
            wishes |= {
                each.field: lifted for each in _FOR_PUPILS if each.field not in _IN_A_SOCRATIC_CLASS
            }
            wishes["socrates"] = True
            continue
        name, state = wish["name"] or wish["name_last"], wish["state"] or wish["state_first"]
        named = [each for each in _ALL if re.fullmatch(f"{each.word}|{each.synonyms}", name, re.I)]
        # "all on" never opts a class in to training data.
        for switch in named or _FOR_PUPILS:
            wishes[switch.field] = bool(re.fullmatch(_ON, state, re.IGNORECASE))
    return wishes


def _states(school_class: SchoolClass) -> dict[str, bool]:
    return {
        **{each.field: each.field not in school_class.switched_off for each in _FOR_PUPILS},
        **{each.field: getattr(school_class, each.field) for each in _FOR_THE_CLASS},
    }


def _panel(request: Request, school_class: SchoolClass) -> Outgoing:
    states = _states(school_class)
    text = request.phrase(
        "switches.panel",
        name=school_class.name,
        switches=[(request.phrase(f"switches.{each.word}"), states[each.field]) for each in _ALL],
        school_forbids_web=states["web_search"] and not request.services.settings.web_search,
    )
    wishes = {
        "socratic_only": "socratic only",
        "all_on": "all on",
        **{
            f"{each.word}_button": f"{each.word} {'off' if states[each.field] else 'on'}"
            for each in (_FOR_PUPILS[0], *_FOR_THE_CLASS)
        },
    }
    buttons = [
        Button(
            request.phrase(f"switches.{label}", on=wish.endswith("on")),
            f"/switches @{school_class.id} {wish}",
        )
        for label, wish in wishes.items()
    ]
    return request.reply(text, buttons)


COMMANDS = (
    Command(
        name="switches",
        chinese="开关",
        help="switches.help",
        role=Role.TEACHER,
        handler=in_transaction(_switches),
        private=True,
    ),
)
