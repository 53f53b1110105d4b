"""From material to a file of examples, in the proportions of a mix."""

import asyncio
import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, starmap, zip_longest
from pathlib import Path
from random import Random
from typing import NoReturn

from pydantic import ValidationError
from tqdm import tqdm

from agents.examples.material import SEEDS, Material, read_material
from agents.examples.scribe import Scribe
from agents.examples.suppliers import DEFAULT_MIX, SUPPLIERS
from agents.examples.workshop import Supplier, Workshop, in_turn
from agents.outcome import Source
from agents.tools.web import WebSearch
from agents.turn import Toolkit
from model.data.held_out import OVERLAPS, HeldOut
from model.data.jsonl import refuse_to_overwrite, write_rows
from model.data.personal import Scrubber
from model.data.report import Report
from model.data.rows import ChatRow
from model.data.texts import with_texts
from model.errors import MenoError, ModelError
from model.serving.client import ChatModel
from model.serving.encoders import Embedder, Reranker
from prompts import LANGUAGES, Language, detect_language

# Rows in the hands of the drafting model at once, since a server writes faster in batches.
_DRAFTED_AT_ONCE = 16


async def build(
    sources: Sequence[Path],
    out: Path,
    *,
    embedder: Embedder,
    reranker: Reranker,
    drafter: ChatModel | None = None,
    count: int | None = None,
    mix: Mapping[str, float] = DEFAULT_MIX,
    languages: Collection[Language] = LANGUAGES,
    held_out: Sequence[Path] = (),
    names: Iterable[str] = (),
    seed: int = 0,
) -> Report:
    """With no sources, from the seed set.

    The mix is shared among the skills that the material serves. With a `count`, a skill that runs
    out falls short, and the report says so; without one, the scarcest skill sets the size.
    """
    sources = sources or sorted(SEEDS.glob("*.jsonl"))
    refuse_to_overwrite(out, [*sources, *held_out])
    _check(mix)
    report = Report()
    material = _usable(sources, HeldOut.read(held_out), languages, report)
    toolkit = Toolkit(
        model=Scribe(in_turn(), None), embedder=embedder, reranker=reranker, web=_NoWeb()
    )
    with tqdm(total=count, unit=" examples", disable=None, leave=False) as progress:
        maker = _Maker(toolkit, drafter, Scrubber(names), seed, report, progress)
        examples = await maker.in_proportion(material, mix, count)
    if not examples:
        raise MenoError(
            "No example passed. Add material for the skills of the mix, or let a model draft "
            f"with --draft.\n{report}"
        )
    Random(seed).shuffle(examples)
    write_rows(out, examples)
    report.kept = len(examples)
    report.counts.update(f"{example.skill}: {example.task}" for example in examples)
    return report


class _NoWeb(WebSearch):
    """Material never leaves the machine."""

    async def search(self, query: str, language: Language) -> list[Source]:
        return []


def _check(mix: Mapping[str, float]) -> None:
    if unknown := sorted(mix.keys() - DEFAULT_MIX.keys()):
        raise MenoError(
            f'The mix has no part "{unknown[0]}". Choose from {", ".join(DEFAULT_MIX)}.'
        )
    if not all(0 <= share < math.inf for share in mix.values()) or not any(mix.values()):
        raise MenoError("Give the mix shares of 0 or more, and at least one above 0.")


def _usable(
    sources: Sequence[Path], held_out: HeldOut, languages: Collection[Language], report: Report
) -> list[Material]:
    usable = []
    for row in chain.from_iterable(read_material(path, SUPPLIERS, report) for path in sources):
        if any(map(held_out.is_in, row.texts)):
            report.dropped[OVERLAPS] += 1
        elif set(languages) >= set(LANGUAGES) or _language_of(row) in languages:
            usable.append(row)
        else:
            report.dropped["in another language"] += 1
    return usable


def _language_of(row: Material) -> Language:
    return detect_language(max(row.texts, key=len))


@dataclass
class _Part:
    """One skill's material that is still to use, and the examples made so far."""

    waiting: deque[tuple[Supplier, Material]]
    examples: list[ChatRow] = field(default_factory=list)


