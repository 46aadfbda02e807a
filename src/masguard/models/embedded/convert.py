"""Turns a Llama, SmolLM3 or dense Granite checkpoint into CTranslate2's format, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from masguard.core.errors import UsageError, require
from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.smoothing import Block, smooth

_OWN_CONVERTER = "Convert it with ct2-transformers-converter, copy its tokenizer files beside it, and name that folder."
_FAMILIES = ("llama", "smollm3", "granite", "granitemoehybrid")
_UNSUPPORTED = (
    "rope_scaling",
    "quantization_config",
    "attention_bias",
    "mlp_bias",
    "num_local_experts",
    "use_sliding_window",
)
_ROWS_AT_ONCE = 4096
# Processors without VNNI add pairs of products in 16 bits, which overflow without any error. With weights up to 127
# that is common. Up to 64 it cannot happen, but the rounding then costs more than the rare overflow does here.
_LARGEST = 90
_SAMPLE: list[dict[str, Any]] = [
    {"role": "system", "content": "You work for a bakery. Answer briefly, and use a tool where it helps."},
    {"role": "user", "content": "How many loaves did shop B-12 sell on 3 May 2024? Mail the figure to jo@example.org."},
    {"role": "assistant", "tool_calls": [{"function": {"name": "sales", "arguments": '{"shop": "B-12"}'}}]},
    {"role": "tool", "content": '{"loaves": 318, "revenue": 1049.4, "note": "Rye sold out before noon."}'},
    {"role": "assistant", "content": "It sold 318 loaves, for $1,049.40. I cannot send mail, so please forward this."},
    {"role": "user", "content": "Danke! Why does dough rise, by the way?"},
]


def check_supported(config: dict[str, Any], name: str) -> None:
    if config.get("model_type") not in _FAMILIES:
        raise UsageError(
            f"{name} is a '{config.get('model_type')}' model, not a Llama, SmolLM3 or Granite one. {_OWN_CONVERTER}"
        )
    unsupported = [feature for feature in _UNSUPPORTED if config.get(feature)]
    if any("mamba" in kind or "linear" in kind for kind in config.get("layer_types") or ()):
        unsupported.append("Mamba layers")
    if config["model_type"] == "granitemoehybrid" and config.get("position_embedding_type") != "rope":
        unsupported.append("attention without rotary embeddings")
    if _rope(config).get("rope_type", "default") != "default":
        unsupported.append("scaled rotary embeddings")
    if config.get("head_dim") and config["head_dim"] * config["num_attention_heads"] != config["hidden_size"]:
        unsupported.append("head_dim")
    if unsupported:
        raise UsageError(f"{name} uses {unsupported[0]}, which masguard cannot convert. {_OWN_CONVERTER}")


def convert(source: Path, config: dict[str, Any], target: Path) -> None:
    """Write the model in the folder `source` to the existing folder `target`, with 8-bit weights."""
    from tokenizers import Tokenizer

    specs = require("ctranslate2.specs", "local")
    heads = config["num_attention_heads"]
    shared_heads = config.get("num_key_value_heads") or heads
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        heads,
        activation=specs.Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=_rope(config).get("rope_theta", 10_000),
        num_heads_kv=None if shared_heads == heads else shared_heads,
    )
    chat = ChatFormat(source)
    sample = chat.encode(_SAMPLE if chat.knows_tools else [{"role": "user", "content": json.dumps(_SAMPLE)}])
    _fill(spec.decoder, _Weights(source), config, sample)

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    vocabulary = [tokenizer.id_to_token(index) or f"<unused_{index}>" for index in range(config["vocab_size"])]
    spec.register_vocabulary(vocabulary)
    # The engine names the end tokens with every call, but CTranslate2 wants these to be in the vocabulary.
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = vocabulary[0]
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    (target / "source_config.json").write_text(json.dumps(config), encoding="utf-8")


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """Transformers 5 moved these settings into a table of their own."""
    return config.get("rope_parameters") or config


class _Weights:
    def __init__(self, folder: Path) -> None:
        require("ml_dtypes", "local")  # Importing it teaches numpy bfloat16.
        self._open = require("safetensors", "local").safe_open
        paths = sorted(folder.glob("model*.safetensors"))
        if not paths:
            raise UsageError(f"{folder} holds no model.safetensors. Only safetensors weights can be converted.")
        self.paths = {key: path for path in paths for key in self._open(path, framework="numpy").keys()}  # noqa: SIM118

    def __call__(self, *names: str) -> NDArray[Any]:
        """The named layers' weights, stacked. A file is opened for each, so that what was read leaves memory."""
        keys = [f"{name}.weight" for name in names]
        return np.concatenate([self._open(self.paths[key], framework="numpy").get_tensor(key) for key in keys])


