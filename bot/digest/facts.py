"""Every number and quotation of a digest, read from the store.

Only learning events and quiz answers are read, never the transcript, so nothing said in /talk
can reach it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from agents.corrections import Gist, gist
from bot.digest.attempts import events_of, mistakes_since, verdicts_since
from bot.digest.misconceptions import Shared, commonest
from bot.feedback.corrections import corrections_for
from bot.feedback.queue import open_queries
from bot.quizzes.results import missed_since
from bot.school import assignments, people
from bot.school.assignments import Assignment
from bot.school.people import SchoolClass
from bot.store.tables.school import learning_events

MISCONCEPTIONS = 3
# A pupil needs help once she has this many wrong answers, if they outnumber her right ones.
WRONG_ANSWERS = 3
_LATEST_ASSIGNMENTS = 5
_LATEST_GAPS = 5000


@dataclass
class Need:
    name: str
    right: int = 0
    wrong: int = 0
    stuck_on: list[Assignment] = field(default_factory=list)
    missed: list[Assignment] = field(default_factory=list)

    @property
    def is_struggling(self) -> bool:
        return self.wrong >= WRONG_ANSWERS and self.wrong > self.right


@dataclass(frozen=True)
class Digest:
    pupils: int
    # Who answered, when, and whether rightly.
    verdicts: list[tuple[int, float, bool]]
    misconceptions: list[Shared]
    needs: list[Need]
    # Each question that the library could not answer, with how many pupils asked it.
    gaps: list[tuple[str, int]]
    # Each assignment, with how many pupils are done, stuck, started or silent.
    work: list[tuple[Assignment, Counter[str]]]
    queries: int

    @property
    def right(self) -> int:
        return sum(right for _, _, right in self.verdicts)

    @property
    def active(self) -> int:
        return len({pupil for pupil, _, _ in self.verdicts})

    @property
    def has_news(self) -> bool:
        return bool(self.verdicts or self.gaps or self.queries or self.needs)


def gather(tx: Connection, school_class: SchoolClass, since: float) -> Digest:
    pupils = people.pupils_of(tx, [school_class.id])
    needs = {pupil.id: Need(pupil.name) for pupil in pupils}
    verdicts = verdicts_since(tx, school_class, since)
    for pupil, _, right in verdicts:
        needs[pupil].right += right
        needs[pupil].wrong += not right
    work = []
    for assignment in assignments.assignments_of(tx, [school_class.id], since)[
        -_LATEST_ASSIGNMENTS:
    ]:
        standings = assignments.standings(tx, assignment, pupils)
        work.append((assignment, Counter[str](each.state for each in standings)))
        for each in standings:
            if each.state == "stuck":
                needs[each.pupil.id].stuck_on.append(assignment)
            elif each.state == "silent" and not assignment.is_open:
                needs[each.pupil.id].missed.append(assignment)
    shared = commonest(
        mistakes_since(tx, school_class, since),
        missed_since(tx, school_class.id, since),
        {pupil.id: pupil.name for pupil in pupils},
    )
    in_need = (
        each for each in needs.values() if each.is_struggling or each.stuck_on or each.missed
    )
    return Digest(
        pupils=len(pupils),
        verdicts=verdicts,
        misconceptions=shared[:MISCONCEPTIONS],
        needs=sorted(in_need, key=lambda each: (-len(each.stuck_on), each.right - each.wrong)),
        gaps=_gaps(tx, school_class, since),
        work=work,
        queries=len(open_queries(tx, [school_class.id])),
    )


def _gaps(tx: Connection, school_class: SchoolClass, since: float) -> list[tuple[str, int]]:
    """Commonest first, without those that she has since answered with /correct."""
    rows = tx.execute(
        select(learning_events.c.about, learning_events.c.person_id)
        .where(*events_of(school_class, "not_in_library", since))
        .order_by(learning_events.c.id.desc())
        .limit(_LATEST_GAPS)
    )
    wordings: dict[Gist, str] = {}
    askers = defaultdict(set)
    for question, pupil in rows:
        wordings.setdefault(gist(question), question)
        askers[gist(question)].add(pupil)
    for correction in corrections_for(tx, [school_class.id]):
        wordings.pop(gist(correction.question), None)
    gaps = [(question, len(askers[key])) for key, question in wordings.items() if key.subject]
    return sorted(gaps, key=lambda gap: -gap[1])
