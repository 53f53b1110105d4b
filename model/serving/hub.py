"""Model files, from a local folder, the download cache or the hub."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from model.errors import MenoError

_PATIENCE_SECONDS = 20
_DISK_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS, errno.ENOTDIR}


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
    from huggingface_hub import HfApi, constants, errors, get_cached_repo_tree, snapshot_download

    snapshot = partial(snapshot_download, name, allow_patterns=list(patterns), endpoint=hub_url)
    try:
        with suppress(errors.CachedRepoTreeNotFoundError, errors.LocalEntryNotFoundError):
            # Only with the repository's listing can a half-finished download be told from a whole.
            get_cached_repo_tree(name)
            return Path(str(snapshot(local_files_only=True)))
        # The download asks this with no time limit, and a firewall may simply never answer.
        HfApi(hub_url).model_info(name, timeout=_PATIENCE_SECONDS)
        return Path(str(snapshot()))
    except errors.HFValidationError:
        raise MenoError(f"There is no model at {name}. Check the path or the name.") from None
    except errors.RepositoryNotFoundError:
        raise NotOnHub(f"The hub has no public model named {name}. Check the name.") from None
    except (OSError, ValueError, RuntimeError, httpx2.HTTPError) as error:
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            raise _unwritable(Path(constants.HF_HUB_CACHE), error) from error
        with suppress(errors.LocalEntryNotFoundError):  # a cache copied here may have no listing
            return Path(str(snapshot(local_files_only=True)))
        raise NotOnHub(
            f"Cannot download {name}. Check the network, set MENO_HUB_URL to a mirror, "
            "or name a folder that holds the model."
        ) from error


def _unwritable(folder: Path, error: OSError) -> MenoError:
    # NumPy reports a full disk as a short write, with no number.
    cause = error.strerror or "The disk is full"
    return MenoError(
        f"Cannot store the model in {folder}. {cause}. "
        "Make room, or set XDG_CACHE_HOME to another folder."
    )
