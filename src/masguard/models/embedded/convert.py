"""Turns a Llama checkpoint into CTranslate2's format, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from masguard.core.errors import UsageError, require

_OWN_CONVERTER = "Convert it with ct2-transformers-converter, copy its tokenizer files beside it, and name that folder."


def check_supported(config: dict[str, Any], name: str) -> None:
    if config.get("model_type") != "llama":
        raise UsageError(f"{name} is a '{config.get('model_type')}' model, not a Llama one. {_OWN_CONVERTER}")
    unsupported = [
        feature
        for feature in ("rope_scaling", "quantization_config", "attention_bias", "mlp_bias")
        if config.get(feature)
    ]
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
    _fill(spec.decoder, _Weights(source))

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    vocabulary = [tokenizer.id_to_token(index) or f"<unused_{index}>" for index in range(config["vocab_size"])]
    spec.register_vocabulary(vocabulary)
    # The engine names the end tokens with every call, but CTranslate2 wants these to be in the vocabulary.
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = vocabulary[0]
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    (target / "source_config.json").write_text(json.dumps(config), encoding="utf-8")


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """Transformers 5 moved these settings into a table of their own."""
    return config.get("rope_parameters") or config


class _Weights:
    def __init__(self, folder: Path) -> None:
        require("ml_dtypes", "local")  # Importing it teaches numpy bfloat16.
        safe_open = require("safetensors", "local").safe_open
        files = [safe_open(path, framework="numpy") for path in sorted(folder.glob("model*.safetensors"))]
        if not files:
            raise UsageError(f"{folder} holds no model.safetensors. Only safetensors weights can be converted.")
        self.files = {key: file for file in files for key in file.keys()}  # noqa: SIM118 - no dict

    def __call__(self, *names: str) -> NDArray[np.float32]:
        """The named layers' weights, stacked."""
        keys = [f"{name}.weight" for name in names]
        return np.concatenate([self.files[key].get_tensor(key).astype(np.float32) for key in keys])


def _fill(decoder: Any, weights: _Weights) -> None:
    decoder.scale_embeddings = False
    decoder.embeddings.weight = weights("model.embed_tokens")
    decoder.projection.weight = weights("lm_head") if "lm_head.weight" in weights.files else decoder.embeddings.weight
    decoder.layer_norm.gamma = weights("model.norm")
    for index, layer in enumerate(decoder.layer):
        at = f"model.layers.{index}"
        layer.self_attention.layer_norm.gamma = weights(f"{at}.input_layernorm")
        layer.self_attention.linear[0].weight = weights(*(f"{at}.self_attn.{part}_proj" for part in "qkv"))
        layer.self_attention.linear[1].weight = weights(f"{at}.self_attn.o_proj")
        layer.ffn.layer_norm.gamma = weights(f"{at}.post_attention_layernorm")
        layer.ffn.linear_0.weight = weights(f"{at}.mlp.gate_proj")
        layer.ffn.linear_0_noact.weight = weights(f"{at}.mlp.up_proj")
        layer.ffn.linear_1.weight = weights(f"{at}.mlp.down_proj")
