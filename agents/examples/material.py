"""The rows that examples are made from, each offered to the suppliers that can use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, JsonValue, RootModel, ValidationError

from agents.examples.workshop import Supplier
from model.data.jsonl import first_problem, parse_row, read_lines, read_rows
from model.data.report import Report
from model.data.texts import texts_in
from model.errors import MenoError

SEEDS = Path(__file__).with_name("seeds")

_Fields = RootModel[dict[str, JsonValue]]


class _Passage(BaseModel):
    id: str | int
    text: str


@dataclass(frozen=True)
class Material:
    fields: dict[str, JsonValue]
    suppliers: tuple[Supplier, ...]

    @cached_property
    def texts(self) -> list[str]:
        return list(texts_in(self.fields))


def read_material(path: Path, suppliers: Sequence[Supplier], report: Report) -> list[Material]:
    """A row that no skill can use is reported, and a file of nothing else is refused."""
    found: list[Material] = []
    passages: dict[str, str] | None = None
    first_misfit = ""
    for number, line in read_lines(path):
        report.read += 1
        where = f"{path}, line {number}"
        fields = parse_row(line, _Fields, where).root
        if "passage_id" in fields and "passage" not in fields:
            passages = _passages_beside(path) if passages is None else passages
            fields["passage"] = passages.get(str(fields["passage_id"]))
        misfits = {
            kind: _misfit(fields, kind) for kind in dict.fromkeys(s.takes for s in suppliers)
        }
        if takers := tuple(each for each in suppliers if misfits[each.takes] is None):
            found.append(Material(fields, takers))
        else:
            nearest = min(filter(None, misfits.values()), key=ValidationError.error_count)
            first_misfit = first_misfit or f"{where}: {first_problem(nearest)}"
            report.dropped[f"no skill can use the row (first at {first_misfit})"] += 1
    if not found:
        raise MenoError(
            f"{first_misfit or f'{path} is empty'}.\n"
            "No skill can use this file. `meno data build --help` lists the kinds of row."
        )
    return found


def _misfit(fields: dict[str, JsonValue], kind: type[BaseModel]) -> ValidationError | None:
    try:
        kind.model_validate(fields)
    except ValidationError as error:
        return error
    return None


def _passages_beside(path: Path) -> dict[str, str]:
    """Many questions share a passage, so a set may keep those in a file of their own."""
    for name in ("passages.jsonl", "passages.jsonl.gz"):
        if (beside := path.with_name(name)).exists():
            return {str(row.id): row.text for row in read_rows(beside, _Passage)}
    raise MenoError(f'{path} has a "passage_id". Put passages.jsonl ("id", "text") beside it.')
