"""What must be settled before the training libraries are imported."""

import ctypes
import os
import platform
import sys
from importlib.util import find_spec

from model.errors import MenoError

_LIBRARIES = ("torch", "transformers", "peft", "trl", "accelerate", "datasets")
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def prepare() -> None:
    if missing := [name for name in _LIBRARIES if find_spec(name) is None]:
        raise MenoError(
            f"Training needs {', '.join(missing)}. "
            "Run `pip install --constraint constraints.txt '.[train]'` in Meno's folder."
        )
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")


def keep_freed_memory() -> None:
    """glibc gives each large tensor back to the system, and the next step faults it in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, -1)


def is_first_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def gpus() -> int:
    import torch

    return int(torch.cuda.device_count())


def processes_for(asked: int | None, *, gpu: bool) -> int:
    if not gpu:
        return asked or 1
    if not (found := gpus()):
        raise MenoError("This recipe needs a GPU, and PyTorch finds none. Use the cpu recipe.")
    if asked not in (None, found):
        raise MenoError(f"There are {found} GPUs. Choose some with CUDA_VISIBLE_DEVICES.")
    return found


def spread(processes: int) -> None:
    """Become one copy of this command for each process, unless a launcher has done that."""
    if processes == 1 or "RANK" in os.environ:
        return
    if sys.platform == "linux":
        os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    here = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    launcher = [sys.executable, "-P", "-m", "torch.distributed.run", *here, "--no-python"]
    command = [f"--nproc-per-node={processes}", sys.executable, *sys.orig_argv[1:]]
    os.execv(sys.executable, [*launcher, *command])
