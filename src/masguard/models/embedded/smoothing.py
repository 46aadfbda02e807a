"""Rescales a model's channels so that it survives 8-bit arithmetic, as in SmoothQuant (arXiv 2211.10438).

CTranslate2 rounds each layer's input to 8 bits too, and a few huge channels leave no precision for the rest. Dividing
such a channel, and multiplying the weights that read it, changes no result. A sample text shows which they are.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass
class Block:
    """One layer of the decoder."""

    attention_norm: Floats
    queries_keys_values: Floats
    attention_out: Floats
    feed_norm: Floats
    gate: Floats
    up: Floats
    down: Floats
    rotary_base: float | None


def smooth(block: Block, hidden: Floats, config: dict[str, Any]) -> Floats:
    """Rescale `block` in place for the sample's states `hidden`, and return the states that it passes on."""
    read = _normed(hidden, config) * block.attention_norm
    hidden = hidden + _attend(read @ block.queries_keys_values.T, block.rotary_base, config) @ block.attention_out.T
    block.attention_norm /= _shift(read, block.queries_keys_values)

    read = _normed(hidden, config) * block.feed_norm
    gate = read @ block.gate.T
    inner = gate * (1 + np.tanh(gate / 2)) / 2 * (read @ block.up.T)
    hidden = hidden + inner @ block.down.T
    block.feed_norm /= _shift(read, block.gate, block.up)
    block.up /= _shift(inner, block.down)[:, None]
    return np.asarray(hidden)


def _shift(inputs: Floats, *weights: Floats) -> Floats:
    """Multiply the columns of `weights` until they are as uneven as the inputs will be, and return the factors."""
    relative = inputs / (np.sqrt(np.mean(inputs**2, axis=1, keepdims=True)) + 1e-12)
    size = np.mean(relative**4, axis=0) ** 0.25
    reach = np.sqrt(sum(np.einsum("ij,ij->j", weight, weight) for weight in weights))
    factors: Floats = np.sqrt((size + 0.1 * np.median(size) + 1e-12) / (reach + 0.1 * np.median(reach) + 1e-12))
    for weight in weights:
        weight *= factors
    return factors


def _normed(hidden: Floats, config: dict[str, Any]) -> Floats:
    return np.asarray(hidden / np.sqrt(np.mean(hidden**2, axis=1, keepdims=True) + config["rms_norm_eps"]))


def _attend(projected: Floats, rotary_base: float | None, config: dict[str, Any]) -> Floats:
    count, heads = len(projected), config["num_attention_heads"]
    shared = config.get("num_key_value_heads") or heads
    by_head = projected.reshape(count, heads + 2 * shared, -1).transpose(1, 0, 2)
    turned, values, width = by_head[:-shared], by_head[-shared:], by_head.shape[2]
    if rotary_base:
        angles = np.outer(np.arange(count), rotary_base ** -(np.arange(0, width, 2) / width)).astype(np.float32)
        first, second = np.split(turned, 2, axis=2)
        cos, sin = np.cos(angles), np.sin(angles)
        turned = np.concatenate([first * cos - second * sin, second * cos + first * sin], axis=2)
    keys, values = (np.repeat(part, heads // shared, axis=0) for part in (turned[heads:], values))
    scores = turned[:heads] @ keys.transpose(0, 2, 1) * config.get("attention_multiplier", width**-0.5)
    scores = np.where(np.tri(count, dtype=bool), scores, -np.inf)
    shares = np.exp(scores - scores.max(axis=2, keepdims=True))
    return np.asarray((shares / shares.sum(axis=2, keepdims=True)) @ values).transpose(1, 0, 2).reshape(count, -1)
