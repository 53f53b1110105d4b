"""From files to a file of questions, for the command line."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pydantic import BaseModel
from tqdm import tqdm

from agents.outcome import Source
from agents.quizzes.checks import faults
from agents.quizzes.facts import questions_from_forms, questions_from_table
from agents.quizzes.making import MOST_QUESTIONS, make_questions, shortfall
from agents.quizzes.question import OpenQuestion, Question
from agents.turn import Toolkit
from bot.documents import UnreadableFile, read_bytes
from bot.library.folders import files_in
from bot.papers.facts import read_facts
from bot.papers.forms import holds_forms, read_forms
from bot.papers.material import Material, read_material
from bot.papers.saving import check_destination, files_for, save
from bot.services import open_toolkit
from bot.settings import load_settings
from model.data.jsonl import read_rows
from model.errors import MenoError, ModelUnavailable
from prompts.markup import unescape

USUAL_COUNT = 10

_Maker = Callable[[Toolkit], AsyncGenerator[Question | OpenQuestion, None]]


@dataclass(frozen=True)
class Order:
    path: Path
    out: Path
    count: int | None
    title: str
    seed: int | None


class _SavedQuestion(BaseModel):
    question: str
    options: tuple[str, ...]
    answer: int
    rationale: str = ""
    text: str = ""


def from_material(order: Order, topic: str, exemplars: Path | None) -> None:
    files = files_in([order.path], shelved=())
    check_destination(order.out, [*files.values(), *filter(None, [exemplars])])
    approved = list(_read_questions(exemplars)) if exemplars else []
    material = list(_read_each(files, forgiving=order.path.is_dir()))
    if not material:
        raise MenoError(f"{order.path} has no file that can be read. Name a document or a picture.")
    sources = [source for each in material for source in each.sources]
    pictures = [picture for each in material for picture in each.pictures]
    count = order.count or USUAL_COUNT

    def make(toolkit: Toolkit) -> AsyncGenerator[Question, None]:
        return make_questions(
            sources,
            count,
            toolkit,
            approved=approved,
            topic=topic,
            pictures=pictures,
            seed=order.seed,
        )

    _deliver(make, count, order)


def from_facts(order: Order) -> None:
    check_destination(order.out, [order.path])
    if holds_forms(order.path):
        forms = [given for given, _ in islice(read_forms(order.path), order.count)]
        if not forms:
            raise MenoError(f"{order.path} is empty. Write a logical form on each line.")
        _deliver(lambda toolkit: questions_from_forms(forms, toolkit), len(forms), order)
        return
    count, seed = order.count or USUAL_COUNT, order.seed
    if count > MOST_QUESTIONS:
        raise MenoError(f"A quiz has at most {MOST_QUESTIONS} questions. Lower --count.")
    table = read_facts(order.path.name, read_bytes(order.path))
    _deliver(lambda toolkit: questions_from_table(table, count, toolkit, seed=seed), count, order)


def _deliver(make: _Maker, count: int, order: Order) -> None:
    """What was made before the model went down is saved all the same."""
    made: list[Question | OpenQuestion] = []

    async def run() -> None:
        async with open_toolkit(load_settings()) as toolkit, aclosing(make(toolkit)) as questions:
            with tqdm(total=count, unit=" questions", leave=False, disable=None) as progress:
                async for question in questions:
                    made.append(question)
                    progress.update()

    try:
        asyncio.run(run())
    except (ModelUnavailable, KeyboardInterrupt):
        _save(made, order)
        raise
    if not made:
        raise MenoError(unescape(shortfall(0, count, "en")))
    _save(made, order)
    if len(made) < count:
        print(unescape(shortfall(len(made), count, "en")), file=sys.stderr)


def _save(made: list[Question | OpenQuestion], order: Order) -> None:
    if made:
        save(
            made,
            order.out,
            order.title or Path(order.path.absolute().name.removesuffix(".gz")).stem,
        )
        names = ", ".join(map(str, files_for(order.out)))
        print(f"Wrote {len(made)} question{'s' * (len(made) > 1)}: {names}")


def _read_each(files: dict[str, Path], *, forgiving: bool) -> Iterator[Material]:
    """One bad file in a folder is named and passed over."""
    for name, file in files.items():
        try:
            yield read_material(name, read_bytes(file))
        except UnreadableFile as error:
            if not forgiving:
                raise
            print(f"Skipped: {error}", file=sys.stderr)


def _read_questions(path: Path) -> Iterator[Question]:
    for number, row in enumerate(read_rows(path, _SavedQuestion), start=1):
        source = Source(path.name, "", row.text)
        question = Question(row.question, row.options, row.answer, row.rationale, source)
        if blocking := [fault for fault in faults(question) if fault.blocks]:
            raise MenoError(f"{path}, question {number}: {unescape(blocking[0].say('en'))}")
        yield question