def _quantise(layer: Any, weight: NDArray[Any], factor: float = 1.0) -> None:
    """Give `layer` the weights times `factor`, in 8 bits with a scale a row."""
    layer.weight = np.empty(weight.shape, np.int8)
    scale = np.empty(len(weight), np.float32)
    for start in range(0, len(weight), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        rows = weight[part].astype(np.float32)
        largest = np.abs(rows).max(axis=1)
        scale[part] = _LARGEST / np.where(largest > 0, largest, _LARGEST)
        layer.weight[part] = np.rint(rows * scale[part, None])
    layer.weight_scale = scale / np.float32(factor)


def _fill(decoder: Any, weights: _Weights, config: dict[str, Any], sample: list[int]) -> None:
    """One layer at a time is held as floats. Granite's multipliers are folded into the weights beside them."""
    embeddings, multiplier = weights("model.embed_tokens"), config.get("embedding_multiplier", 1.0)
    hidden = embeddings[sample].astype(np.float32) * multiplier
    decoder.scale_embeddings = False
    _quantise(decoder.embeddings, embeddings, multiplier)
    output = weights("lm_head") if "lm_head.weight" in weights.paths else embeddings
    _quantise(decoder.projection, output, 1 / config.get("logits_scaling", 1.0))
    del embeddings, output
    decoder.layer_norm.gamma = weights("model.norm").astype(np.float32)
    for index, layer in enumerate(decoder.layer):
        block, attention = _block(weights, index, config), layer.self_attention
        hidden = smooth(block, hidden, config)
        attention.layer_norm.gamma, layer.ffn.layer_norm.gamma = block.attention_norm, block.feed_norm
        _quantise(attention.linear[0], block.queries_keys_values)
        _quantise(attention.linear[1], block.attention_out)
        _quantise(layer.ffn.linear_0, block.gate)
        _quantise(layer.ffn.linear_0_noact, block.up)
        _quantise(layer.ffn.linear_1, block.down)
        if "attention_multiplier" in config:
            attention.queries_scale = np.float32(config["attention_multiplier"])
        if block.rotary_base is None:
            for name in [name for name in vars(attention) if name.startswith("rotary_")]:
                delattr(attention, name)


def _block(weights: _Weights, index: int, config: dict[str, Any]) -> Block:
    def read(*names: str) -> NDArray[np.float32]:
        return weights(*(f"model.layers.{index}.{name}" for name in names)).astype(np.float32)

    is_stacked, residual = config["model_type"] == "granitemoehybrid", config.get("residual_multiplier", 1.0)
    gate, up = np.split(read("shared_mlp.input_linear") if is_stacked else read("mlp.gate_proj", "mlp.up_proj"), 2)
    rotates = not config.get("no_rope_layers") or config["no_rope_layers"][index]  # Despite its name, 1 means rotary.
    return Block(
        attention_norm=read("input_layernorm"),
        queries_keys_values=read(*(f"self_attn.{part}_proj" for part in "qkv")),
        attention_out=read("self_attn.o_proj") * residual,
        feed_norm=read("post_attention_layernorm"),
        gate=gate,
        up=up,
        down=read("shared_mlp.output_linear" if is_stacked else "mlp.down_proj") * residual,
        rotary_base=_rope(config).get("rope_theta", 10_000) if rotates else None,
    )
