"""`/mark #3` marks the essays that were handed in, and their approved marks enter the gradebook."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection, func, select, update

from agents.essays.scale import Scale
from bot.marking.pile import Entry, Pile
from bot.marking.submissions import Submission
from bot.school import people
from bot.school.assignments import Assignment
from bot.school.assignments.essays import record_mark
from bot.school.assignments.status import hers
from bot.school.command import Request
from bot.school.people import SchoolClass
from bot.store.tables.assignments import assignments, handed_essays
from bot.store.tables.marking import essay_batches

# "#12 17" on one line is a mark for the essay with that id.
_NUMBER = re.compile(r"[#＃]([0-9]{1,9})[ \t]*(?=\n|$|new|scale|comments|新建|分制|评语)")


def named_in(tx: Connection, request: Request) -> tuple[Assignment | None, str]:
    """The set essay that her message starts by naming, and the rest of the message."""
    text = request.argument.strip()
    if not (number := _NUMBER.match(text)):
        return None, text
    essay = hers(tx, request, number[1])
    if essay.kind != "essay":
        raise request.refusal("assignments.not_an_essay", assignment=essay)
    return essay, text[number.end() :]


def waiting(tx: Connection, school_class: SchoolClass) -> list[int]:
    """The numbers of the set essays of which some are handed in and have no approved mark."""
    unmarked = select(handed_essays.c.assignment_id).where(
        handed_essays.c.text != "", func.coalesce(handed_essays.c.score, "") == ""
    )
    hers = select(assignments.c.id).filter_by(class_id=school_class.id).order_by("id")
    return list(tx.scalars(hers.where(assignments.c.id.in_(unmarked))))


def gather(
    tx: Connection, request: Request, essay: Assignment, pile: Pile, *, afresh: bool
) -> Pile:
    """The class's pile with what has been handed in since. Her marks so far are kept."""
    if afresh or _linked(tx, essay.school_class, pile) != essay.id:
        if pile.entries and not pile.approved and not afresh:
            raise request.refusal("assignments.pile_in_use", assignment=essay)
        pile = Pile(replace(pile.task, topic=essay.topic))
    roster = people.pupils_of(tx, [essay.school_class.id])
    names = [pupil.name.casefold() for pupil in roster]
    rows = select(handed_essays).filter_by(assignment_id=essay.id).where(handed_essays.c.text != "")
    handed = {row.person_id: row for row in tx.execute(rows)}
    labels = {entry.pupil_id: label for label, entry in pile.entries.items()}
    for pupil in (each for each in roster if each.id in handed):
        row, label = handed[pupil.id], labels.get(pupil.id)
        if label and pile.entries[label].submission.text == row.text:
            continue
        is_shared = names.count(pupil.name.casefold()) > 1 or pupil.name in pile.entries
        label = label or (f"{pupil.name} #{pupil.id}" if is_shared else pupil.name)
        submission = Submission(label, row.text, pupil.name, from_photo=row.from_photo)
        pile.entries[label] = Entry(submission, pupil.id, sent_score=row.score)
        pile.approved = False
    if not pile.entries and not request.message.attachments:
        raise request.refusal("assignments.none_handed_in", assignment=essay)
    return pile


def link(tx: Connection, essay: Assignment) -> None:
    """It may have been withdrawn while the essays were scored."""
    if_there = select(assignments.c.id).filter_by(id=essay.id).scalar_subquery()
    batch = update(essay_batches).filter_by(class_id=essay.school_class.id)
    tx.execute(batch.values(assignment_id=if_there))


def enter_marks(
    tx: Connection, school_class: SchoolClass, pile: Pile, marks: Mapping[int, str]
) -> None:
    if pile.standard and (number := _linked(tx, school_class, pile)):
        scale = Scale.model_validate(json.loads(pile.standard)["scale"])
        for pupil_id, score in marks.items():
            record_mark(tx, number, pupil_id, score, top=scale.show(scale.highest))


def _linked(tx: Connection, school_class: SchoolClass, pile: Pile) -> int | None:
    """A pile that is begun afresh loses its topic, and with that its assignment."""
    number: int | None = tx.scalar(
        select(assignments.c.id)
        .join(essay_batches, essay_batches.c.assignment_id == assignments.c.id)
        .where(essay_batches.c.class_id == school_class.id, assignments.c.topic == pile.task.topic)
    )
    return number
