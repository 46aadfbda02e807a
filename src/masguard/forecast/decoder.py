"""Runs an embedded model's own 8-bit weights over trees of tokens.

CTranslate2 gives every sequence of a batch its own copy of the prompt's keys and values, and cannot fork a sequence.
Here a token is computed and stored once, however many replies pass through it.
"""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from masguard.forecast.runtime import Floats, session_of

_TYPES = (np.float32, np.int8, np.int16, np.int32, np.float16)
"""By their number in CTranslate2's model.bin."""


class Tree:
    """The keys and values of a prompt and of the replies that grow from it. A node is a token's place in it."""

    def __init__(self, memory: Floats, capacity: int) -> None:
        """`memory` is that of the prompt's beginning: layers, keys and values, heads, tokens, width."""
        self.size = known = memory.shape[3]
        self.memory = np.empty((*memory.shape[:3], capacity, memory.shape[4]), np.float32)
        self.memory[:, :, :, :known] = memory
        self._paths: dict[int, NDArray[np.intp]] = {known - 1: np.arange(known)}

    def add(self, parents: Sequence[int]) -> tuple[Floats, list[int]]:
        """Adds a node under each parent. Returns the attention mask of the new nodes, and their depths."""
        mask, depths = np.full((len(parents), self.size + len(parents)), -np.inf, np.float32), []
        for row, parent in zip(mask, parents, strict=True):
            path = self._paths[self.size] = np.append(self._paths[parent], self.size)
            row[path] = 0
            depths.append(len(path) - 1)
            self.size += 1
        for parent in parents:
            self._paths.pop(parent, None)
        return mask, depths


class Decoder:
    """The model that masguard converted into `folder`. It may be used from many threads, each with its own trees."""

    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        weights = _read_weights(folder / "model.bin")
        self._heads, self._epsilon = config["num_attention_heads"], config["rms_norm_eps"]
        self._groups = config.get("num_key_value_heads") or self._heads
        self._width = config["hidden_size"] // self._heads
        self._table, self._scales = weights["embeddings/weight"], weights["embeddings/weight_scale"]
        self._layers = [_Layer(weights, f"layer_{index}/", self._width) for index in range(config["num_hidden_layers"])]
        self._norm, self._output = weights["layer_norm/gamma"], _Linear(weights, "projection")
        self.no_memory = np.empty((len(self._layers), 2, self._groups, 0, self._width), np.float32)

    def read(self, additions: Sequence[tuple[Tree, Sequence[int], Sequence[int]]]) -> Floats:
        """Adds to each tree its tokens under their parents, and returns the last layer's state for every token."""
        tokens = np.concatenate([tokens for _, tokens, _ in additions])
        masks, depths = zip(*(tree.add(parents) for tree, _, parents in additions), strict=True)
        places, ends = np.concatenate(depths).astype(np.float32), np.cumsum([len(mask) for mask in masks])
        hidden = self._table[tokens] / self._scales[tokens, None]
        turns: dict[float, tuple[Floats, Floats]] = {}
        for number, layer in enumerate(self._layers):
            heads = layer.project(self._normed(hidden, layer.attention_norm)).reshape(len(tokens), -1, self._width)
            if base := layer.rotary_base:
                turns[base] = turns.get(base) or _turn(places, base, self._width)
                _rotate(heads[:, : -self._groups], *turns[base])
            heads[:, : self._heads] *= layer.query_scale
            attended = [
                self._attend(heads[end - len(mask) : end], tree.memory[number, :, :, : tree.size], mask)
                for (tree, _, _), mask, end in zip(additions, masks, ends, strict=True)
            ]
            hidden += layer.attention_out(np.concatenate(attended))
            normed = self._normed(hidden, layer.feed_norm)
            half = layer.gate(normed) / 2
            hidden += layer.down(half * (1 + np.tanh(half)) * layer.up(normed))
        return np.asarray(hidden)

    def logits(self, states: Floats) -> Floats:
        return self._output(self._normed(states, self._norm))

    def _attend(self, heads: Floats, memory: Floats, mask: Floats) -> Floats:
        count, groups, width = len(heads), self._groups, self._width
        memory[:, :, -count:] = heads[:, self._heads :].reshape(count, 2, groups, width).transpose(1, 2, 0, 3)
        queries = heads[:, : self._heads].transpose(1, 0, 2).reshape(groups, -1, width)
        scores = queries @ memory[0].transpose(0, 2, 1)
        by_head = scores.reshape(self._heads, count, -1)
        by_head += mask
        scores -= scores.max(2, keepdims=True)
        np.exp(scores, out=scores)
        mixed = scores @ memory[1] / scores.sum(2, keepdims=True)
        return np.asarray(mixed.reshape(self._heads, count, width).transpose(1, 0, 2).reshape(count, -1))

    def _normed(self, hidden: Floats, gamma: Floats) -> Floats:
        squares = np.einsum("ij,ij->i", hidden, hidden)[:, None] / hidden.shape[1]
        return np.asarray(hidden / np.sqrt(squares + self._epsilon) * gamma)


