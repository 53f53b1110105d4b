"""Keeps the first of each set of near-duplicate rows, in order and byte for byte."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np
from tqdm import tqdm

from model.data.held_out import OVERLAPS, HeldOut
from model.data.jsonl import parse_row, read_lines, refuse_to_overwrite, writing
from model.data.report import Report
from model.data.rows import AnyRow, ChatRow, Pair, TextRow, TrainingRow
from model.data.twins import NO_TWIN, Cpu, Device, Vectors, find_twins, on_disk
from model.errors import MenoError
from model.serving.encoders import Embedder
from prompts import Switches, detect_language
from prompts.language import HAN

# EduChat's paper; its released script in effect uses 0.955.
THRESHOLD = 0.7

InDigits = Callable[[str], str]

_NUMBER = re.compile(
    r"(?:(?<![A-Za-z\d)\]}%-])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?"
)
_OPERATION = re.compile(
    r"(?<![\d.])(\d[\d.]*[a-z]?|(?<![a-z])[a-z])[)}]? ?([-+*/^:<>{]) ?"
    r"(?=[$({]*(\d+(?:\.\d+)?|[a-z](?![a-z])))"
)
_WORDS_FOR_SIGNS = {
    sign: re.compile(rf"(?<=\d) ?(?:{words}) ?(?=\d)")
    for sign, words in {
        "+": "plus|加上?",
        "-": "minus|减去?",
        "*": "x|times|乘以?",
        "/": "divided by|除以",
    }.items()
}
_ORDINAL = re.compile(
    r"(?:(?<=he )|(?<=['’]s ))(?:first|second|third|fourth|fifth)\b"
    r"|第[一二三四五六七八九十]+|\b(?:I{2,3}|I[VX]|VI{1,3})\b"
)
_SIGNS = str.maketrans("×÷−–⁄", "*/--/")
# About what the embedder reads, in Latin letters; a Chinese character holds as much as three.
_READ_WIDTH = 600


def dedup(
    source: Path,
    out: Path,
    embedder: Embedder,
    *,
    in_digits: InDigits,
    threshold: float = THRESHOLD,
    held_out: Sequence[Path] = (),
    device: str = "cpu",
    vectors: Path | None = None,
) -> Report:
    """`in_digits` rewrites numbers that are spelled out. `vectors` holds one for each row."""
    refuse_to_overwrite(out, [source, *held_out, *filter(None, [vectors])])
    if not 0 < threshold <= 1:
        raise MenoError("The threshold is a cosine: give one above 0 and at most 1, such as 0.7.")
    if source.exists() and not source.is_file():
        raise MenoError(f"{source} is not a plain file, and it has to be read more than once.")
    search, report = _device(device), Report()
    evaluation = _Evaluation(HeldOut.read(held_out), embedder, in_digits, threshold)
    with writing(out) as write:
        lines, groups, copies = _grouped(source, evaluation, in_digits, report)
        # A row that is alone in its group has no twin, whatever its vector.
        groups = [group for group in groups if len(group) > 1]
        openings, endings = (
            (_given(vectors, len(lines)), None)
            if vectors
            else _embedded(source, len(lines), {row for group in groups for row in group}, embedder)
        )
        twins: dict[int, int] = {}
        for group in groups:
            found = find_twins(openings, threshold, search, among=np.array(group), endings=endings)
            pairs = zip(group, found.tolist(), strict=True)
            twins |= {row: twin for row, twin in pairs if twin != NO_TWIN}
        for row, twin in twins.items():
            report.drop(lines[row], "near-duplicate", lines[twin])
        for row, original in copies.items():
            report.drop(lines[row], "exact duplicate", lines[twins.get(original, original)])
        gone = {row.line for row in report.rows}
        for number, line in read_lines(source):
            if number not in gone:
                write(line)
    report.kept = report.read - len(gone)
    return report


def numbers_in(text: str, in_digits: InDigits) -> tuple[str, ...]:
    """Its numbers in any order, and its operations in theirs, since 9 - 3 is not 3 - 9."""
    written = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    spelled = in_digits(written)
    # "One day" and 一个 come and go with the wording, so a 1 counts only if it is written as 1.
    numbers = [n for n in map(_plain, _NUMBER.findall(spelled)) if n != "1"]
    numbers += [n for n in map(_plain, _NUMBER.findall(written)) if n == "1"]
    if not numbers:
        # Newton's first law is not his second. In a problem, such words vary with the wording.
        return tuple(sorted(set(_ORDINAL.findall(written))))
    for sign, words in _WORDS_FOR_SIGNS.items():
        spelled = words.sub(sign, spelled)
    operations = (re.sub("[a-z]", "x", "".join(each)) for each in _OPERATION.findall(spelled))
    # With no number in it, it is a unit such as m/s.
    return (*sorted(numbers), *(each for each in operations if re.search(r"\d", each)))


def _plain(number: str) -> str:
    number = number.replace(",", "")
    number = number.rstrip("0").removesuffix(".") if "." in number else number
    return number.lstrip("0") or "0"


class _Evaluation:
    def __init__(
        self, held_out: HeldOut, embedder: Embedder, in_digits: InDigits, threshold: float
    ) -> None:
        self._held_out, self._in_digits, self._threshold = held_out, in_digits, threshold
        self._embedder = embedder
        self._vectors = cache(lambda numbers: embedder.embed(self._problems[numbers]))
        self._problems: dict[tuple[str, ...], list[str]] = {}
        for question in held_out.questions:
            if len(numbers := numbers_in(question, in_digits)) > 1:
                self._problems.setdefault(numbers, []).append(question)

    def overlaps(self, said: Sequence[str]) -> bool:
        return any(self._held_out.is_in(text) or self._is_reworded(text) for text in said)

    def _is_reworded(self, text: str) -> bool:
        """A problem with the same numbers, in other words or in the other language."""
        if not self._problems or (key := numbers_in(text, self._in_digits)) not in self._problems:
            return False
        return bool((self._vectors(key) @ self._embedder.embed([text])[0]).max() >= self._threshold)


def _grouped(
    source: Path, evaluation: _Evaluation, in_digits: InDigits, report: Report
) -> tuple[list[int], list[list[int]], dict[int, int]]:
    """Each row's line, the sets of rows that may be merged, and the original of each copy."""
    lines: list[int] = []
    groups: defaultdict[bytes, list[int]] = defaultdict(list)
    originals: dict[bytes, int] = {}
    copies: dict[int, int] = {}
    for place, (number, row) in enumerate(_rows(source)):
        lines.append(number)
        said = _said(row)
        if evaluation.overlaps(said):
            report.drop(number, OVERLAPS)
            continue
        text = "\n".join(said)
        kind = (_setting(row), detect_language(text), numbers_in(text, in_digits))
        if (original := originals.setdefault(_digest((kind, text)), place)) != place:
            copies[place] = original
        else:
            groups[_digest(kind)].append(place)
    report.read = len(lines)
    return lines, list(groups.values()), copies


