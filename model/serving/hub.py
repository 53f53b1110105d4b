"""Model files, from a local folder, the download cache or the hub."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from model.errors import MenoError


class NotOnHub(MenoError):
    """The hub is out of reach, or will not give this model."""


def converted_dir() -> Path:
    """Where converted models are kept: outside the home, so a new home costs no download."""
    folder = user_cache_path("meno", appauthor=False)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(folder, error) from error


def fetch(name: str, patterns: Sequence[str], hub_url: str | None = None) -> Path:
    """The folder that holds the model's files: `name` itself, or its download.

    A finished download is used without asking the hub.
    """
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import httpx2
    from huggingface_hub import constants, errors, get_cached_repo_tree, snapshot_download

    wanted = list(patterns)
    try:
        with suppress(errors.CachedRepoTreeNotFoundError, errors.LocalEntryNotFoundError):
            # Only with the repository's listing can a half-finished download be told from a whole.
            get_cached_repo_tree(name)
            return Path(snapshot_download(name, allow_patterns=wanted, local_files_only=True))
        return Path(snapshot_download(name, allow_patterns=wanted, endpoint=hub_url))
    except errors.HFValidationError:
        raise MenoError(f"There is no model at {name}. Check the path or the name.") from None
    except errors.RepositoryNotFoundError:
        raise NotOnHub(f"The hub has no public model named {name}. Check the name.") from None
    except (OSError, ValueError, RuntimeError, httpx2.HTTPError) as error:
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            raise _unwritable(Path(constants.HF_HUB_CACHE), error) from error
        raise NotOnHub(
            f"Cannot download {name}. Check the network, set MENO_HUB_URL to a mirror, "
            "or name a folder that holds the model."
        ) from error


_DISK_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS, errno.ENOTDIR}


def _unwritable(folder: Path, error: OSError) -> MenoError:
    # NumPy reports a full disk as a short write, with no number.
    cause = error.strerror or "The disk is full"
    return MenoError(
        f"Cannot store the model in {folder}. {cause}. "
        "Make room, or set XDG_CACHE_HOME to another folder."
    )
