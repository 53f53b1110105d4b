"""Those who lately asked a question that has now been corrected."""

import re
import time
from dataclasses import dataclass

from sqlalchemy import Connection, select

from agents.corrections import find_correction
from agents.skills.qa.citing import own_words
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
_COMMAND = re.compile(r"^\s*[/／](?:ask(?:@\w+)?|提问)[\s:：]*", re.IGNORECASE)


@dataclass(frozen=True)
class Misled:
    # A pupil, or a teacher who was trying the tutor out.
    person: Person
    replied: str


def misled_about(
    tx: Connection, correction: Correction, school_class: SchoolClass, toolkit: Toolkit
) -> list[Misled]:
    """Each with the last reply that she got, unless that was the teacher's answer. Blocks."""
    members = (*people.pupils_of(tx, [school_class.id]), *people.teachers_of(tx, [school_class.id]))
    by_id = {each.id: each for each in members}
    recent = tx.execute(
        select(transcript.c.person_id, transcript.c.said, transcript.c.replied)
        .where(transcript.c.person_id.in_(by_id), transcript.c.skill == "qa")
        .where(transcript.c.created_at > time.time() - _SECONDS)
        .order_by(transcript.c.id.desc())
        .limit(_MOST_READ)
    ).all()
    subject = set(terms(correction.question))
    shared = {row.said: len(subject.intersection(terms(row.said[:500]))) for row in recent}
    closest = sorted(filter(shared.get, shared), key=lambda said: -shared[said])[:_MOST_COMPARED]
    same = {
        said for said in closest if find_correction(_COMMAND.sub("", said), [correction], toolkit)
    }
    last = {row.person_id: row.replied for row in reversed(recent) if row.said in same}
    answer = re.escape(correction.answer.rstrip(".。"))
    # "12 March" does not say "2 March".
    says_it = re.compile(rf"(?<![a-z0-9]){answer}(?![a-z0-9])", re.IGNORECASE)
    replies = (Misled(by_id[person], tutors_words(replied)) for person, replied in last.items())
    return [each for each in replies if not says_it.search(each.replied)]


def tutors_words(replied: str) -> str:
    """Without the fixed words round an answer, or the lesson that went on after it."""
    for language in LANGUAGES:
        for key in ("tutor.resume", "corrections.credit"):
            replied = replied.partition(phrase(key, language, question=""))[0]
        replied = replied.removeprefix(phrase("tutor.switched_off", language))
    return own_words(replied.strip())
