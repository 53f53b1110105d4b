"""`meno essay mark`: a batch from files to files, with no class and no database."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from agents.essays.evidence import examine
from agents.essays.problem import MarkingProblem
from agents.essays.remarks import REMARKS
from bot.documents import read_bytes, read_text
from bot.marking import sheet
from bot.marking.columns import Ids
from bot.marking.journal import Journal
from bot.marking.marking import (
    Marked,
    Paper,
    Task,
    add_remarks,
    mark_essays,
    untaught_standard,
    usual_language,
)
from bot.marking.marks import marks_in_table, match_marks, typed_in_our_sheet
from bot.marking.report import as_html
from bot.marking.roster import Roster, names_by_roster, read_roster
from bot.marking.rubric_file import read_rubric
from bot.marking.submissions import Submission, check_batch, files_at, read_submissions, rows_of
from bot.settings import Settings
from model.errors import MenoError, ModelUnavailable
from model.serving.encoders import Embedder

# A line a second is enough for a log file, and a quick step shows none.
_progress = partial(tqdm, unit="essay", mininterval=1, delay=1)


@dataclass(frozen=True, kw_only=True)
class Order:
    essays: Path
    out: Path
    marks: Path | None = None
    rubric: Path | None = None
    roster: Path | None = None
    scale: str = ""
    topic: str = ""
    scores_only: bool = False

    @property
    def report(self) -> Path:
        return self.out.with_suffix(".html")

    @property
    def inputs(self) -> list[Path]:
        return list(filter(None, (self.essays, self.marks, self.rubric, self.roster)))


def mark_files(order: Order, settings: Settings, tell: Callable[[str], None]) -> Marked:
    """Writes the sheet and the report. If the model fails, they hold all but its remarks."""
    _check(order)
    journal = Journal(order.out.with_name(f".{order.out.name}.progress"))
    marked = _score(order, settings, journal)
    _write(order, marked)
    # Now, since the remarks may take an hour or never come.
    for note in marked.notes:
        tell(str(note))
    if not order.scores_only:
        tell(f"The scores are in {order.out}. Adding the model's remarks; Ctrl-C pauses.")
        try:
            notes = asyncio.run(_remark(marked, settings, journal))
        except ModelUnavailable as error:
            raise MenoError(f"{error} The scores are saved; rerun to add the remarks.") from None
        for note in notes:
            marked.notes.append(note)
            tell(str(note))
        _write(order, marked)
    journal.finish()
    return marked


def _check(order: Order) -> None:
    if order.out.suffix.lower() not in sheet.SUFFIXES:
        raise MenoError(f"Cannot write {order.out}: --out must end in .csv or .xlsx.")
    if not order.out.parent.is_dir():
        raise MenoError(f"Cannot write {order.out}: there is no folder {order.out.parent}.")
    if {order.out.resolve(), order.report.resolve()} & {path.resolve() for path in order.inputs}:
        raise MenoError(
            f"{order.out} or its report would overwrite an input. Give --out a new name."
        )
    if order.out.is_file() and any(rows_of(typed_in_our_sheet, *files_at(order.out))):
        raise MenoError(
            f"{order.out} holds marks that you typed, and would be overwritten. "
            "Give it as --marks, and give --out a new name."
        )


def _score(order: Order, settings: Settings, journal: Journal) -> Marked:
    rubric, its_scale = read_rubric(*_file(order.rubric)) if order.rubric else (None, "")
    given = marks_in_table(*_file(order.marks)) if order.marks else []
    roster = read_roster(*_file(order.roster)) if order.roster else []
    submissions, notes = _submissions(order, journal)

    names = {each.id: each.name for each in submissions} | names_by_roster(submissions, roster)
    marks, strays = match_marks(given, Ids(names, names.items()))
    task = Task(order.scale or its_scale, order.topic, rubric)
    untaught = untaught_standard(task, marks, usual_language(submissions))
    embedder = Embedder(settings.embedder, settings.hub_url)
    readable = [each for each in submissions if not each.problem]
    evidence = {
        each.id: examine(each.text, embedder) for each in _progress(readable, desc="Scoring")
    }
    reader = Embedder(settings.style_reader, settings.hub_url)
    progress = partial(_progress, desc="Reading for style")
    marked = mark_essays(submissions, evidence, marks, untaught, task, embedder, reader, progress)
    for paper in marked.papers:
        paper.pupil = names[paper.submission.id]
    marked.notes.extend([*notes, *strays, *_absences(names, roster)])
    if not order.marks and any(each.mark for each in submissions):
        marked.notes.append(MarkingProblem("scores_unused"))
    return marked


def _file(path: Path) -> tuple[str, bytes]:
    return path.name, read_bytes(path)


def _submissions(order: Order, journal: Journal) -> tuple[list[Submission], list[MarkingProblem]]:
    def read(name: str, data: bytes, limit: int) -> str:
        """Reading a photo takes seconds."""
        if (text := journal.get("text", data)) is None:
            journal.put("text", data, text := read_text(name, data, limit))
        return text

    files = files_at(order.essays, besides=[order.out, order.report, *order.inputs])
    found = list(_progress(read_submissions(files, read), desc="Reading", total=len(files)))
    submissions = [each for each in found if isinstance(each, Submission)]
    check_batch(submissions)
    return submissions, [each for each in found if isinstance(each, MarkingProblem)]


def _absences(names: dict[str, str], roster: Roster) -> list[MarkingProblem]:
    on_roster, with_essays = [name for name, _ in roster], set(names.values())
    lists = {
        "no_essay": [name for name in on_roster if name not in with_essays],
        "not_on_roster": [id_ for id_, name in names.items() if roster and name not in on_roster],
    }
    return [MarkingProblem(reason, ids=ids) for reason, ids in lists.items() if ids]


async def _remark(marked: Marked, settings: Settings, journal: Journal) -> list[MarkingProblem]:
    from bot.services import model_config
    from model.serving.connect import connect

    waiting = []
    for paper in marked.papers:
        if (kept := journal.get("remarks", paper.submission.text.encode())) is None:
            waiting.append(paper)
        else:
            paper.remarks = REMARKS.validate_json(kept)
    total = len(marked.papers)
    with _progress(desc="Remarks", total=total, initial=total - len(waiting)) as progress:

        async def keep(paper: Paper) -> None:
            remarks = REMARKS.dump_json(paper.remarks).decode()
            journal.put("remarks", paper.submission.text.encode(), remarks)
            progress.update()

        async with connect(model_config(settings)) as model:
            return await add_remarks(waiting, model, keep)


def _write(order: Order, marked: Marked) -> None:
    write = sheet.as_csv if order.out.suffix.lower() == ".csv" else sheet.as_xlsx
    contents = {
        order.out: write(marked, with_comments=not order.scores_only),
        order.report: as_html(marked, marked.batch.standard.language),
    }
    for path, content in contents.items():
        unfinished = path.with_name(f".{path.name}.part")
        unfinished.write_bytes(content)
        unfinished.replace(path)
