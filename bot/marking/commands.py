"""`/mark` and `/approve`. Meno proposes; nothing reaches a pupil until her teacher approves it."""

from dataclasses import replace

from sqlalchemy import Connection, bindparam, delete, insert, select

from agents.essays.standard import Standard
from bot.marking import pile as piles
from bot.marking import set_essays
from bot.marking.mark_command import mark
from bot.messages import Outgoing, Reply
from bot.quizzes import approving
from bot.school import people
from bot.school.assignments import with_reach
from bot.school.classes import find_pupil
from bot.school.command import Command, Request, Role, in_transaction
from bot.school.people import Person
from bot.store.database import upsert
from bot.store.tables.marking import essay_standards
from bot.store.tables.school import learning_events

_EVERYONE = {"all", "全部"}
_TOPIC_CHARACTERS = 200
_STANDARD = (
    select(essay_standards.c.standard)
    .where(essay_standards.c.class_id.in_(bindparam("classes", expanding=True)))
    .order_by(essay_standards.c.id.desc())
    .limit(1)
)


def standard_for(tx: Connection, pupil: Person) -> str | None:
    """Of her classes, the one whose teacher approved marks last."""
    return tx.scalar(_STANDARD, {"classes": pupil.class_ids}) if pupil.class_ids else None


def _is_for_a_quiz(tx: Connection, request: Request) -> bool:
    batch = piles.latest(tx, [each.id for each in request.person.teaches])
    if batch and request.argument.startswith("#"):
        # A quiz's number or a pupil's: it is whichever she has worked on last.
        return approving.meant_by(tx, replace(request, argument=""), batch.updated_at)
    return approving.meant_by(
        tx, request, batch.updated_at if batch and not batch.approved else None
    )


def _approve(tx: Connection, request: Request) -> list[Outgoing]:
    if _is_for_a_quiz(tx, request):
        return approving.approve(tx, request)
    school_class, rest = request.taught_class(request.argument.strip())
    pile = piles.load(tx, school_class.id)
    if not pile.entries or pile.standard is None:
        raise request.refusal("marking.nothing_to_approve")
    roster = people.pupils_of(tx, [school_class.id])
    everyone = rest.casefold() in _EVERYONE
    named = find_pupil(request, roster, rest)[0] if rest and not everyone else None
    pupils = {pupil.id: pupil for pupil in ([named] if named else roster)}

    messages, held, marks = [], [], {}
    for id_, entry in pile.entries.items():
        pupil = pupils.get(entry.pupil_id or 0)
        if pupil is None or not entry.feedback or entry.sent_score == entry.score:
            continue
        if entry.held and not (everyone or named):
            held.append(id_)
            continue
        entry.sent_score = entry.score
        messages.append(Outgoing(pupil.address, Reply(text=entry.feedback), transcript_of=pupil.id))
        about = pile.task.topic[:_TOPIC_CHARACTERS]
        event = {"kind": "essay_mark", "about": about, "details": {"score": entry.score}}
        tx.execute(insert(learning_events), {"person_id": pupil.id, **event})
        marks[pupil.id] = entry.score
    set_essays.enter_marks(tx, school_class, pile, marks)

    if not named:
        pile.approved = True
        _adopt(tx, school_class.id, pile.standard)
    piles.save(tx, school_class.id, pile)
    in_class = {pupil.id for pupil in roster}
    told = request.say(
        "marking.approved",
        sent=len(messages),
        held=held,
        unmatched=[id_ for id_, entry in pile.entries.items() if entry.pupil_id not in in_class],
        unscored=[id_ for id_, entry in pile.entries.items() if not entry.score],
    )
    return with_reach(tx, request, [*told, *messages])


def _adopt(tx: Connection, class_id: int, standard: str) -> None:
    """A standard with no marks behind it does not replace one that has them."""
    if Standard.has_learned(standard):
        tx.execute(delete(essay_standards).filter_by(class_id=class_id))
    adding = upsert(tx, essay_standards).values(class_id=class_id, standard=standard)
    tx.execute(adding.on_conflict_do_nothing())


COMMANDS = (
    Command(
        name="mark",
        chinese="批改",
        help="marking.mark_help",
        role=Role.TEACHER,
        handler=mark,
        private=True,
        takes_files=True,
    ),
    Command(
        name="approve",
        chinese="批准",
        help="marking.approve_help",
        role=Role.TEACHER,
        handler=in_transaction(_approve),
        private=True,
    ),
)
