"""Model files, from a local folder, the download cache or the hub."""

from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from model.errors import MenoError


def converted_dir() -> Path:
    """Where converted models are kept: outside the home, so a new home costs no download."""
    return user_cache_path("meno", appauthor=False, ensure_exists=True)


def fetch(name: str, patterns: Sequence[str], hub_url: str | None = None) -> Path:
    """The folder that holds the model's files: `name` itself, or its download."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=list(patterns), endpoint=hub_url))
    except OSError as error:
        raise MenoError(f"Cannot download {name}. Set MENO_HUB_URL to a mirror.") from error
