"""What the trainers get from the rest of Meno: their files, and the guards that judge a reply."""

import asyncio
import hashlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from pydantic import Field

from agents.evals import switches
from agents.examples.build import build
from agents.examples.material import SEEDS
from agents.examples.suppliers import DEFAULT_MIX
from bot.services import encoders
from bot.settings import Settings
from model.data.jsonl import read_rows, write_rows
from model.data.messages import as_stored
from model.data.rows import ChatRow, Pair, TextRow
from model.errors import MenoError
from model.training.job import digest, say
from model.training.practice import Exercise, Practice
from model.training.recipe import Recipe

_SKILLS = "skills.jsonl"


class _Passage(TextRow):
    text: str = Field(validation_alias="passage")


def practice(settings: Settings) -> Practice:
    _, reranker = encoders(settings)

    def relevance(row: Exercise, reply: str) -> float:
        return float(reranker.score(reply, [row.problem])[0])

    return Practice(
        prompt=lambda row: as_stored(switches.put_to(switches.ON, row)),
        faults={
            "leaks": switches.leaks,
            "asks_nothing": switches.asks_nothing,
            "gives_a_verdict": switches.judges_her,
        },
        # A reward for manner is gamed by a stock phrase, which has nothing to do with the problem.
        judges={"relevance": relevance},
    )


def find(folder: Path, name: str) -> Path | None:
    return next((file for file in (folder / name, folder / f"{name}.gz") if file.is_file()), None)


def gather(recipe: Recipe, folder: Path | None, out: Path, settings: Settings) -> dict[str, Path]:
    """The file for each name that a stage asks for. With no folder, Meno's own examples."""
    if folder is None:
        say(
            "With no --data, this run uses the few examples that come with Meno. They teach the "
            "switches, and little else: docs/training.md says what to give it."
        )
        return _built_in(recipe, out, settings)
    if not folder.is_dir():
        raise MenoError(f"There is no folder {folder}. Correct --data.")
    names = {stage.data for stage in recipe.stages.values()}
    files = {name: file for name in names if (file := find(folder, name))}
    material, exams = (sorted((folder / part).glob("*.jsonl*")) for part in ("material", "exams"))
    if material and _SKILLS in names - files.keys():
        files[_SKILLS] = _examples(recipe, material, exams, out, settings)
    return files


def _built_in(recipe: Recipe, out: Path, settings: Settings) -> dict[str, Path]:
    skills = _examples(recipe, sorted(SEEDS.glob("*.jsonl")), [], out, settings)
    texts, pairs = skills.with_name("texts.jsonl"), skills.with_name("pairs.jsonl")
    passages = dict.fromkeys(row.text for row in read_rows(SEEDS / "passages.jsonl", _Passage))
    write_rows(texts, (TextRow(text=text) for text in passages))
    write_rows(pairs, _asking_over_telling(list(read_rows(skills, ChatRow))))
    return {file.name: file for file in (texts, skills, pairs, SEEDS / "problems.jsonl")}


def _asking_over_telling(examples: list[ChatRow]) -> Iterator[Pair]:
    told = {e.messages[-2].content: e.messages[-1] for e in examples if e.task == "socrates_off"}
    for *prompt, asked in (e.messages for e in examples if e.task == "socrates_on"):
        if answer := told.get(prompt[-1].content):
            yield Pair(prompt=prompt, chosen=asked.content, rejected=answer.content)


def _examples(
    recipe: Recipe, material: list[Path], exams: list[Path], out: Path, settings: Settings
) -> Path:
    """Built once for each material and settings, so that a run that goes on has the same rows."""
    wanted, seed = recipe.examples, recipe.setup.seed
    origin = f"{wanted} {seed} {[*map(digest, material)]} {[*map(digest, exams)]}"
    file = out / "data" / hashlib.sha256(origin.encode()).hexdigest()[:12] / _SKILLS
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_name(".lock")):
        if not file.exists():
            embedder, reranker = encoders(settings)
            building = build(
                material,
                file,
                embedder=embedder,
                reranker=reranker,
                count=wanted.count,
                mix=wanted.mix or DEFAULT_MIX,
                languages=wanted.languages,
                held_out=exams,
                seed=seed,
            )
            say(f"examples:\n{asyncio.run(building)}")
    return file
