"""A school in a temporary folder, in mid-term. It inherits no settings but the models'."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory
from urllib.request import getproxies

from sqlalchemy import Connection, insert, select

from agents.lessons.records import ATTEMPTED, JudgedAttempt, Misconception
from agents.turn import Toolkit
from bot.bench.inputs import COURSE, PUPILS, UNLOCKED, Inputs, run_of
from bot.channels.terminal import Terminal
from bot.delivery.post import Post
from bot.feedback import corrections
from bot.library.catalogue import shelve
from bot.library.intake import Intake
from bot.messages import Address, Incoming
from bot.quizzes import catalogue
from bot.school import people
from bot.school.assignments.sheet import MOST_PROBLEMS
from bot.services import Services
from bot.settings import Settings
from bot.store.database import Database
from bot.store.tables.school import classes, learning_events, memberships
from model.errors import MenoError

_CLASS = select(classes.c.id).filter_by(name="Bench").scalar_subquery()
_ATTEMPTS_EACH = 10


@dataclass(frozen=True)
class School:
    folder: Path
    database: Database
    # Of the models, by their names in `Settings`.
    settings: Mapping[str, object]

    @asynccontextmanager
    async def running(
        self, *command: str, **more: object
    ) -> AsyncIterator[asyncio.subprocess.Process]:
        """A `meno` command, where it can see neither the operator's `.env` nor her settings."""
        own = {**self.settings, **more, "home": self.folder / "home", "web_search": "off"}
        environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("MENO_")}
        environment["no_proxy"] = f"127.0.0.1,{getproxies().get('no', '')}"
        environment |= {f"MENO_{name.upper()}": str(value) for name, value in own.items() if value}
        with self._log.open("ab") as log:
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", "from bot.cli.main import main; main()", *command),
                env=environment,
                cwd=self.folder,
                stdin=PIPE,
                stdout=PIPE,
                stderr=log,
                limit=2**24,
            )
        try:
            yield child
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()

    def failure(self, what: str) -> MenoError:
        return MenoError(f"The bench's {what} failed. Its log ends: {self.last_logged}")

    @property
    def last_logged(self) -> str:
        return self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]

    @property
    def _log(self) -> Path:
        return self.folder / "log"


@asynccontextmanager
async def open_school(
    inputs: Inputs, toolkit: Toolkit, model_settings: Mapping[str, object]
) -> AsyncIterator[School]:
    with TemporaryDirectory(prefix="meno-bench-") as name:
        # Unlike the constructor, this reads nothing from the environment.
        settings = Settings.model_construct(home=Path(name, "home"), web_search=False)
        with Database.open(settings) as database:
            await _set_work(Services(settings, database, toolkit), inputs)
            await database.write(_fill_class, inputs)
            intake = Intake(database, toolkit.embedder, None, COURSE)
            await asyncio.to_thread(list, intake.of_file(as_markdown(inputs.library).encode()))
            await database.write(shelve, intake.draft)
            yield School(Path(name), database, model_settings)


def as_markdown(passages: list[str]) -> str:
    return "\n\n".join(f"# Part {number}\n\n{text}" for number, text in enumerate(passages, 1))


def enrol(tx: Connection, channel: str, account: str, *, teacher: bool = False) -> int:
    address = Address(channel=channel, chat=account)
    person = people.register(tx, Incoming(id="", address=address, user=account, as_teacher=teacher))
    tx.execute(insert(memberships).values(person_id=person.id, class_id=_CLASS, teaches=teacher))
    return person.id


async def _set_work(services: Services, inputs: Inputs) -> None:
    terminal = services.channels[Terminal.name] = Terminal(Post(services))

    def sheets(problems: list[str]) -> list[str]:
        starts = range(0, len(problems), MOST_PROBLEMS)
        return ["/assign\n" + "\n\n".join(problems[at : at + MOST_PROBLEMS]) for at in starts]

    problems, past = inputs.set_problems(), UNLOCKED * inputs.scale
    work = [*sheets(problems[:past]), "/unlock", *sheets(problems[past:])]
    for text in ("/class new Bench", "/switches digest off", *work):
        await terminal.ask_for_all(terminal.incoming("teacher", text, teacher=True))
    await terminal.ask_for_all(terminal.incoming("colleague", "/class new Other", teacher=True))


def _fill_class(tx: Connection, inputs: Inputs) -> None:
    class_id = tx.execute(select(_CLASS)).scalar_one()
    for question, answer in inputs.corrections():
        corrections.add(tx, class_id=class_id, question=question, answer=answer)
    author = enrol(tx, Terminal.name, "author", teacher=True)
    quiz = catalogue.add_draft(tx, author, class_id, "Spiders", inputs.quiz())
    catalogue.approve(tx, quiz, class_id)
    catalogue.assign(tx, quiz.id, None)
    for number in range(PUPILS * inputs.scale):
        pupil = {"person_id": enrol(tx, Terminal.name, f"Pupil {number}"), "kind": ATTEMPTED}
        attempts = (
            JudgedAttempt(
                problem=each.problem,
                verdict="right" if place % 2 else "wrong",
                answer=str(place),
                said=each.student_solution,
                misconception=None if place % 2 else Misconception.WRONG_OPERATION,
            )
            for place, each in enumerate(run_of(inputs.problems, number, _ATTEMPTS_EACH))
        )
        rows = [{**pupil, "about": "", "details": each.model_dump()} for each in attempts]
        tx.execute(insert(learning_events), rows)
