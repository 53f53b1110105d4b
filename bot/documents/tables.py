"""Tables as teachers save them: any separator, a title above the header, blank rows."""

import csv
import gzip
import json
import re
import unicodedata
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from io import BytesIO, StringIO
from itertools import islice
from pathlib import PurePath
from typing import Any

from bot.documents.office import office_file
from bot.documents.section import MAX_TEXT_BYTES, UnreadableFile, decode, one_line, visible

# A spreadsheet's own last row.
LAST_ROW = 2**20
MAX_COLUMNS = 200
MAX_CELLS = 1_000_000
HEADER_WITHIN_ROWS = 20

# A column's name, and the other headers that mean the same: {"score": ["mark", "分数"]}.
Columns = Mapping[str, Sequence[str]]
_Grid = list[tuple[int, list[str]]]

# A remark after a header, as in "Score (out of 10)".
_REMARK = re.compile(r"\([^()]*\)")
_SUMMARY = {"total", "sum", "average", "mean", "合计", "总计", "平均", "平均分"}
_PROSE = re.compile(r"(?: \S{1,30}){4}|[\u3400-\u9fff]{9}|[，。]|[a-z]{4}\.$")
_SHORT_DEFINITION = re.compile(r"\S+ \S+ \S|[\u3400-\u9fff]{5}")


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. `sheet` is named only among several."""

    number: int
    cells: dict[str, str]
    sheet: str = ""

    @property
    def locator(self) -> str:
        return f"{self.sheet}, row {self.number}" if self.sheet else f"row {self.number}"


def is_table(name: str) -> bool:
    return _suffix(name) in {".csv", ".tsv", ".xlsx", ".jsonl"}


def read_table(
    name: str, data: bytes, required: Columns | None = None, optional: Columns | None = None
) -> list[Row]:
    """The rows of every sheet that has the required columns.

    Cells are text. Each row has the columns asked for, under the names asked for and empty when
    missing, and any others under their own headers, or as "(3)" where the third has none.
    """
    required = required or {}
    columns = {**required, **(optional or {})}
    if not is_table(name):
        raise UnreadableFile(name, "not_a_table")
    if name.lower().endswith(".gz"):
        data = _gunzip(name, data)
    if not data.strip():
        raise UnreadableFile(name, "empty")
    read = {".xlsx": _workbook, ".jsonl": _json_lines}.get(_suffix(name), _separated)
    sheets = {title: grid for title, grid in read(name, data).items() if grid}
    rows: list[Row] = []
    found_header = False
    for title, grid in sheets.items():
        if (start := _header_row(grid, required, columns)) is not None:
            found_header = True
            end = _end_of_records(grid) if required else len(grid)
            rows += _rows(
                grid[start : max(end, start + 1)], columns, sheet=title if len(sheets) > 1 else ""
            )
    if sheets and not found_header:
        raise UnreadableFile(name, "missing_columns", columns=", ".join(required))
    if not rows:
        raise UnreadableFile(name, "no_rows")
    return rows


def _header_row(grid: _Grid, required: Columns, columns: Columns) -> int | None:
    top = [cells for _, cells in grid[:HEADER_WITHIN_ROWS]]
    # A title or a date above the table fills fewer cells than the header does.
    filled = [sum(map(bool, cells)) for cells in top]
    for index, cells in enumerate(top):
        if required.keys() <= set(_names(cells, columns)) and (
            required or filled[index] > max(filled) / 2
        ):
            return index
    return None


def _end_of_records(grid: _Grid) -> int:
    """Totals and averages under a table are not records of it."""
    end = len(grid)
    while end and _plain(next(filter(None, grid[end - 1][1]))) in _SUMMARY:
        end -= 1
    return end


def _rows(grid: _Grid, columns: Columns, sheet: str) -> Iterator[Row]:
    (_, header), *body = grid
    if not columns.keys() & _names(header, columns) and _is_an_entry(header):
        header, body = [], grid
    width = max(len(cells) for _, cells in grid)
    names = _names(header + [""] * (width - len(header)), columns)
    blank = dict.fromkeys([*names, *columns], "")
    for number, cells in body:
        if cells != header:
            yield Row(number, blank | dict(zip(names, cells, strict=False)), sheet)


def _is_an_entry(cells: Sequence[str]) -> bool:
    """A glossary often has no header, and starts at once with a term and its definition."""
    is_defined = len(cells) == 2 and _SHORT_DEFINITION.match(cells[1]) is not None
    return is_defined or any(map(_PROSE.search, cells))


def _names(header: Sequence[str], columns: Columns) -> list[str]:
    """Where two headers could be one column, the column's earlier alias wins."""
    plain = list(map(_plain, header))
    named: dict[int, str] = {}
    for column, aliases in columns.items():
        places = (plain.index(key) for key in map(_plain, [column, *aliases]) if key in plain)
        if (place := next((place for place in places if place not in named), None)) is not None:
            named[place] = column
    names: list[str] = []
    for place, title in enumerate(map(one_line, header)):
        unusable = not title or title in names or title in columns
        names.append(named.get(place) or (f"{title} ({place + 1})".strip() if unusable else title))
    return names


