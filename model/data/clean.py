"""From a file in any of the usual formats to rows that are fit to train on."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from model.data import grammar, quality
from model.data.jsonl import parse_row, read_lines, refuse_to_overwrite, writing
from model.data.personal import Scrubber, unaddressed
from model.data.report import Report
from model.data.rows import AnyRow, ChatRow, Pair, TextRow, TrainingRow
from model.data.texts import texts_in, with_texts
from model.errors import MenoError
from model.serving.client import ChatModel

# A server corrects faster in batches.
_ROWS_AT_ONCE = 16


async def clean(
    source: Path,
    out: Path,
    *,
    names: Iterable[str] = (),
    corrector: ChatModel | None = None,
    is_unfit: Callable[[str], bool] | None = None,
    skip_unreadable: bool = False,
) -> Report:
    """Fields that training does not use are left out, since they may name the pupil."""
    refuse_to_overwrite(out, [source])
    report, scrubber = Report(), Scrubber(names)

    def sound_rows() -> Iterator[TrainingRow]:
        for number, row in _readable(source, skip_unreadable, report):
            row = _mended(row)
            fault = quality.fault_in(row)
            if not fault and is_unfit and any(map(is_unfit, quality.replies_in(row))):
                fault = "unfit for pupils"
            if fault:
                report.drop(number, fault)
            else:
                yield _scrubbed(row, scrubber)

    with writing(out) as write:
        rows = iter(tqdm(sound_rows(), unit=" rows", disable=None, leave=False))
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            if corrector:
                batch = await asyncio.gather(*(_corrected(row, corrector, report) for row in batch))
            for row in batch:
                write(row)
            report.kept += len(batch)
    report.counts.update({f"removed: {kind}": count for kind, count in scrubber.removed.items()})
    return report


def _readable(source: Path, skip: bool, report: Report) -> Iterator[tuple[int, TrainingRow]]:
    for number, line in read_lines(source):
        report.read += 1
        try:
            row = parse_row(line, AnyRow, where=f"{source}, line {number}").row
        except MenoError as error:
            if not skip:
                raise MenoError(f"{error}\nMend the line, or add --skip-unreadable.") from None
            report.drop(number, "unreadable")
        else:
            yield number, row


def _mended(row: TrainingRow) -> TrainingRow:
    row = _rewritten(row, quality.tidied)
    if isinstance(row, ChatRow):
        row.messages = quality.up_to_last_reply(quality.in_turns(row.messages))
    elif isinstance(row, Pair) and not isinstance(row.prompt, str):
        row.prompt = quality.in_turns(row.prompt)
    return row


def _scrubbed(row: TrainingRow, scrubber: Scrubber) -> TrainingRow:
    scrub = scrubber.for_dialogue(list(texts_in(row.model_dump(exclude={"tools"}))))
    row = _rewritten(row, scrub)
    if isinstance(row, Pair):
        row.chosen, row.rejected = unaddressed(row.chosen), unaddressed(row.rejected)
    for message in () if isinstance(row, TextRow) else row.messages:
        if message.role == "assistant":
            message.content = unaddressed(message.content)
    return row


def _rewritten(row: TrainingRow, change: Callable[[str], str]) -> TrainingRow:
    """A copy, with the change made to all that anyone said in it."""
    row = row.model_copy(deep=True)
    row.id = with_texts(row.id, change)
    if isinstance(row, TextRow):
        row.text = change(row.text)
        return row
    if isinstance(row, Pair):
        row.chosen, row.rejected = change(row.chosen), change(row.rejected)
        if isinstance(row.prompt, str):
            row.prompt = change(row.prompt)
            return row
    for message in row.messages:
        message.content = change(message.content)
        for call in message.tool_calls or ():
            arguments = call.function.arguments
            call.function.arguments = {k: with_texts(v, change) for k, v in arguments.items()}
    return row


async def _corrected(row: TrainingRow, model: ChatModel, report: Report) -> TrainingRow:
    """Only the tutor's turns of a dialogue: a model must learn to read pupils as they write."""
    for message in row.messages if isinstance(row, ChatRow) else ():
        if message.role == "assistant":
            before, message.content = (
                message.content,
                await grammar.corrected(message.content, model),
            )
            report.counts["replies corrected"] += message.content != before
    return row
