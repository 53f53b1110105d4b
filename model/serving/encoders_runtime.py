"""A converted encoder: made on first use, kept in the user's cache, run by ONNX Runtime."""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.errors import MenoError
from model.serving.cores import usable_cores
from model.serving.encoders_vocabulary import BYTE_PAIRS, SENTENCEPIECE, TOKENIZER, load_vocabulary
from model.serving.hub import converted_dir, fetch, writing_to

GRAPH = "graph.onnx"
WORDS = "words.int8"
# Raise this when the conversion changes, so that older copies are made again.
FORMAT = 1
_CHECKPOINT = [
    "config.json",
    "1_Pooling/config.json",
    "model.safetensors",
    SENTENCEPIECE,
    TOKENIZER,
    *BYTE_PAIRS,
]
# More threads than this gain little on a model so small, and the chat model needs the cores.
_THREADS = 4


def word_row(width: int) -> np.dtype[Any]:
    return np.dtype([("scale", "<f4"), ("values", "i1", width)])


class Network:
    """Reads one text a run: in a batch, int8 scales would let texts change each other's result."""

    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = min(_THREADS, usable_cores())
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The graph is fused already, and an arena would keep the longest text's memory for good.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self._words = folder / WORDS
        self._row = word_row(self._session.get_inputs()[0].shape[2])
        self.size: int = self._session.get_outputs()[0].shape[1]
        self.vocabulary = load_vocabulary(folder)
        _give_back_freed_memory()

    def run(self, first: list[int], second: list[int] | None = None) -> NDArray[np.float32]:
        marks = self.vocabulary
        tokens = [
            marks.start,
            *first,
            *(() if second is None else (*marks.between, *second)),
            marks.end,
        ]
        places = np.arange(len(tokens), dtype=np.int64)[None]
        segments = (places > len(first) + 1).astype(np.int64)
        inputs = {"words": self._look_up(tokens)[None], "places": places, "segments": segments}
        return np.asarray(self._session.run(None, inputs)[0][0])

    def _look_up(self, tokens: list[int]) -> NDArray[np.float32]:
        """From the file, since the table is four fifths of the model and a text needs few rows."""
        size, found = self._row.itemsize, bytearray()
        with self._words.open("rb", buffering=0) as table:
            for token in tokens:
                table.seek(token * size)
                found += table.read(size)
        rows = np.frombuffer(found, self._row)
        return np.asarray(rows["values"] * rows["scale"][:, None], np.float32)


def _give_back_freed_memory() -> None:
    """Loading makes and frees a second copy of the weights, which glibc alone would keep."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def converted(name: str, hub_url: str | None) -> Path:
    """The folder of the converted model. Once it exists, the hub is not asked again."""
    folder = converted_dir() / "encoders" / fingerprint(name)
    if not folder.exists():
        from filelock import FileLock

        with writing_to(folder.parent), FileLock(f"{folder}.lock"):
            if not folder.exists():
                print(f"Preparing {name}. This is done once.", file=sys.stderr, flush=True)
                _convert(name, fetch(name, _CHECKPOINT, hub_url), folder)
    return folder


def fingerprint(name: str) -> str:
    """A name for what is made from this model. A local one that is trained again gets a new one."""
    weights = Path(name).expanduser() / "model.safetensors"
    origin = f"{weights.resolve()} {weights.stat().st_mtime_ns}" if weights.is_file() else name
    return f"{Path(name).name}-{hashlib.sha256(f'{FORMAT} {origin}'.encode()).hexdigest()[:12]}"


def _convert(name: str, source: Path, folder: Path) -> None:
    unfinished = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    command = [sys.executable, "-P", "-m", "model.serving.encoders_convert", source, unfinished]
    child = subprocess.run(
        [str(part) for part in command], capture_output=True, text=True, errors="replace"
    )
    if child.returncode:
        shutil.rmtree(unfinished)
        cause = child.stderr.strip().rpartition("\n")[2] or "it ran out of memory"
        raise MenoError(
            f"Cannot convert {name} ({cause}).\n"
            "It must be a BERT or RoBERTa model in safetensors, and needs 300 MB of free disk."
        )
    unfinished.rename(folder)