def _plain(header: str) -> str:
    bare = _REMARK.sub("", unicodedata.normalize("NFKC", header))
    return "".join(filter(str.isalnum, bare.casefold()))


def _grid(name: str, rows: Iterable[tuple[int, Iterable[object]]]) -> _Grid:
    grid: _Grid = []
    width = 0
    for number, values in rows:
        cells = [_text(value) for value in islice(values, MAX_COLUMNS + 1)]
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        if len(grid) * width > MAX_CELLS or width > MAX_COLUMNS or number > LAST_ROW:
            raise UnreadableFile(
                name, "table_too_large", cells=f"{MAX_CELLS:,}", columns=MAX_COLUMNS
            )
        if cells:
            grid.append((number, cells))
    return grid


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False)
    return visible(str(value).replace("\r\n", "\n"))


def _separated(name: str, data: bytes) -> dict[str, _Grid]:
    text = decode(name, data)
    separator = max("\t;,，", key=lambda separator: _regular_rows(text, separator))
    reader = _csv_rows(text, separator, strict=separator != "\t")
    number = 0

    def numbered() -> Iterator[tuple[int, list[str]]]:
        nonlocal number
        for number, cells in enumerate(reader, start=1):
            if number > 1 or not "".join(cells).startswith("sep="):
                yield number, cells

    try:
        return {"": _grid(name, numbered())}
    except csv.Error:
        raise UnreadableFile(name, "bad_quotes", row=number + 1) from None


def _csv_rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _regular_rows(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into one and the same number of cells."""
    widths = Counter(map(len, islice(_csv_rows(text[: csv.field_size_limit()], separator), 50)))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _workbook(name: str, data: bytes) -> dict[str, _Grid]:
    from openpyxl import load_workbook

    # openpyxl warns of each feature that it would lose on saving, and nothing is saved.
    warnings.filterwarnings("ignore", module="openpyxl")
    with office_file(name, data) as file:
        sheets = {}
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                # Some programs declare a size that is not the sheet's own.
                sheet.reset_dimensions()
                rows = (map(_as_shown, row) for row in sheet.rows)
                sheets[sheet.title] = _grid(name, enumerate(rows, start=1))
        return sheets


def _as_shown(cell: Any) -> object:
    """A workbook keeps 78% as 0.78. A per cent sign in quotes is only a label."""
    if type(cell.value) in (int, float) and re.search("[0#]%", cell.number_format):
        return f"{cell.value * 100:.12g}%"
    return cell.value


def _json_lines(name: str, data: bytes) -> dict[str, _Grid]:
    records = {}
    for number, line in enumerate(StringIO(decode(name, data), newline=None), start=1):
        if line.strip():
            try:
                records[number] = dict(json.loads(line).items())
            except (ValueError, AttributeError, RecursionError):
                raise UnreadableFile(name, "bad_json", row=number) from None
    header = list(dict.fromkeys(key for record in records.values() for key in record))
    rows = [(number, map(record.get, header)) for number, record in records.items()]
    return {"": _grid(name, [(0, header), *rows])}


def _gunzip(name: str, data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_TEXT_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFile(name, "damaged") from None


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix
