"""The pupils who lately asked a question that has now been corrected."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, select

from agents.corrections import find_correction
from agents.tools.terms import terms
from agents.turn import Correction, Toolkit
from bot.school import people
from bot.school.people import Person, SchoolClass
from bot.store.tables.school import transcript
from prompts import LANGUAGES, phrase

_SECONDS = 7 * 86_400
_MOST_READ = 5000
# Each costs an encoder's time.
_MOST_COMPARED = 60


@dataclass(frozen=True)
class Misled:
    pupil: Person
    replied: str


def misled_about(
    tx: Connection, correction: Correction, school_class: SchoolClass, toolkit: Toolkit
) -> list[Misled]:
    """Each with the last reply that she got, unless that was the teacher's answer. Blocks."""
    pupils = {each.id: each for each in people.pupils_of(tx, [school_class.id])}
    recent = tx.execute(
        select(transcript.c.person_id, transcript.c.said, transcript.c.replied)
        .where(transcript.c.person_id.in_(pupils), transcript.c.skill == "qa")
        .where(transcript.c.created_at > time.time() - _SECONDS)
        .order_by(transcript.c.id.desc())
        .limit(_MOST_READ)
    ).all()
    subject = set(terms(correction.question))
    shared = {row.said: len(subject.intersection(terms(row.said[:500]))) for row in recent}
    closest = sorted(filter(shared.get, shared), key=lambda said: -shared[said])[:_MOST_COMPARED]
    same = {
        said
        for said in closest
        if find_correction(said.removeprefix("/ask"), [correction], toolkit)
    }
    last = {row.person_id: row.replied for row in reversed(recent) if row.said in same}
    return [
        Misled(pupils[pupil], _without_lesson(replied))
        for pupil, replied in last.items()
        if correction.answer.rstrip(".。").casefold() not in replied.casefold()
    ]


def _without_lesson(replied: str) -> str:
    """The answer to a side question goes on to the lesson's own, which is no part of the fault."""
    for language in LANGUAGES:
        replied = replied.partition(phrase("tutor.resume", language, question=""))[0]
    return replied.strip()
