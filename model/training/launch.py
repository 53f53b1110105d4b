"""What must be settled before the training libraries are imported."""

import os
import sys
from importlib.util import find_spec

from model.errors import MenoError

_LIBRARIES = ("torch", "transformers", "peft", "trl", "accelerate", "datasets")


def prepare() -> None:
    if missing := [name for name in _LIBRARIES if find_spec(name) is None]:
        raise MenoError(
            f"Training needs {', '.join(missing)}. "
            "Run `pip install --constraint constraints.txt '.[train]'` in Meno's folder."
        )
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")


def is_first_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def spread(processes: int | None, *, gpu: bool) -> None:
    """Become one copy of this command for each process, unless a launcher has done that."""
    if "RANK" in os.environ:
        return
    if gpu:
        import torch

        if not (found := torch.cuda.device_count()):
            raise MenoError("This recipe needs a GPU, and PyTorch finds none. Use the cpu recipe.")
        if (processes := processes or found) != found:
            raise MenoError(f"There are {found} GPUs. Choose some with CUDA_VISIBLE_DEVICES.")
    if processes and processes > 1:
        here = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
        launcher = [sys.executable, "-P", "-m", "torch.distributed.run", *here, "--no-python"]
        command = [f"--nproc-per-node={processes}", sys.executable, *sys.orig_argv[1:]]
        os.execv(sys.executable, [*launcher, *command])
