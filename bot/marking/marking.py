"""From what a teacher handed over to a score and feedback for each essay."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from agents.essays.batch import Scored, ScoredBatch, score_batch
from agents.essays.coaching import coach
from agents.essays.evidence import Evidence, examine
from agents.essays.feedback import Feedback
from agents.essays.flags import Flag
from agents.essays.problem import MarkingProblem
from agents.essays.remarks import Remark, can_remark, write_remarks
from agents.essays.rubric import Rubric, built_in
from agents.essays.sentences import language_of
from agents.essays.standard import FEWEST_MARKS, Standard
from agents.essays.style import is_worth_reading, with_style
from bot.marking.marks import Given, scale_for, values_on
from bot.marking.submissions import Submission
from model.errors import MenoError
from model.serving.client import ChatModel
from model.serving.encoders import Embedder
from prompts import Language

log = logging.getLogger(__name__)

# Essays whose remarks are asked for together; each takes two of the server's slots.
_AT_ONCE = 2


@dataclass(frozen=True)
class Task:
    """What she set, and how she marks it. Empty means not stated."""

    scale: str = ""
    topic: str = ""
    rubric: Rubric | None = None


@dataclass
class Paper:
    """One row of the result. A file that could not be read is neither scored nor coached."""

    submission: Submission
    # Hers if she gave one, else Meno's.
    score: float | None
    by_teacher: bool
    scored: Scored | None = None
    feedback: Feedback | None = None
    pupil: str = ""
    remarks: list[Remark] = field(default_factory=list)

    @property
    def flags(self) -> list[Flag]:
        return self.scored.flags if self.scored else ["unreadable"]

    def keep_at(self, score: float, standard: Standard) -> None:
        """A score that she has approved stands, whatever her later marks teach."""
        if self.scored and not self.by_teacher:
            kept = standard.score(self.scored.evidence, mark=score)
            self.score, self.scored = score, replace(self.scored, score=kept, proposed=score)
            self.feedback = self.feedback and replace(self.feedback, score=kept)


@dataclass(frozen=True)
class Marked:
    task: Task
    papers: list[Paper]
    batch: ScoredBatch
    notes: list[MarkingProblem]


def usual_language(submissions: Sequence[Submission]) -> Language:
    languages = Counter(language_of(each.text) for each in submissions if each.text)
    return "zh" if languages["zh"] > languages["en"] else "en"


def untaught_standard(task: Task, marks: Mapping[str, Given], language: Language) -> Standard:
    """Also checks her marks against the scale, so that a slip shows before the slow work."""
    rubric, usual = built_in(language)
    scale = scale_for(task.scale, [given.mark for given in marks.values()], usual)
    dict(values_on(scale, marks))
    return Standard(language, scale, task.rubric or rubric)


def mark_essays(
    submissions: Sequence[Submission],
    evidence: Mapping[str, Evidence],
    marks: Mapping[str, Given],
    untaught: Standard,
    task: Task,
    embedder: Embedder,
    style_reader: Embedder | None = None,
    progress: Callable[[Iterable[str]], Iterable[str]] = iter,
) -> Marked:
    """`progress` is given the ids to go through when their style has to be read."""
    values, notes = dict(values_on(untaught.scale, marks)), []
    if style_reader and is_worth_reading(untaught.language, len(values)):
        try:
            evidence = {id_: with_style(evidence[id_], style_reader) for id_ in progress(evidence)}
        except MenoError as error:
            log.error("%s", error)
            notes.append(MarkingProblem("no_style", name=style_reader.name))
    topic = examine(task.topic, embedder) if task.topic else None
    # A title such as "Why?" names no subject, and every essay would be far from it.
    batch = score_batch(evidence, values, untaught, topic if topic and topic.essay.words else None)
    papers = [_paper(each, batch, values.get(each.id)) for each in submissions]

    if marks and not batch.standard.learned:
        notes.append(MarkingProblem("too_few_marks", fewest=FEWEST_MARKS))
    if marks and not task.scale:
        notes.append(MarkingProblem("scale_guessed", scale=untaught.scale))
    if unmeasured := [each.name for each in untaught.rubric.criteria if not each.aspects]:
        notes.append(MarkingProblem("unmeasured", names=unmeasured))
    if unreadable := [each.id for each in submissions if each.problem]:
        notes.append(MarkingProblem("unreadable", ids=unreadable))
    return Marked(task, papers, batch, notes)


def _paper(submission: Submission, batch: ScoredBatch, mark: float | None) -> Paper:
    scored = batch.essays.get(submission.id)
    if scored is None:
        return Paper(submission, mark, mark is not None, pupil=submission.name)
    essay, feedback = scored.evidence.essay, None
    if scored.evidence.is_readable:
        coaching = coach(essay, from_photo=submission.from_photo)
        # A pupil sees it only once her teacher has approved it.
        feedback = Feedback(batch.standard, scored.score, "teacher", coaching, essay.language)
    return Paper(
        submission, scored.score.overall, scored.by_teacher, scored, feedback, submission.name
    )


async def add_remarks(
    papers: Sequence[Paper], model: ChatModel, keep: Callable[[Paper], Awaitable[None]]
) -> list[MarkingProblem]:
    """`keep` is told of each paper as it is finished, so that an interruption loses little."""
    waiting = iter(papers)
    beyond_the_model = []

    async def work() -> None:
        for paper in waiting:
            if paper.scored and (feedback := paper.feedback):
                if not await can_remark(model, paper.scored.evidence.essay, feedback.language):
                    beyond_the_model.append(paper)
                    continue
                paper.remarks = await write_remarks(model, feedback.coaching, feedback.language)
            await keep(paper)

    workers = [asyncio.create_task(work()) for _ in range(_AT_ONCE)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
    return [MarkingProblem("no_remarks", count=len(beyond_the_model))] if beyond_the_model else []