def _rows(source: Path) -> Iterator[tuple[int, TrainingRow]]:
    for number, line in read_lines(source):
        yield number, parse_row(line, AnyRow, where=f"{source}, line {number}").row


def _said(row: TrainingRow) -> list[str]:
    """Without the system prompt, which would make all rows alike."""
    if isinstance(row, TextRow):
        return [row.text]
    said = [message.content for message in row.messages if message.role != "system"]
    said += [
        call.function.model_dump_json() for each in row.messages for call in each.tool_calls or ()
    ]
    return [*said, row.chosen, row.rejected] if isinstance(row, Pair) else said


def _setting(row: TrainingRow) -> Hashable:
    """One problem under two settings of the switches is two lessons for the model."""
    if isinstance(row, TextRow):
        return (), None
    system = "\n".join(message.content for message in row.messages if message.role == "system")
    switches = tuple(sorted(Switches.stated_in(system).items()))
    return switches, row.task if isinstance(row, ChatRow) else "pair"


def _digest(value: Hashable) -> bytes:
    return blake2b(repr(value).encode(), digest_size=16).digest()


def _embedded(
    source: Path, count: int, wanted: set[int], embedder: Embedder
) -> tuple[Vectors, Vectors]:
    """The embedder reads only how a long row begins, so how it ends gets a vector too."""
    width = len(embedder.embed([""])[0]) if wanted else 1
    openings, endings = on_disk(count, width), on_disk(count, width)
    rows = ((place, row) for place, (_, row) in enumerate(_rows(source)) if place in wanted)
    for place, row in tqdm(rows, total=len(wanted), unit=" rows", disable=None, leave=False):
        text = "\n".join(_said(row))
        openings[place] = endings[place] = embedder.embed([text])[0]
        tail = text[-_READ_WIDTH:]
        read = _READ_WIDTH * len(tail) // (len(tail) + 2 * len(HAN.findall(tail)) or 1)
        if len(text) > read:
            endings[place] = embedder.embed([text[-read * 3 // 4 :]])[0]
    return openings, endings


def _given(path: Path, count: int) -> Vectors:
    try:
        vectors: Vectors = np.lib.format.open_memmap(path, mode="r")
    except ValueError:
        raise MenoError(f"{path} is not an array. Write it with numpy.save.") from None
    if vectors.ndim != 2 or len(vectors) != count or vectors.dtype.kind != "f":
        raise MenoError(f"{path} must hold {count} vectors of floats, one for each row.")
    lengths = np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)
    if len(bad := np.flatnonzero(~np.isfinite(lengths) | (lengths == 0))):
        raise MenoError(f"{path}: vector {bad[0] + 1} is zero or not a number. Embed it again.")
    return np.asarray(vectors)


def _device(name: str) -> Device:
    if name == "cpu":
        return Cpu()
    if name != "cuda":
        raise MenoError(f'There is no device "{name}". Choose cpu or cuda.')
    try:
        from model.data.twins_torch import Torch
    except ModuleNotFoundError:
        raise MenoError("A GPU needs torch. Install meno-tutor[train].") from None
    return Torch()
