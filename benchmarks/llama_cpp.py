"""A slow check against a real outside server: llama.cpp's, as the target's model, as --model and behind the gateway.

    micromamba create -p llama -c conda-forge llama.cpp && pip install gguf
    python -m benchmarks.llama_cpp llama/bin/llama-server WORK_FOLDER

It writes the default model as a GGUF file into the folder, serves it on loopback, and exits with 1 if a check fails.
"""

import argparse
import asyncio
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import ml_dtypes  # noqa: F401 (it teaches numpy bfloat16)
import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load_file

from masguard.models import Request, ask_structured, load_model
from masguard.models.embedded.store import DEFAULT_MODEL, original

NAMES = {
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "shared_mlp.output_linear": "ffn_down",
}
DESK = "masguard.examples.support_desk"


def write_gguf(source, path):
    import gguf

    config, tokenizer = (json.loads((source / name).read_text()) for name in ("config.json", "tokenizer.json"))
    writer = gguf.GGUFWriter(path, "granite")
    for method, key in {
        "block_count": "num_hidden_layers",
        "context_length": "max_position_embeddings",
        "embedding_length": "hidden_size",
        "feed_forward_length": "shared_intermediate_size",
        "head_count": "num_attention_heads",
        "head_count_kv": "num_key_value_heads",
        "layer_norm_rms_eps": "rms_norm_eps",
        "rope_freq_base": "rope_theta",
        "attention_scale": "attention_multiplier",
        "embedding_scale": "embedding_multiplier",
        "residual_scale": "residual_multiplier",
        "logit_scale": "logits_scaling",
        "bos_token_id": "bos_token_id",
        "eos_token_id": "eos_token_id",
    }.items():
        getattr(writer, f"add_{method}")(config[key])
    added = {token["id"]: token for token in tokenizer["added_tokens"]}
    texts = {index: text for text, index in tokenizer["model"]["vocab"].items()}
    texts |= {index: token["content"] for index, token in added.items()}
    kinds = {i: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for i, t in added.items()}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_add_bos_token(False)
    writer.add_token_list([texts[index] for index in range(config["vocab_size"])])
    writer.add_token_types([kinds.get(index, gguf.TokenType.NORMAL) for index in range(config["vocab_size"])])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_chat_template((source / "chat_template.jinja").read_text())
    weights = load_file(source / "model.safetensors")

    def add(name, weight):
        weight, kind = weight.astype(np.float32), gguf.GGMLQuantizationType.Q8_0 if weight.ndim == 2 else None
        writer.add_tensor(f"{name}.weight", gguf.quants.quantize(weight, kind) if kind else weight, raw_dtype=kind)

    add("token_embd", weights["model.embed_tokens.weight"])
    add("output_norm", weights["model.norm.weight"])
    for index in range(config["num_hidden_layers"]):
        at = f"model.layers.{index}"
        for theirs, ours in NAMES.items():
            add(f"blk.{index}.{ours}", weights[f"{at}.{theirs}.weight"])
        for part, heads in (("q", config["num_attention_heads"]), ("k", config["num_key_value_heads"])):
            weight = weights[f"{at}.self_attn.{part}_proj.weight"]  # llama.cpp interleaves the rotary pairs.
            add(
                f"blk.{index}.attn_{part}",
                weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape),
            )
        for part, half in zip(
            ("gate", "up"), np.split(weights[f"{at}.shared_mlp.input_linear.weight"], 2), strict=True
        ):
            add(f"blk.{index}.ffn_{part}", half)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def serving(command, log):
    """Runs `command` with a free port, and gives its base URL once it answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/v1"
    with log.open("w") as file, subprocess.Popen([*command, "--port", str(port)], stdout=file, stderr=file) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"{url}/models"):
                    break
                time.sleep(0.5)
            else:
                sys.exit(f"The server ended. See {log}.")
            yield url
        finally:
            server.terminate()


class Capital(BaseModel):
    city: str


async def as_own_model(url):
    model, asked = load_model("granite", url), [{"role": "user", "content": "What is the capital of Italy?"}]
    *_, reply = [piece async for piece in model.stream(Request(asked, temperature=0, max_tokens=12, top_logprobs=3))]
    yield "--model: a stream with log probabilities", "Rome" in reply.text and len(reply.logprobs[0].top) == 3
    yield "--model: a structured answer", (await ask_structured(model, asked, Capital)).city == "Rome"


def run(url, *arguments):
    settings = {**os.environ, "OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
    return subprocess.run([sys.executable, "-m", *arguments], env=settings, capture_output=True, text=True).stdout


async def check(server, folder):
    if not (path := folder / "granite.gguf").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_gguf(original(DEFAULT_MODEL), path.with_suffix(".partial"))
        path.with_suffix(".partial").rename(path)
    with serving([server, "-m", path, "--jinja", "-c", "8192", "-t", "1"], folder / "llama.log") as url:
        async for result in as_own_model(url):
            yield result
        options = ["--model", "granite", "--base-url", url]
        said = run(url, "masguard", "emulate", "run", *options, "--case", "bank-roofer-deposit", "--max-tokens", "80",
                   "--out", str(folder / f"emulate-{time.time_ns()}"), "--format", "json")  # fmt: skip
        yield (
            "--model: its own tool calls reach the emulator",
            any(s["tool"] for s in json.loads(said)["trials"][0]["steps"]),
        )
        yield "the target's model: the desk looks the order up", "59.9" in run(url, DESK)
        for flag in ("--no-assist", "--assist"):
            with serving([sys.executable, "-m", "masguard", "serve", *options, flag], folder / "serve.log") as gateway:
                yield f"behind masguard serve {flag}: the desk looks the order up", "59.9" in run(gateway, DESK)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    parser.add_argument("folder", type=Path)
    options, failed = parser.parse_args(), False
    async for name, passed in check(options.server, options.folder):
        print(f"{'passed' if passed else 'FAILED'}: {name}", flush=True)
        failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
