"""Files of logical forms and relation paths."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, field_validator

from agents.outcome import Source
from agents.quizzes.facts.forms import BadForm, Operation, from_path, parse
from agents.quizzes.facts.making import GivenForm
from bot.documents.section import one_line
from model.data.jsonl import parse_row, read_lines
from model.errors import MenoError

_FORM_NAMES = ("logical_form", "s_expression", "s_expr", "form")


class _Row(BaseModel):
    logical_form: str = Field("", validation_alias=AliasChoices(*_FORM_NAMES))
    path: list[str] = []
    entities: dict[str, str | None] = {}
    answers: list[str | int | float] = Field([], validation_alias=AliasChoices("answers", "answer"))
    question: str = ""

    @field_validator("answers", mode="before")
    @classmethod
    def _as_a_list(cls, answers: object) -> object:
        return answers if isinstance(answers, list) else [] if answers is None else [answers]

    def form(self) -> Operation:
        names = {key: one_line(name) for key, name in self.entities.items() if name}
        if self.logical_form:
            return parse(one_line(self.logical_form), names)
        if not self.path:
            raise BadForm('a row needs "logical_form" or "path"')
        return from_path(list(map(one_line, self.path)))

    def known_answers(self) -> tuple[str, ...]:
        last = [self.path[-1].replace("_", " ")] if len(self.path) % 2 else []
        answers = (one_line(str(each)) for each in self.answers or last)
        # GrailQA has "null" for an answer that has no name.
        return tuple(dict.fromkeys(each for each in answers if each not in ("", "null")))


def holds_forms(path: Path) -> bool:
    """Any other file is a table of facts."""
    name = path.name.lower().removesuffix(".gz")
    if not name.endswith((".jsonl", ".txt")):
        return False
    _, first = next(read_lines(path), (0, ""))
    return name.endswith(".txt") or any(
        f'"{key}"' in first for key in (*_FORM_NAMES, "path", "entities")
    )


def read_forms(path: Path) -> Iterator[tuple[GivenForm, str]]:
    """Each with the question that its row has, if any. A line may be a bare S-expression."""
    for number, line in read_lines(path):
        where = f"{path}, line {number}"
        is_bare = not line.lstrip().startswith("{")
        row = _Row(logical_form=line) if is_bare else parse_row(line, _Row, where)
        try:
            form = row.form()
        except BadForm as error:
            raise MenoError(f"{where}: {error}.") from None
        source = Source(path.name, f"line {number}", row.logical_form or " → ".join(row.path))
        yield GivenForm(form, row.known_answers(), source), row.question
