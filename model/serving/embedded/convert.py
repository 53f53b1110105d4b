"""Checkpoints of the Llama and Qwen families, and their PEFT adapters, written as GGUF."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches NumPy bfloat16, in which most checkpoints are stored
import numpy as np
from gguf import GGMLQuantizationType as Encoding
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tqdm import tqdm

from model.errors import MenoError
from model.serving.embedded.vocabulary import add_vocabulary

Weights = NDArray[np.float32]

_FAMILIES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "qwen3": gguf.MODEL_ARCH.QWEN3,
}
_LORA_TENSOR = re.compile(r"base_model\.model\.(.+)\.lora_([AB])\.weight")


@dataclass(frozen=True)
class _Tensor:
    """Read only when it is written, so that a conversion never holds a whole model."""

    name: str
    shape: tuple[int, ...]
    encoding: Encoding
    read: Callable[[], Weights]


class _Layout:
    """Where llama.cpp expects each of a family's weights."""

    def __init__(self, family: str, layers: int, heads: int, kv_heads: int) -> None:
        if family not in _FAMILIES:
            raise MenoError(
                f"Meno converts Llama, Qwen2 and Qwen3 models, not {family}. Use a GGUF file."
            )
        self._names = gguf.get_tensor_name_map(_FAMILIES[family], layers)
        self._rotated = {"attn_q": heads, "attn_k": kv_heads} if family == "llama" else {}

    def name(self, stored: str) -> str:
        name = self._names.get_name(stored, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise MenoError(f"Cannot convert the weights named {stored}. Use a GGUF file.")
        return name

    def read(self, file: Path, stored: str, name: str, scale: float = 1.0) -> Weights:
        with safe_open(file, framework="numpy") as checkpoint:
            weights: Weights = checkpoint.get_tensor(stored).astype(np.float32)
        weights *= scale
        heads = next((count for part, count in self._rotated.items() if f".{part}." in name), None)
        if heads is None or name.endswith(".lora_a"):
            return weights
        # transformers rotates a head's two halves together; llama.cpp's Llama, adjacent pairs.
        halves = weights.reshape(heads, 2, -1, *weights.shape[1:])
        return halves.swapaxes(1, 2).reshape(weights.shape)


def convert_model(folder: Path, target: Path) -> None:
    with _reading(folder):
        config = json.loads((folder / "config.json").read_text("utf-8"))
        if config.get("quantization_config"):
            raise MenoError(f"The model in {folder} is quantized for a GPU. Use a GGUF file.")
        config.setdefault("num_key_value_heads", config["num_attention_heads"])
        layout = _Layout(
            config["model_type"],
            config["num_hidden_layers"],
            config["num_attention_heads"],
            config["num_key_value_heads"],
        )
        writer = gguf.GGUFWriter(target, config["model_type"])
        tensors = _describe(writer, config)
        add_vocabulary(writer, folder, config["vocab_size"])
        for file in sorted(folder.glob("model*.safetensors")):
            for stored, shape in _shapes(file).items():
                if not stored.endswith("rotary_emb.inv_freq"):
                    name = layout.name(stored)
                    read = partial(layout.read, file, stored, name)
                    tensors.append(_Tensor(name, shape, _encoding(shape), read))
    _write(writer, tensors)


def convert_adapter(folder: Path, base: Path, target: Path) -> None:
    with _reading(base):
        fields = gguf.GGUFReader(base).fields
        family = fields["general.architecture"].contents()
        sizes = ("block_count", "attention.head_count", "attention.head_count_kv")
        layout = _Layout(family, *(fields[f"{family}.{size}"].contents() for size in sizes))
    with _reading(folder):
        config = json.loads((folder / "adapter_config.json").read_text("utf-8"))
        file, tensors = folder / "adapter_model.safetensors", []
        for stored, shape in _shapes(file).items():
            lora = _LORA_TENSOR.fullmatch(stored)
            if lora is None or config.get("alpha_pattern"):
                raise MenoError(
                    f"The adapter in {folder} is not plain LoRA. "
                    "Merge it into its model, and set MENO_MODEL to the result."
                )
            name, scale = f"{layout.name(lora[1])}.weight.lora_{lora[2].lower()}", 1.0
            if lora[2] == "B":
                rank = shape[1]
                scale = config["lora_alpha"] / (rank**0.5 if config.get("use_rslora") else rank)
            read = partial(layout.read, file, stored, name, scale)
            tensors.append(_Tensor(name, shape, Encoding.F32, read))
    writer = gguf.GGUFWriter(target, family)
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, 0)  # the scale is in the weights already
    _write(writer, tensors)


def _describe(writer: gguf.GGUFWriter, config: Mapping[str, Any]) -> list[_Tensor]:
    """Write the model's dimensions, and return any tensor that stands for a setting."""
    head = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    theta = rope.get("rope_theta") or config.get("rope_theta", 10000)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base(theta)

    scaling = rope.get("rope_type") or rope.get("type") or "default"
    if scaling == "default":
        return []
    if scaling != "llama3":
        raise MenoError(f"Cannot convert a model with {scaling} rope scaling. Use a GGUF file.")
    # Llama 3 slows its long waves by `factor`, leaves its short ones, and blends those between.
    wavelengths = 2 * np.pi * theta ** (np.arange(0, head, 2) / head)
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    turns = rope["original_max_position_embeddings"] / wavelengths
    kept = np.clip((turns - low) / (high - low), 0, 1)
    slowing = (1 / ((1 - kept) / rope["factor"] + kept)).astype(np.float32)
    return [_Tensor("rope_freqs.weight", slowing.shape, Encoding.F32, lambda: slowing)]


def _shapes(file: Path) -> dict[str, tuple[int, ...]]:
    with safe_open(file, framework="numpy") as checkpoint:
        names = checkpoint.keys()
        return {name: tuple(checkpoint.get_slice(name).get_shape()) for name in names}


def _encoding(shape: tuple[int, ...]) -> Encoding:
    block, _ = gguf.GGML_QUANT_SIZES[Encoding.Q8_0]
    return Encoding.Q8_0 if len(shape) == 2 and shape[1] % block == 0 else Encoding.F32


def _write(writer: gguf.GGUFWriter, tensors: Sequence[_Tensor]) -> None:
    for tensor in tensors:
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, tensor.encoding))
        writer.add_tensor_info(tensor.name, tensor.shape, np.dtype("f4"), size, tensor.encoding)
    with closing(writer):
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tqdm(tensors, desc="Converting", unit="tensor", leave=False, disable=None):
            writer.write_tensor_data(gguf.quantize(tensor.read(), tensor.encoding))


@contextmanager
def _reading(source: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, AttributeError, SafetensorError) as error:
        raise MenoError(
            f"{source} is damaged or incomplete ({error}). Copy or download it again."
        ) from error
