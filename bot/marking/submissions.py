"""The essays in a folder, a zip or a table."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import TypeVar

from agents.essays.essay import MAX_CHARACTERS
from agents.essays.problem import MarkingProblem
from bot.documents import UnreadableFile, is_image, is_table, read_bytes, read_table, read_text
from bot.marking.columns import ID, NAME, SURELY_SCORE, TEXT, id_key, spill_after, written_id

MAX_ESSAYS = 5_000
MAX_UNZIPPED_MEGABYTES = 1_000

ReadText = Callable[[str, bytes, int], str]
Record = TypeVar("Record")


@dataclass(frozen=True)
class Submission:
    id: str
    text: str = ""
    # The pupil's name, and the teacher's mark, if the table of essays gave them.
    name: str = ""
    mark: str = ""
    from_photo: bool = False
    # Why there is no text.
    problem: str = ""


@dataclass(frozen=True)
class Handed:
    """A file whose bytes are fetched only when its turn comes."""

    name: str
    fetch: Callable[[], bytes]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_our_report(data: bytes) -> bool:
    return b'<meta name="generator" content="Meno">' in data[:500]


def rows_of(read: Callable[[str, bytes], Iterable[Record]], file: Handed) -> list[Record]:
    """Nothing, if it is some other kind of table."""
    try:
        return list(read(file.name, file.fetch()))
    except UnreadableFile:
        return []


def files_at(path: Path, besides: Collection[Path] = ()) -> list[Handed]:
    if not path.is_dir():
        return files_in(path.name, read_bytes(path))
    ours = {each.resolve() for each in besides}
    return [
        Handed(name, partial(read_bytes, found))
        for found in sorted(path.rglob("*"))
        if _is_meant(name := found.relative_to(path).as_posix())
        and found.is_file()
        and found.resolve() not in ours
    ]


def files_in(name: str, data: bytes) -> list[Handed]:
    """The members of a zip, or else the file itself."""
    if not is_zip(name):
        return [Handed(name, lambda: data)]
    try:
        archive = zipfile.ZipFile(BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise UnreadableFile(name, "damaged") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    if sum(member.file_size for member in members) > MAX_UNZIPPED_MEGABYTES * 2**20:
        raise UnreadableFile(name, "too_large", megabytes=MAX_UNZIPPED_MEGABYTES)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise UnreadableFile(name, "encrypted")
    handed = [Handed(_name_of(member), partial(_unzip, archive, member)) for member in members]
    return sorted((each for each in handed if _is_meant(each.name)), key=lambda each: each.name)


_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        return archive.read(member)
    except (zipfile.BadZipFile, NotImplementedError, EOFError, OSError, ValueError, zlib.error):
        raise UnreadableFile(_name_of(member), "damaged") from None


def _name_of(member: zipfile.ZipInfo) -> str:
    """A file's name is the pupil's. macOS and Chinese Windows do not say how they encoded it."""
    if not member.flag_bits & _NAME_IS_UTF8:
        for encoding in ("utf-8", "gb2312"):
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename


def _is_meant(name: str) -> bool:
    """Not what a system or an open document leaves beside the files."""
    litter = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
    return not any(part.startswith(litter) for part in PurePosixPath(name).parts)


def read_submissions(
    files: Sequence[Handed], read: ReadText = read_text
) -> Iterator[Submission | MarkingProblem]:
    """One file that cannot be read does not hold up a class: it is a submission with no text."""
    if len(files) > MAX_ESSAYS:
        raise MarkingProblem("too_many", limit=f"{MAX_ESSAYS:,}")
    documents = [file.name for file in files if not is_table(file.name)]
    ids = dict(zip(documents, _ids(documents), strict=True))
    for file in files:
        try:
            if is_table(file.name):
                yield from essays_in_table(file.name, file.fetch())
            elif not is_our_report(data := file.fetch()):
                text = read(file.name, data, MAX_CHARACTERS)
                yield Submission(ids[file.name], text, from_photo=is_image(file.name))
        except UnreadableFile as error:
            if len(files) == 1:
                raise
            if is_table(file.name):
                yield MarkingProblem("skipped_table", name=file.name)
            else:
                yield Submission(ids[file.name], problem=str(error))


def _ids(names: Sequence[str]) -> list[str]:
    """The shortest that tell the files apart: the name, with its folder, or with its ending too."""
    paths = list(map(PurePosixPath, names))
    ids = [path.stem for path in paths]
    for longer in ([str(path.parent / path.stem) for path in paths], list(names)):
        uses = Counter(map(id_key, ids))
        ids = [
            long if uses[id_key(id_)] > 1 else id_ for id_, long in zip(ids, longer, strict=True)
        ]
    return ids


def essays_in_table(name: str, data: bytes) -> Iterator[Submission]:
    optional = {"name": NAME, "score": SURELY_SCORE}
    for row in read_table(name, data, {"id": ID, "text": TEXT}, optional):
        id_, text = written_id(row.cells["id"]), row.cells["text"]
        if not id_:
            raise MarkingProblem("no_id", name=name, row=row.locator)
        if spill_after("text", name, row):
            raise MarkingProblem("split_essay", place=f"{name}, {row.locator}")
        submission = Submission(id_, text, row.cells["name"], row.cells["score"])
        if len(text) > MAX_CHARACTERS:
            too_long = UnreadableFile(id_, "too_long", characters=f"{MAX_CHARACTERS:,}")
            submission = replace(submission, text="", problem=str(too_long))
        yield submission


def check_batch(submissions: Sequence[Submission]) -> None:
    if not any(each.text for each in submissions):
        raise MarkingProblem("no_essays")
    if len(submissions) > MAX_ESSAYS:
        raise MarkingProblem("too_many", limit=f"{MAX_ESSAYS:,}")
    id_, uses = Counter(each.id for each in submissions).most_common(1)[0]
    if uses > 1:
        raise MarkingProblem("same_id", id=id_)
