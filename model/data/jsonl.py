"""Typed rows from JSON Lines files, plain or gzipped."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from model.errors import MenoError

Row = TypeVar("Row", bound=BaseModel)


def read_rows(path: Path, row_type: type[Row]) -> Iterator[Row]:
    """Blank lines are skipped; a bad row is named by its line."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                if line.strip():
                    yield _parse(line, row_type, where=f"{path}, line {number}")
    except UnicodeDecodeError:
        raise MenoError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise MenoError(f"{path} is not a whole gzip file. Copy it again.") from None
    except OSError as error:
        raise MenoError(f"Cannot read {path}: {error.strerror}.") from None


def first_problem(error: ValidationError) -> str:
    """One line on what is wrong, without the value, which may be a secret or a pupil's words."""
    problem = error.errors(include_input=False)[0]
    field = ".".join(map(str, problem["loc"]))
    return f'"{field}": {problem["msg"]}' if field else problem["msg"]


def _parse(line: str, row_type: type[Row], where: str) -> Row:
    try:
        return row_type.model_validate_json(line)
    except ValidationError as error:
        raise MenoError(f"{where}: {first_problem(error)}.") from None
