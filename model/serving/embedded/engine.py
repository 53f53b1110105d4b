"""llama.cpp's server, set up for a few pupils on a machine that has other work too."""

import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from model.errors import MenoError
from model.serving.cores import usable_cores

# Tokens, shared by all slots: about 1.5 GB for either default model.
_WINDOW = 8192
_CHINESE = "地球绕着太阳转，所以一年有四个季节。"


class Engine:
    def __init__(self, name: str, model: Path, adapter: Path | None, key: str, slots: int) -> None:
        self._key = key
        # llama.cpp's log can quote a prompt, so only what it says while loading is kept.
        with tempfile.TemporaryFile() as log:
            _send_output_to(log.fileno())
            try:
                self._server = start(parameters(name, model, adapter, key, slots))
            except RuntimeError:
                log.seek(0)
                raise _load_failure(log.read().decode(errors="replace"), model) from None
            finally:
                _send_output_to(os.open(os.devnull, os.O_WRONLY))
        self.address: str = self._server.listening_address

    def reads_tools(self) -> bool:
        return bool(self._ask("/props")["chat_template_caps"]["supports_tools"])

    def knows_chinese(self) -> bool:
        """A vocabulary that spells Chinese out in bytes was not trained on it."""
        tokens = self._ask("/tokenize", {"content": _CHINESE})["tokens"]
        return len(tokens) < 1.5 * len(_CHINESE)

    def _ask(self, path: str, body: object = None) -> Any:
        data = json.dumps(body).encode() if body else None
        request = Request(self.address + path, data, {"Authorization": f"Bearer {self._key}"})
        with build_opener(ProxyHandler({})).open(request) as response:
            return json.load(response)


def parameters(name: str, model: Path, adapter: Path | None, key: str, slots: int) -> Any:
    # OpenMP's threads spin for milliseconds by default, which starves them all on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(model)
    params.model_alias = {name}
    if adapter:
        params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(adapter), 1.0)]
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.ui = params.endpoint_slots = params.warmup = False
    params.verbosity = 1
    params.n_ctx, params.n_parallel, params.kv_unified = _WINDOW, slots, True
    # Other pupils' replies move on, and a cancellation is seen, only between batches.
    params.n_batch = params.n_ubatch = 256
    params.cache_idle_slots, params.cache_ram_mib = False, 1024
    for cpu in (params.cpuparams, params.cpuparams_batch):
        cpu.n_threads, cpu.poll = usable_cores(), 0
    return params


def start(params: Any) -> Any:
    import xllamacpp

    return xllamacpp.Server(params)


def _send_output_to(descriptor: int) -> None:
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)


def _load_failure(log: str, model: Path) -> MenoError:
    if re.search("lora|adapter", log.replace(str(model), ""), re.IGNORECASE):
        return MenoError("The adapter was trained on another model. Set MENO_MODEL to that one.")
    if "alloc" in log:
        return MenoError(f"Too little memory to run {model}. Set MENO_MODEL to a smaller model.")
    reason = re.search(r"error loading model: (.{1,120})", log)
    return MenoError(
        f"Cannot load {model}{f' ({reason[1]})' if reason else ''}. "
        "Delete it and fetch it again, or set MENO_MODEL to another model."
    )
