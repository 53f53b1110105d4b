"""Sets two models the same exams, and compares what they scored and wrote."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from agents.evals.exams import NAMES, PROMISES, Exams, Script
from bot.cli.train_inputs import find
from bot.services import open_toolkit
from bot.settings import Settings
from model.errors import MenoError
from model.serving.config import ModelConfig
from model.training import launch
from model.training.comparison import Measure, paired, win_rate
from model.training.features import Reply
from model.training.job import say

_READ_TOKENS = 256


class Examiner:
    """All that can be wrong with its files is found before the first question."""

    def __init__(
        self, settings: Settings, folder: Path | None, judge: Path | None, limit: int
    ) -> None:
        files = {
            name: found for name in NAMES if folder and (found := find(folder, f"{name}.jsonl"))
        }
        if folder and not files:
            raise MenoError(f"{folder} holds none of {', '.join(NAMES)}, as .jsonl files.")
        self._settings, self._exams = settings, Exams.read(files, limit)
        self.replies: dict[str, dict[str, list[str]]] = {}
        self._reader = self._judge = None
        if judge or self._exams.answers:
            launch.prepare()
            from model.training.scorer import Reader, Scorer

            if judge:
                self._judge = Scorer.load(judge, settings.hub_url)
            if self._exams.answers:
                self._reader = Reader(settings.embedder, settings.hub_url, _READ_TOKENS, "cpu")
        left_out = [name for name in ("essays", "ceval", "answers") if name not in files]
        if missing := [*(f"{name}.jsonl" for name in left_out), *["--judge"] * (not judge)]:
            say(f"Some measures are left out, for lack of {', '.join(missing)}.")

    def compare(self, served: ModelConfig, candidate: ModelConfig) -> list[Measure]:
        # The candidate first: it is the one that may not load.
        new, old = self._sit("candidate", candidate), self._sit("served", served)
        marked = (
            paired(name, marks, new.marks[name], is_promise=name in PROMISES)
            for name, marks in old.marks.items()
        )
        return [*marked, *self._judged(old, new)]

    def _sit(self, role: str, config: ModelConfig) -> Script:
        chosen = self._settings.model_copy(update={"adapter": config.adapter})

        async def sit() -> Script:
            async with open_toolkit(chosen) as toolkit:
                say(f"Examining the {role} model: {await toolkit.model.check()}.")
                return await self._exams.sit(toolkit)

        script = asyncio.run(sit())
        self.replies[role] = script.replies
        return script

    def _judged(self, old: Script, new: Script) -> Iterator[Measure]:
        if self._reader:
            from model.training.bertscore import bertscores

            human = [row.messages[-1].content for row in self._exams.answers]
            scores = (bertscores(s.replies["answers"], human, self._reader) for s in (old, new))
            yield paired("answers: bertscore", *scores)
        if self._judge:
            problems = [row.problem for row in self._exams.problems]
            hints = old.replies["hints"], new.replies["hints"]
            theirs, ours = (self._judge.scores(list(map(Reply, problems, h))) for h in hints)
            yield win_rate(
                "hints: wins_at_equal_length",
                [round(after - before, 4) for before, after in zip(theirs, ours, strict=True)],
                [
                    (len(after) + 1) / (len(before) + 1)
                    for before, after in zip(*hints, strict=True)
                ],
            )
