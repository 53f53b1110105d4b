"""What teachers call the columns of their tables, and when two ids are the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from bot.documents import Row, is_document

NAME = (
    *("pupil", "student", "student name", "pupil name", "full name", "author"),
    *("姓名", "学生", "学生姓名", "名字"),
)
NUMBER = (
    *("essay id", "text id", "student id", "pupil id", "student number", "number", "no"),
    *("file", "file name", "学号", "编号", "考号", "文件名"),
)
ID = (*NUMBER, "name", *NAME)
TEXT = (
    "essay text",
    "full text",
    "essay",
    "response",
    "answer",
    "submission",
    "作文",
    "正文",
    "作文内容",
)
SCORE = (
    "mark",
    "marks",
    "total",
    "overall",
    "points",
    "grade",
    "分数",
    "得分",
    "成绩",
    "总分",
    "等级",
)
# A "grade" may as well be the pupil's school year.
SURELY_SCORE = tuple(header for header in SCORE if header != "grade")
_NO_HEADER = re.compile(r"\(\d+\)")


def spill_after(column: str, name: str, row: Row) -> str:
    """The next cell, if a CSV row outruns its header: a comma may have cut this one in two."""
    headers = list(row.cells)
    later = headers[headers.index(column) + 1 :]
    outruns = any(row.cells[header] for header in later if _NO_HEADER.fullmatch(header))
    return row.cells[later[0]] if outruns and name.lower().endswith(".csv") else ""


def written_id(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", cell)


def id_key(id_: str) -> str:
    """Alike for "Mei_Chen" and "mei chen", and for "007" and a spreadsheet's "7.0"."""
    plain = unicodedata.normalize("NFKC", id_).casefold().strip()
    plain = re.sub(r"^0*(\d+?)(?:[.,]0+)?$", r"\1", plain)
    return re.sub(r"[\s_]+", "", plain)


class Ids:
    """Finds the essay that a teacher means by an id."""

    def __init__(self, ids: Iterable[str], names: Iterable[tuple[str, str]] = ()) -> None:
        self._exact = set(ids)
        self._loose: defaultdict[str, set[str]] = defaultdict(set)
        for id_, other in [*((id_, id_) for id_ in self._exact), *names]:
            self._loose[id_key(other)].add(id_)

    def find(self, cell: str) -> str | None:
        written = written_id(cell)
        if written in self._exact:
            return written
        stem = written.rpartition(".")[0] if is_document(written) else written
        found = self._loose.get(id_key(written)) or self._loose.get(id_key(stem), set())
        return next(iter(found)) if written and len(found) == 1 else None