class _Layer:
    def __init__(self, weights: dict[str, Any], name: str, width: int) -> None:
        attention, feed = f"{name}self_attention/", f"{name}ffn/"
        self.attention_norm, self.feed_norm = (weights[f"{part}layer_norm/gamma"] for part in (attention, feed))
        self.project, self.attention_out = (_Linear(weights, f"{attention}linear_{index}") for index in "01")
        self.gate, self.up, self.down = (_Linear(weights, f"{feed}linear_{end}") for end in ("0", "0_noact", "1"))
        self.query_scale = float(weights.get(f"{attention}queries_scale", width**-0.5))
        self.rotary_base = float(weights.get(f"{attention}rotary_base", 0))


class _Linear:
    """Rounds each row of its input to 8 bits, as CTranslate2 does."""

    def __init__(self, weights: dict[str, Any], name: str) -> None:
        from onnx import TensorProto, helper, numpy_helper

        constants = {
            "weight": weights[f"{name}/weight"].T,
            "one": np.array(1, np.float32),
            "scale": 1 / weights[f"{name}/weight_scale"],
            "zero": np.array(128, np.uint8),
        }
        graph = helper.make_graph(
            [helper.make_node("MatMulIntegerToFloat", ["x", *constants], ["y"], domain="com.microsoft")],
            name,
            [helper.make_tensor_value_info("x", TensorProto.UINT8, None)],
            [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
            [numpy_helper.from_array(array, key) for key, array in constants.items()],
        )
        sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, ir_version=8, opset_imports=sets)
        self._session = session_of(model.SerializeToString(), own_memory=False)

    def __call__(self, rows: Floats) -> Floats:
        step = np.abs(rows).max(1, keepdims=True) / 127 + 1e-30
        result: Floats = self._session.run(None, {"x": (rows / step + 128.5).astype(np.uint8)})[0]
        result *= step
        return result


def _turn(places: Floats, base: float, width: int) -> tuple[Floats, Floats]:
    angles = np.outer(places, base ** -(np.arange(0, width, 2) / width))[:, None]
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)


def _rotate(heads: Floats, cos: Floats, sin: Floats) -> None:
    first, second = np.split(heads, 2, axis=2)
    first[:], second[:] = first * cos - second * sin, second * cos + first * sin


def _read_weights(path: Path) -> dict[str, Any]:
    """CTranslate2 has no reader in Python. This undoes its `ModelSpec._serialize`."""
    weights = {}
    with path.open("rb") as file:
        _number(file, "I"), _name(file), _number(file, "I")  # The version, the kind of model and its revision.
        for _ in range(_number(file, "I")):
            name, shape = _name(file), [_number(file, "I") for _ in range(_number(file, "B"))]
            kind, size = _TYPES[_number(file, "B")], _number(file, "I")
            weights[name] = np.frombuffer(file.read(size), kind).reshape(shape)
        for _ in range(_number(file, "I")):
            alias = _name(file)
            weights[alias] = weights[_name(file)]
    return weights


def _number(file: BinaryIO, kind: str) -> int:
    return int(struct.unpack(kind, file.read(struct.calcsize(kind)))[0])


def _name(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode().removeprefix("decoder/")
