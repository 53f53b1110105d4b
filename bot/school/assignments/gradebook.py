"""`/gradebook`: a class's marks as a spreadsheet, with the facts behind each on a second sheet."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from bot.documents.workbooks import Cell, workbook
from bot.messages import File
from bot.school import people
from bot.school.assignments.progress import Standing, standings
from bot.school.assignments.records import Assignment, assignments_of
from bot.school.assignments.status import class_named
from bot.school.command import Answer, Request
from bot.school.people import Person, SchoolClass
from prompts.markup import unescape

_FIGURE = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_DETAILS = (
    "pupil",
    "number",
    "work",
    "kind",
    "due",
    "state",
    "score",
    "out_of",
    "late",
    "finished",
)


@dataclass(frozen=True)
class _Book:
    request: Request
    school_class: SchoolClass
    pupils: Sequence[Person]
    # Each with one standing for each pupil, in their order.
    work: Sequence[tuple[Assignment, Sequence[Standing]]]

    def as_xlsx(self) -> bytes:
        return workbook({self._say("marks"): self._marks(), self._say("details"): self._details()})

    def _marks(self) -> Iterator[list[Cell]]:
        """No work, or an essay that is not marked yet, is an empty cell and never a zero."""
        headings = [
            self._say(
                "heading", assignment=each, out_of=next((s.out_of for s in all_ if s.out_of), "")
            )
            for each, all_ in self.work
        ]
        yield [self._say("pupil"), self._say("number"), *headings, self._say("handed_in")]
        for place, pupil in enumerate(self.pupils):
            hers = [everyone[place] for _, everyone in self.work]
            done = sum(each.state == "done" for each in hers)
            yield [pupil.name, pupil.id, *(_as_cell(each.score) for each in hers), done]

    def _details(self) -> Iterator[list[Cell]]:
        yield list(map(self._say, _DETAILS))
        for assignment, everyone in self.work:
            title, kind = f"#{assignment.id} {assignment.title}", self._say(assignment.kind)
            due = assignment.due(self.request.services.settings)
            for each in everyone:
                yield [
                    each.pupil.name,
                    each.pupil.id,
                    title,
                    kind,
                    self._on_the_wall(assignment.due_at if due else None),
                    self._say(each.state),
                    _as_cell(each.score),
                    _as_cell(each.out_of),
                    each.late or None,
                    self._on_the_wall(each.finished_at),
                ]

    def _on_the_wall(self, seconds: float | None) -> datetime | None:
        """A spreadsheet knows no time zones."""
        if seconds is None:
            return None
        local = self.school_class.local_time(seconds, self.request.services.settings)
        return local.replace(tzinfo=None, second=0, microsecond=0)

    def _say(self, name: str, /, **values: object) -> str:
        return unescape(self.request.phrase(f"gradebook.{name}", **values))


async def gradebook(request: Request) -> Answer:
    school_class = class_named(request)
    book = await request.services.database.read(_gather, request, school_class)
    if not book.work:
        raise request.refusal("assignments.nothing_set")
    # Not named after the class, whose name may hold what a file's may not.
    file = File(name="gradebook.xlsx", content=await asyncio.to_thread(book.as_xlsx))
    text = request.phrase("gradebook.here", name=school_class.name)
    return Answer.of([request.reply(text, file=file)])


def _gather(tx: Connection, request: Request, school_class: SchoolClass) -> _Book:
    pupils = sorted(people.pupils_of(tx, [school_class.id]), key=lambda each: each.name.casefold())
    work = [(each, standings(tx, each, pupils)) for each in assignments_of(tx, [school_class.id])]
    return _Book(request, school_class, pupils, work)


def _as_cell(score: int | str | None) -> Cell:
    """An essay's mark is stored as it was shown: a figure, or a letter."""
    return float(score) if isinstance(score, str) and _FIGURE.fullmatch(score) else score
