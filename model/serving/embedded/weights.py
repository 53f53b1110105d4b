"""From MENO_MODEL and MENO_ADAPTER to GGUF files, downloading and converting only once."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model.errors import MenoError
from model.serving.adapter import Adapter
from model.serving.hub import NotOnHub, converted_dir, fetch, writing_to

# The first that can be downloaded is the default.
DEFAULTS = ("Qwen/Qwen3-4B-GGUF", "HuggingFaceTB/SmolLM2-1.7B-Instruct")

_CHECKPOINT = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model*.safetensors",
)
_QUANTIZED = ("*[Qq]4_[Kk]_[Mm]*.gguf", "*[Qq]8_0*.gguf")
# Raise this when the conversion changes, so that older copies are made again.
_FORMAT = 1


@dataclass(frozen=True)
class ModelCache:
    """Gives the GGUF file for a name, and tells the operator of any long wait."""

    hub_url: str | None
    notify: Callable[[str], None]

    def default(self) -> tuple[str, Path]:
        choice = converted_dir() / "default-model.txt"
        if choice.exists() and (name := choice.read_text("utf-8").strip()):
            return name, self.model(name)
        for name in DEFAULTS:
            self.notify(f"Fetching {name}. This is done once.")
            try:
                file = self.model(name)
            except NotOnHub:
                self.notify(f"{name} cannot be downloaded from here.")
                continue
            with writing_to(choice.parent):
                choice.write_text(name, "utf-8")
            return name, file
        raise MenoError(
            "No model could be downloaded. Set MENO_HUB_URL to a mirror, "
            "MENO_MODEL to a folder or GGUF file, or MENO_MODEL_URL to a server."
        )

    def model(self, name: str) -> Path:
        local = Path(name).expanduser()
        if local.is_file():
            return _gguf(local, "MENO_MODEL")
        if name.lower().endswith(".gguf"):
            raise MenoError(f"There is no file {name}. Correct MENO_MODEL.")
        if (local / "adapter_config.json").exists():
            raise MenoError(f"{name} is an adapter. Name it in MENO_ADAPTER, not MENO_MODEL.")
        target = _place(local, _state(local) if local.is_dir() else name)
        if target.exists():
            return target

        quantized = name.upper().endswith("-GGUF")
        folder = fetch(name, _QUANTIZED[:1] if quantized else _CHECKPOINT, self.hub_url)
        if any(folder.glob("model*.safetensors")):
            from model.serving.embedded.convert import convert_model

            return self._make(target, name, lambda draft: convert_model(folder, draft))
        for pattern in _QUANTIZED:
            # Of a model in several parts, llama.cpp is given the first.
            if files := sorted(fetch(name, [pattern], self.hub_url).glob(pattern)):
                return _gguf(files[0], "MENO_MODEL")
        if files := sorted(folder.glob("*.gguf")):
            return _gguf(files[0], "MENO_MODEL")
        raise MenoError(f"{name} holds no safetensors or GGUF weights. Correct MENO_MODEL.")

    def adapter(self, name: str, base: Path) -> Path:
        local = Path(name).expanduser()
        if local.is_file():
            return _gguf(local, "MENO_ADAPTER")
        target = _place(local, f"{_state(Adapter.read(local).folder)} {base}")
        if target.exists():
            return target
        from model.serving.embedded.convert import convert_adapter

        return self._make(target, name, lambda draft: convert_adapter(local, base, draft))

    def _make(self, target: Path, name: str, convert: Callable[[Path], None]) -> Path:
        from filelock import FileLock

        self.notify(f"Converting {name}. This is done once.")
        draft = target.with_suffix(".part")
        with writing_to(target.parent), FileLock(target.with_suffix(".lock")):
            if not target.exists():
                try:
                    convert(draft)
                    draft.replace(target)
                finally:
                    draft.unlink(missing_ok=True)
        return target


def _gguf(file: Path, setting: str) -> Path:
    with file.open("rb") as opened:
        if opened.read(4) != b"GGUF":
            raise MenoError(f"{file} is not a GGUF file. Set {setting} to one, or to a folder.")
    return file


def _state(folder: Path) -> str:
    """Changes when the folder's files do, as when a model is trained again in place."""
    files = sorted(file for file in folder.resolve().iterdir() if file.is_file())
    return str([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _place(source: Path, identity: str) -> Path:
    digest = hashlib.sha256(f"{_FORMAT} {identity}".encode()).hexdigest()[:12]
    label = re.sub(r"[^\w.-]", "_", source.name)[:60]
    return converted_dir() / f"{label}-{digest}.gguf"