@dataclass
class _Maker:
    toolkit: Toolkit
    drafter: ChatModel | None
    scrubber: Scrubber
    seed: int
    report: Report
    progress: "tqdm[NoReturn]"
    _seen: set[int] = field(default_factory=set)

    async def in_proportion(
        self, material: Sequence[Material], mix: Mapping[str, float], count: int | None
    ) -> list[ChatRow]:
        parts = {
            skill: _Part(deque(self._in_order(skill, material))) for skill in mix if mix[skill]
        }
        for skill, part in parts.items():
            await self._fill(part, 1)
            if not part.examples:
                self.report.notes.append(f"The material gave no example for {skill}.")
        shares = {skill: mix[skill] for skill, part in parts.items() if part.examples}
        if not shares:
            return []
        wanted = apportion(count or await self._most_in_proportion(parts, shares), shares)
        for skill, number in wanted.items():
            await self._fill(parts[skill], number)
            if (made := len(parts[skill].examples)) < number:
                self.report.notes.append(f"The material gave {made} of {number} for {skill}.")
        return [each for skill, number in wanted.items() for each in parts[skill].examples[:number]]

    async def _most_in_proportion(self, parts: dict[str, _Part], shares: dict[str, float]) -> int:
        """The skill that is furthest behind goes next, so that little is made and not used."""
        while True:
            behind = min(shares, key=lambda skill: len(parts[skill].examples) / shares[skill])
            made = len(parts[behind].examples)
            if not parts[behind].waiting:
                self.report.notes.append(f"The material for {behind} set the size of the mix.")
                return max(len(shares), int(made / shares[behind] * sum(shares.values())))
            await self._fill(parts[behind], made + (_DRAFTED_AT_ONCE if self.drafter else 1))

    def _in_order(
        self, skill: str, material: Sequence[Material]
    ) -> Iterator[tuple[Supplier, Material]]:
        """The suppliers take turns, so that a large set does not crowd out a small one."""
        queues = []
        for supplier in (each for each in SUPPLIERS if each.skill == skill):
            rows = [row for row in material if supplier in row.suppliers]
            Random(f"{self.seed} {supplier.make.__name__}").shuffle(rows)
            queues.append([(supplier, row) for row in rows])
        return filter(None, chain.from_iterable(zip_longest(*queues)))

    async def _fill(self, part: _Part, number: int) -> None:
        while part.waiting and (missing := number - len(part.examples)) > 0:
            size = min(missing, len(part.waiting), _DRAFTED_AT_ONCE if self.drafter else 1)
            batch = [part.waiting.popleft() for _ in range(size)]
            for example in chain.from_iterable(await asyncio.gather(*starmap(self._make, batch))):
                said = hash(example.model_dump_json(include={"messages"}))
                if said in self._seen:
                    self.report.dropped["made already"] += 1
                    continue
                self._seen.add(said)
                part.examples.append(example)
                self.progress.update()

    async def _make(self, supplier: Supplier, row: Material) -> list[ChatRow]:
        chance = Random(f"{self.seed} {supplier.make.__name__} {row.texts}")
        shop = Workshop(self.toolkit, self.drafter, chance, self.report.dropped)
        fields = with_texts(row.fields, self.scrubber.for_dialogue(row.texts))
        examples = []
        try:
            async for example in supplier.make(supplier.takes.model_validate(fields), shop):
                examples.append(example.model_copy(update={"skill": supplier.skill}))
        except ValidationError:
            self.report.dropped["too long without its personal details"] += 1
        except ModelError:
            reason = "the model's draft is unusable" if self.drafter else "needs --draft"
            self.report.dropped[reason] += 1
        return examples


def apportion(count: int, shares: Mapping[str, float]) -> dict[str, int]:
    """Whole numbers that add up to `count`; what is left over goes to the largest remainders."""
    exact = {name: count * share / sum(shares.values()) for name, share in shares.items()}
    whole = {name: int(number) for name, number in exact.items()}
    by_remainder = sorted(exact, key=lambda name: whole[name] - exact[name])
    for name in islice(by_remainder, count - sum(whole.values())):
        whole[name] += 1
    return whole
