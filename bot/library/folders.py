"""The files that some paths stand for, and the name that each is cited by."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from os.path import commonpath
from pathlib import Path

from bot.documents.section import one_line


def files_in(paths: Iterable[Path], shelved: Collection[str]) -> dict[str, Path]:
    """Files that share a name keep enough of their folders to tell them apart.

    One that was shelved with its folders keeps them when it is added again alone.
    """
    files = list(dict.fromkeys(file.absolute() for path in paths for file in _walk(path)))
    repeated = {name for name, count in Counter(file.name for file in files).items() if count > 1}
    roots = {name: commonpath([file for file in files if file.name == name]) for name in repeated}
    return {_name(file, Path(roots.get(file.name, file.parent)), shelved): file for file in files}


def _name(file: Path, root: Path, shelved: Collection[str]) -> str:
    names = [one_line(file.relative_to(folder).as_posix()) for folder in (root, *root.parents)]
    return next((name for name in reversed(names) if name in shelved), names[0])


def _walk(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for file in sorted(path.rglob("*")):
        if file.is_file() and not any(map(_is_litter, file.relative_to(path).parts)):
            yield file


def _is_litter(name: str) -> bool:
    """What systems and editors leave in a folder: hidden files, locks and thumbnails."""
    return name.startswith((".", "~$", "__MACOSX")) or name in {"Thumbs.db", "desktop.ini"}
