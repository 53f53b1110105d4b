"""Turns a BERT or RoBERTa checkpoint into an int8 ONNX graph and a table of word vectors.

Run in a child process, which takes the memory that this needs away with it. The graph is written
from the weights, in ONNX Runtime's fused operators, so torch is not needed even here.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

from model.serving.encoders_runtime import GRAPH, WORDS, word_row
from model.serving.encoders_vocabulary import BYTE_PAIRS, SENTENCEPIECE, TOKENIZER

Array = NDArray[Any]
FUSED = "com.microsoft"
# Seven bits, because AVX2 adds byte products in 16 bits and would saturate on eight.
WEIGHT_LIMIT = 63
ROWS_AT_ONCE = 8192


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text("utf-8"))
        if self.config.get("model_type") not in {"bert", "roberta", "xlm-roberta"}:
            raise ValueError("it is neither a BERT nor a RoBERTa model")
        self._file: Any = safe_open(folder / "model.safetensors", "np")
        names = self._file.keys()
        self._names = {name.removeprefix("roberta.").removeprefix("bert."): name for name in names}

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(self._names[name]), np.float32)


class Graph:
    """Nodes in the order that they run. Each method returns the name of its result."""

    def __init__(self, weights: Checkpoint) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, value: Array) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def dense(self, states: str, name: str) -> str:
        values, scales = quantise(self.weights[f"{name}.weight"], WEIGHT_LIMIT)
        bias = self.weights[f"{name}.bias"]
        return self.add("DynamicQuantizeMatMul", states, values.T, scales, "", bias, domain=FUSED)

    def exact_dense(self, states: str, name: str) -> str:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.add("Gemm", states, weight, bias, transB=1)

    def add_and_normalise(self, states: str, residual: str, name: str) -> str:
        gain, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.weights.config["layer_norm_eps"]
        summed = self.add("Add", states, residual)
        return self.add("LayerNormalization", summed, gain, bias, epsilon=epsilon)

    def layer(self, states: str, name: str) -> str:
        parts = ("query", "key", "value")
        projected = [self.dense(states, f"{name}.attention.self.{part}") for part in parts]
        heads = self.weights.config["num_attention_heads"]
        attended = self.add("MultiHeadAttention", *projected, num_heads=heads, domain=FUSED)
        attended = self.dense(attended, f"{name}.attention.output.dense")
        states = self.add_and_normalise(attended, states, f"{name}.attention.output")
        wide = self.add("Gelu", self.dense(states, f"{name}.intermediate.dense"), domain=FUSED)
        narrow = self.dense(wide, f"{name}.output.dense")
        return self.add_and_normalise(narrow, states, f"{name}.output")


def quantise(rows: Array, limit: int) -> tuple[Array, Array]:
    """Whole numbers within `limit`, and the scale that restores each row."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / limit
    return np.round(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def build_graph(weights: Checkpoint, pool_first: bool) -> Any:
    graph, config = Graph(weights), weights.config
    places = weights["embeddings.position_embeddings.weight"]
    if config["model_type"] != "bert":
        places = places[config["pad_token_id"] + 1 :]
    segments = weights["embeddings.token_type_embeddings.weight"]
    # A model with one segment type gives it to both texts of a pair.
    context = graph.add(
        "Add",
        graph.add("Gather", places, "places"),
        graph.add("Gather", segments[[0, -1]], "segments"),
    )
    states = graph.add_and_normalise("words", context, "embeddings")
    for number in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{number}")
    result = _read_out(graph, states, pool_first)

    describe, real, whole = (
        helper.make_tensor_value_info,
        onnx.TensorProto.FLOAT,
        onnx.TensorProto.INT64,
    )
    inputs = [
        describe("words", real, [1, "tokens", config["hidden_size"]]),
        describe("places", whole, [1, "tokens"]),
        describe("segments", whole, [1, "tokens"]),
    ]
    outputs = [describe(result, real, [1, "size"])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )


def _read_out(graph: Graph, states: str, pool_first: bool) -> str:
    """A reader's two logits for each token, a classifier's logit, or else the text's vector."""
    if "qa_outputs.weight" in graph.weights:
        tokens = graph.add("Flatten", states, axis=2)
        return graph.add("Flatten", graph.exact_dense(tokens, "qa_outputs"), axis=0)
    heads = {"classifier.out_proj": "classifier.dense", "classifier": "pooler.dense"}
    head = next((name for name in heads if f"{name}.weight" in graph.weights), None)
    if head is None and not pool_first:
        return graph.add("ReduceMean", states, axes=[1], keepdims=0)
    first = graph.add("Gather", states, np.array([0]), axis=1)
    first = graph.add("Flatten", first)
    if head is None:
        return first
    return graph.exact_dense(graph.add("Tanh", graph.exact_dense(first, heads[head])), head)


def write_words(table: Array, path: Path) -> None:
    with path.open("wb") as file:
        for start in range(0, len(table), ROWS_AT_ONCE):
            values, scales = quantise(table[start : start + ROWS_AT_ONCE], 127)
            rows = np.empty(len(values), word_row(table.shape[1]))
            rows["values"], rows["scale"] = values, scales
            file.write(rows.tobytes())


def write_tokenizer(source: Path, path: Path) -> None:
    """An older RoBERTa checkpoint has only the two files that its tokenizer is built from."""
    from tokenizers import ByteLevelBPETokenizer, processors

    tokenizer = ByteLevelBPETokenizer(*(str(source / name) for name in BYTE_PAIRS))
    marks = ((mark, tokenizer.token_to_id(mark)) for mark in ("</s>", "<s>"))
    tokenizer.post_processor = processors.RobertaProcessing(*marks)
    tokenizer.save(str(path))


def convert(source: Path, target: Path) -> None:
    weights = Checkpoint(source)
    pooling = source / "1_Pooling" / "config.json"
    pool_first = pooling.exists() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
    onnx.save(build_graph(weights, bool(pool_first)), target / GRAPH)
    write_words(weights["embeddings.word_embeddings.weight"], target / WORDS)
    vocabulary = SENTENCEPIECE if (source / SENTENCEPIECE).exists() else TOKENIZER
    if (source / vocabulary).exists():
        shutil.copyfile(source / vocabulary, target / vocabulary)
    else:
        write_tokenizer(source, target / TOKENIZER)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
