"""What a PEFT adapter's folder says about itself."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from model.errors import MenoError

ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")
# Of those that Meno trains. vLLM sets memory aside for it when it starts.
HIGHEST_RANK = 64


@dataclass(frozen=True)
class Adapter:
    folder: Path
    base: str | None
    rank: int

    @classmethod
    def read(cls, folder: Path, fix: str = "Set MENO_ADAPTER to") -> Self:
        folder = folder.expanduser().absolute()
        try:
            config = json.loads((folder / "adapter_config.json").read_bytes())
            rank = max([config["r"], *(config.get("rank_pattern") or {}).values()])
            return cls(folder, config.get("base_model_name_or_path"), int(rank))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise MenoError(
                f"There is no LoRA adapter in {folder}. "
                f"{fix} the folder that holds its adapter_config.json."
            ) from None
