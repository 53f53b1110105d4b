"""Typed rows in JSON Lines files, plain or gzipped."""

import gzip
import os
import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from model.errors import MenoError

Row = TypeVar("Row", bound=BaseModel)

# A row is read whole, and a small gzip file can hold a line that is larger than memory.
LONGEST_LINE = 20_000_000


def read_rows(path: Path, row_type: type[Row]) -> Iterator[Row]:
    """Blank lines are skipped; a bad row is named by its line."""
    for number, line in read_lines(path):
        yield parse_row(line, row_type, where=f"{path}, line {number}")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    opener = gzip.open if _is_gzipped(path) else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(iter(lambda: lines.readline(LONGEST_LINE), ""), start=1):
                if len(line) == LONGEST_LINE and not line.endswith("\n"):
                    raise MenoError(
                        f"{path}, line {number} reaches the limit of {LONGEST_LINE:,} characters. "
                        "Write one row a line, and split a longer text."
                    )
                if line.strip():
                    yield number, line.removesuffix("\n")
    except UnicodeDecodeError:
        raise MenoError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise MenoError(f"{path} is not a whole gzip file. Copy it again.") from None
    except OSError as error:
        raise MenoError(f"Cannot read {path}: {error.strerror}.") from None


def parse_row(line: str, row_type: type[Row], where: str) -> Row:
    try:
        return row_type.model_validate_json(line)
    except ValidationError as error:
        problem = first_problem(error).replace(" at line 1 column ", " at column ")
        if line.startswith("["):
            problem = "this is a JSON array. Write one row a line, as `jq -c '.[]'` does"
        raise MenoError(f"{where}: {problem}.") from None


def first_problem(error: ValidationError) -> str:
    """One line on what is wrong, without the value, which may be a secret or a pupil's words."""
    problem = error.errors(include_input=False)[0]
    field = ".".join(map(str, problem["loc"]))
    return f'"{field}": {problem["msg"]}' if field else problem["msg"]


def write_rows(path: Path, rows: Iterable[BaseModel]) -> None:
    with writing(path) as write:
        for row in rows:
            write(row)


@contextmanager
def writing(path: Path) -> Iterator[Callable[[BaseModel | str], None]]:
    """Gives a function that writes a row or a line. The file appears whole, or not at all."""
    if path.exists() and not path.is_file():
        raise MenoError(f"{path} is not a plain file. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            # With no name and no time in its header, the same rows give the same bytes.
            packed = gzip.GzipFile("", "wb", 6, file, mtime=0) if _is_gzipped(path) else None
            with packed or nullcontext(file) as stream:

                def write(row: BaseModel | str) -> None:
                    line = row if isinstance(row, str) else row.model_dump_json(exclude_none=True)
                    stream.write(f"{line}\n".encode())

                yield write
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def refuse_to_overwrite(out: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if out.resolve() == path.resolve() or (
            out.exists() and path.exists() and out.samefile(path)
        ):
            raise MenoError(f"Writing {out} would overwrite {path}. Name another file.")


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"
