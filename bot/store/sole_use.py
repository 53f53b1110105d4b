"""Keeping a second server, or a restore, away from a SQLite home that is being served."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from model.errors import MenoError

# A server that was just told to stop may still be finishing its sends.
WAIT_SECONDS = 5.0


@contextmanager
def sole_use(home: Path, fix: str) -> Iterator[None]:
    try:
        held = FileLock(home / "serve.lock").acquire(timeout=WAIT_SECONDS)
    except Timeout:
        raise MenoError(f"A running `meno serve` is using {home}. {fix}") from None
    with held:
        yield
