"""`/mark`: each message adds to the class's pile, and gets the sheet and the report back."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from sqlalchemy import Connection

from agents.essays.evidence import examine
from agents.essays.feedback import paragraphs
from agents.essays.problem import MarkingProblem
from agents.outcome import Button
from bot.documents import UnreadableFile, read_text_in_background
from bot.marking import pile as piles
from bot.marking import set_essays
from bot.marking.instructions import apply, read_instructions
from bot.marking.marking import (
    Marked,
    Paper,
    add_remarks,
    mark_essays,
    untaught_standard,
    usual_language,
)
from bot.marking.marks import Given
from bot.marking.pile import Pile
from bot.marking.report import as_html, trust
from bot.marking.sheet import as_xlsx
from bot.marking.submissions import ReadText, check_batch, files_in
from bot.messages import File, Outgoing
from bot.school import people
from bot.school.command import Answer, Refusal, Request
from bot.school.people import Person, SchoolClass
from prompts import phrase


async def mark(request: Request) -> Answer:
    try:
        return await _mark(request)
    except (MarkingProblem, UnreadableFile) as problem:
        raise Refusal(problem.say(request.language)) from None


async def _mark(request: Request) -> Answer:
    database = request.services.database
    essay, text = await database.read(set_essays.named_in, request)
    school_class, text = (essay.school_class, text) if essay else request.taught_class(text)
    instructions = read_instructions(text)
    pupils = await database.read(people.pupils_of, [school_class.id])
    stored = await database.read(piles.load, school_class.id)
    if essay:
        afresh = instructions.said.pop("new", None) is not None
        instructions.said["add"] = ""
        instructions.said.pop("topic", None)
        stored = await database.read(set_essays.gather, request, essay, stored, afresh=afresh)
    files = []
    for attachment in request.message.attachments:
        files += files_in(attachment.name, await request.download(attachment))
    read = _reader(request, len(files))
    pile, notes = await asyncio.to_thread(apply, stored, instructions, files, pupils, read)

    if pile.entries or (files and "rubric" not in instructions.said):
        marked = await _score(request, pile)
        if "comments" in instructions.said:
            notes += await _remark(request, school_class, pile, marked)
        marked.notes.extend(notes)
        replies = await asyncio.to_thread(_results, request, school_class, pile, marked, pupils)
    else:
        waiting = await database.read(set_essays.waiting, school_class)
        replies = request.say("marking.usage", noted=bool(text), waiting=waiting)

    def commit(tx: Connection) -> list[Outgoing]:
        piles.save(tx, school_class.id, pile)
        if essay:
            set_essays.link(tx, essay)
        return replies

    return Answer(commit)


def _reader(request: Request, files: int) -> ReadText:
    """For a worker thread. Her photos take their turn with everyone else's, and show progress."""
    loop, done = asyncio.get_running_loop(), count()

    async def read(name: str, data: bytes, limit: int) -> str:
        await request.show(request.phrase("marking.reading", done=next(done), count=files))
        return await read_text_in_background(name, data, limit)

    return lambda *file: asyncio.run_coroutine_threadsafe(read(*file), loop).result()


async def _score(request: Request, pile: Pile) -> Marked:
    submissions, embedder = pile.submissions, request.services.toolkit.embedder
    check_batch(submissions)
    marks = {each.id: Given(each.id, each.mark, each.id) for each in submissions if each.mark}
    untaught = untaught_standard(pile.task, marks, usual_language(submissions))
    evidence = {}
    for done, each in enumerate(submissions):
        await request.show(request.phrase("marking.scoring", done=done, count=len(submissions)))
        if not each.problem:
            evidence[each.id] = await asyncio.to_thread(examine, each.text, embedder)
    style_reader = request.services.toolkit.style_reader
    marked = await asyncio.to_thread(
        mark_essays, submissions, evidence, marks, untaught, pile.task, embedder, style_reader
    )
    for paper in marked.papers:
        entry = pile.entries[paper.submission.id]
        paper.remarks = entry.remarks or []
        if (approved := untaught.scale.value_of(entry.sent_score or "")) is not None:
            paper.keep_at(approved, marked.batch.standard)
    return marked


async def _remark(
    request: Request, school_class: SchoolClass, pile: Pile, marked: Marked
) -> list[MarkingProblem]:
    """Each is stored as it comes, so a turn that is run again goes on where it stopped."""
    entries = pile.entries

    async def keep(paper: Paper) -> None:
        entries[paper.submission.id].remarks = paper.remarks
        await request.services.database.write(
            piles.save_remarks, school_class.id, paper.submission, paper.remarks
        )
        done = sum(entry.remarks is not None for entry in entries.values())
        await request.show(request.phrase("marking.remarking", done=done, count=len(entries)))

    waiting = [paper for paper in marked.papers if entries[paper.submission.id].remarks is None]
    return await add_remarks(waiting, request.services.toolkit.model, keep)


def _results(
    request: Request,
    school_class: SchoolClass,
    pile: Pile,
    marked: Marked,
    pupils: Sequence[Person],
) -> list[Outgoing]:
    """Also readies, in the pile, what `/approve` would send."""
    standard, by_id = marked.batch.standard, {pupil.id: pupil for pupil in pupils}
    pile.standard = standard.dumps()
    for paper in marked.papers:
        entry = pile.entries[paper.submission.id]
        pupil = by_id.get(entry.pupil_id or 0)
        paper.pupil = pupil.name if pupil else ""
        entry.score = "" if paper.score is None else standard.scale.show(paper.score)
        entry.held = bool(paper.flags) and not paper.by_teacher
        entry.feedback = _for_pupil(paper, entry.score, pupil) if pupil and entry.score else ""

    matched = {entry.pupil_id for entry in pile.entries.values()}
    summary = request.phrase(
        "marking.summary",
        count=len(marked.papers),
        trust=trust(marked, request.language),
        suggested=marked.batch.suggested,
        flagged=[paper for paper in marked.papers if paper.flags],
        unmatched=[paper.submission.id for paper in marked.papers if not paper.pupil],
        absent=[pupil.name for pupil in pupils if pupil.id not in matched],
        notes=[note.say(request.language) for note in marked.notes],
    )
    buttons = []
    if any(entry.remarks is None for entry in pile.entries.values()):
        command = f"/mark @{school_class.id} comments"
        buttons.append(Button(request.phrase("marking.comments_button"), command))
    if any(entry.feedback for entry in pile.entries.values()):
        command = f"/approve @{school_class.id}"
        buttons.append(Button(request.phrase("assignments.approve_button"), command))
    files = {
        "sheet": File(name="marks.xlsx", content=as_xlsx(marked)),
        "report": File(name="report.html", content=as_html(marked, request.language)),
    }
    return [
        request.reply(summary, buttons),
        *(
            request.reply(request.phrase(f"marking.{kind}", name=school_class.name), file=file)
            for kind, file in files.items()
        ),
    ]


def _for_pupil(paper: Paper, score: str, pupil: Person) -> str:
    if paper.feedback is None:
        return phrase("marking.your_mark", pupil.language or "en", score=score)
    # English may be on record only because she has sent nothing but commands.
    hers = pupil.language if pupil.language_is_chosen or pupil.language == "zh" else None
    feedback = replace(paper.feedback, language=hers or paper.feedback.language)
    return paragraphs(
        phrase("marking.returned", feedback.language),
        feedback.opening(),
        feedback.remarks(paper.remarks),
        feedback.sides(with_priorities=False),
    )
