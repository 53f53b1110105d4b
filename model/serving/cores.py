"""How many threads are worth starting."""

import os
from contextlib import suppress
from pathlib import Path

import psutil


def usable_cores() -> int:
    """One for each core that this process may use; on a small machine, hyperthreads count."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [usable or 1, max(psutil.cpu_count(logical=False) or 0, 4)]
    with suppress(OSError, ValueError):  # a container's share, if it has one
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        limits.append(max(int(quota) // int(period), 1))
    return int(min(limits))
