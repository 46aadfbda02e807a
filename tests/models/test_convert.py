"""Converts tiny random models of each family, which have the default model's tokenizer."""

import json
import shutil

import ctranslate2
import numpy as np
import pytest
import torch
import transformers

from masguard.core.errors import UsageError
from masguard.models import load_model
from masguard.models.embedded import DEFAULT_MODEL
from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.convert import check_supported, convert
from masguard.models.embedded.store import LARGE_MODEL, TOKENIZER_FILES, full_name, prepare

pytestmark = [pytest.mark.timeout(900), pytest.mark.xdist_group("embedded")]
SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
SHARED = {**SIZES, "num_key_value_heads": 2, "vocab_size": 100352, "initializer_range": 0.2, "pad_token_id": 0}
FAMILIES = {
    "llama": {},
    "smollm3": {"no_rope_layers": [1, 0], "bos_token_id": 1, "eos_token_id": 2},
    "granitemoehybrid": {
        "layer_types": ["attention"] * 2,
        "num_local_experts": 0,
        "position_embedding_type": "rope",
        "embedding_multiplier": 3,
        "residual_multiplier": 0.5,
        "logits_scaling": 2,
        "attention_multiplier": 0.2,
        "shared_intermediate_size": 64,
        "tie_word_embeddings": True,
        "mamba_n_heads": 8,
    },
}


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "source").mkdir()
    for name in TOKENIZER_FILES:
        shutil.copyfile(prepare(DEFAULT_MODEL) / name, folder / name)
    return folder


@pytest.mark.parametrize("family", FAMILIES)
def test_a_converted_model_has_the_logits_of_transformers(family, source, tmp_path):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(family, **SHARED, **FAMILIES[family])
    )
    for name, weight in model.named_parameters():
        if "norm" in name:
            weight.data.uniform_(0.5, 1.5)
        else:  # As in a trained model, a few weights of each row stand out.
            weight.data.mul_(torch.randn_like(weight))
    model.save_pretrained(source)
    config = json.loads((source / "config.json").read_text())
    check_supported(config, family)
    convert(source, config, tmp_path)
    ids = list(range(500, 512))
    ours = np.array(ctranslate2.Generator(str(tmp_path), intra_threads=1).forward_batch([ids]))
    theirs = model(torch.tensor([ids]), use_cache=False).logits.detach().numpy()
    assert np.linalg.norm(ours - theirs) < 0.08 * np.linalg.norm(theirs)


def test_a_template_may_mark_generation_and_leave_out_earlier_calls(source):
    (source / "chat_template.jinja").write_text(
        '{{ strftime_now("%%") }}{{ enable_thinking }}{% if tools %}{{ tools }}<tool_call>"arguments"{% endif %}'
        "{% for m in messages %}{% generation %}[{{ m.content }}]{% endgeneration %}{% endfor %}"
    )
    chat, call = ChatFormat(source), {"function": {"name": "wave", "arguments": '{"to": "Bo"}'}}
    text = chat.decode(chat.encode([{"role": "assistant", "tool_calls": [call]}]))
    assert chat.knows_tools and text == '%False[<tool_call>\n{"name": "wave", "arguments": {"to": "Bo"}}\n</tool_call>]'


@pytest.mark.parametrize("change", [{"layer_types": ["mamba"]}, {"num_local_experts": 8}])
def test_a_granite_that_is_not_dense_is_refused(change):
    with pytest.raises(UsageError, match="cannot convert"):
        check_supported({"model_type": "granitemoehybrid", **FAMILIES["granitemoehybrid"], **change}, "it")


def test_too_little_memory_is_named_before_anything_is_converted(source, tmp_path, monkeypatch):
    monkeypatch.setenv("MASGUARD_CACHE", str(tmp_path / "cache"))
    (source / "config.json").write_text(json.dumps({"model_type": "llama", **SHARED, "vocab_size": 10**12}))
    with pytest.raises(UsageError, match=r"needs at least \d+.\d GB of memory, and .* is free"):
        load_model(f"local:{source}")


def test_too_little_disk_is_named_and_what_a_killed_attempt_left_is_removed(source, tmp_path, monkeypatch):
    monkeypatch.setenv("MASGUARD_CACHE", str(tmp_path / "cache"))
    (source / "config.json").write_text(json.dumps({"model_type": "llama", **SHARED}))
    full = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    for _ in range(2):
        with pytest.raises(UsageError, match="Make room"):
            load_model(f"local:{source}")
        (lock,) = (tmp_path / "cache/models/v1").iterdir()
        (lock.with_name(f".partial-{lock.stem[1:]}") / "built").mkdir(parents=True)


def test_large_names_the_large_model_unless_it_is_a_models_folder(source, monkeypatch):
    monkeypatch.chdir(source.parent)
    assert full_name("large") == LARGE_MODEL
    source.rename("large")
    assert full_name("large") == "large"
