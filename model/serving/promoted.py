"""The adapters that were promoted, kept in the home in order. The last one is in service."""

import hashlib
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from model.serving.adapter import ADAPTER_FILES
from model.serving.config import ModelConfig

# With the model card, if there is one.
KEPT_FILES = (*ADAPTER_FILES, "README.md")


@dataclass(frozen=True)
class Promotions:
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "adapters"

    def history(self) -> list[Path]:
        try:
            return [self.folder / name for name in self._record.read_text("utf-8").split()]
        except (FileNotFoundError, NotADirectoryError):
            return []

    def current(self) -> Path | None:
        return next(reversed(self.history()), None)

    def keep(self, adapter: Path) -> Path:
        """A copy, so that training again changes nothing that is served.

        It is named by its weights, since vLLM caches prompts by an adapter's name.
        """
        digest = hashlib.sha256()
        for name in ADAPTER_FILES:
            with (adapter / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        kept = self.folder / f"meno-{digest.hexdigest()[:12]}"
        if not kept.exists():
            draft = kept.with_suffix(".part")
            draft.mkdir(parents=True, exist_ok=True)
            for path in filter(Path.exists, (adapter / name for name in KEPT_FILES)):
                shutil.copyfile(path, draft / path.name)
            draft.rename(kept)
        return kept

    def record(self, history: list[Path]) -> None:
        draft = self._record.with_suffix(".part")
        draft.write_text("".join(f"{adapter.name}\n" for adapter in history), "utf-8")
        draft.replace(self._record)

    @property
    def _record(self) -> Path:
        return self.folder / "promoted.txt"


def with_adapter(config: ModelConfig, adapter: Path | None) -> ModelConfig:
    """A server knows an adapter by name, and the embedded one by its folder."""
    if adapter is None:
        return config
    return replace(config, adapter=adapter.name if config.url else str(adapter))
