"""The command that starts vLLM for a model and its adapter."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from model.errors import MenoError
from model.serving.adapter import HIGHEST_RANK, Adapter
from model.serving.config import ModelConfig

DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
# The only values that vLLM takes for --max-lora-rank.
_RANKS = (8, 16, 32, 64, 128, 256, 320, 512)
_TOOL_PARSERS = {"llama-3": "llama3_json", "mistral": "mistral"}


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    environment: dict[str, str] = field(repr=False)

    def run(self) -> None:
        """Become vLLM, so that its signals and exit status are the command's own."""
        path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
        program = shutil.which("vllm", path=path)
        if program is None:
            raise MenoError(
                "vLLM is not installed. On a machine with a GPU, run `pip install '.[vllm]'` in "
                "Meno's folder. Without one, leave MENO_MODEL_URL unset: Meno then runs the model."
            )
        os.execve(program, self.arguments, {**os.environ, **self.environment})


def plan(
    config: ModelConfig,
    adapter_folder: Path | None,
    extra: Sequence[str],
    *,
    promotions: bool = False,
) -> Launch:
    """Everything is served under the name that the same settings make Meno ask for."""
    folder = adapter_folder or config.adapter
    adapter = Adapter.read(Path(folder)) if folder else None
    name = config.name or (adapter and adapter.base) or DEFAULT_MODEL
    parser = next(
        (known for sign, known in _TOOL_PARSERS.items() if sign in name.lower()), "hermes"
    )
    arguments = [
        *("vllm", "serve", str(Path(name).expanduser()), "--served-model-name", name),
        *("--host", "127.0.0.1", "--port", str(urlsplit(config.url or "").port or 8000)),
        *("--max-model-len", "auto"),
        *("--enable-prefix-caching", "--enable-prompt-tokens-details"),
        *("--enable-auto-tool-choice", "--tool-call-parser", parser),
    ]
    if adapter or promotions:
        needed = max(adapter.rank if adapter else 0, HIGHEST_RANK if promotions else 0)
        rank = next((rank for rank in _RANKS if rank >= needed), needed)
        arguments += ["--enable-lora", "--max-lora-rank", str(rank)]
    if adapter:
        module = {"name": config.adapter or adapter.folder.name, "path": str(adapter.folder)}
        arguments += ["--lora-modules", json.dumps(module)]

    environment = {"VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    if promotions:
        # Pupils are answered by one adapter while the candidate sits its exams.
        arguments += ["--max-loras", "2"]
        environment["VLLM_ALLOW_RUNTIME_LORA_UPDATING"] = "1"
    if config.key:  # every user of the machine can read a process's arguments
        environment["VLLM_API_KEY"] = config.key
    if config.hub_url:
        environment["HF_ENDPOINT"] = config.hub_url
    return Launch([*arguments, *extra], environment)
